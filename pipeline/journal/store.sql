create table bets (
    bet_number integer primary key autoincrement,
    book text not null check (book in ('paper', 'replay', 'real')),
    strategy text not null,
    placed_at text not null,
    competition text not null,
    season text not null,
    stage text not null,
    home_team text not null,
    away_team text not null,
    home_name text not null,
    away_name text not null,
    match_date text not null,
    kickoff text,
    cutoff text,
    market text not null,
    selection text not null,
    line real,
    side text not null,
    bookmaker text not null,
    odds real not null check (odds > 1),
    commission real not null,
    probability real,
    stake real not null check (stake > 0),
    void_if_moved_days integer not null,
    settings text
) strict;

create unique index one_bet_a_match
on bets (book, strategy, competition, home_name, away_name, match_date, market)
where book != 'real';

-- A bet's latest verdict stands. The earlier ones show what was corrected.
create table verdicts (
    verdict_number integer primary key autoincrement,
    bet_number integer not null references bets,
    recorded_at text not null,
    kind text not null check (kind in ('score', 'void', 'cancelled')),
    home_goals integer,
    away_goals integer,
    reason text
) strict;

create table runs (book text not null, ran_at text not null) strict;

create trigger bets_stay before update on bets begin select raise(abort, 'the journal is append-only'); end;
create trigger bets_remain before delete on bets begin select raise(abort, 'the journal is append-only'); end;
create trigger verdicts_stay before update on verdicts begin select raise(abort, 'the journal is append-only'); end;
create trigger verdicts_remain before delete on verdicts begin select raise(abort, 'the journal is append-only'); end;

pragma user_version = 1;
