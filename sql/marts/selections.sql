-- This week's selections as `xgbet bets` shows them. One that the journal holds keeps its recorded
-- stake, and one that clashes with a recorded bet, or with its round's cap, is held back.
-- group: bets
-- key: match_id, strategy, market
with
    recorded as (
        select j.*
        from journal_bets as j, settings
        where j.book = if(settings.as_of is null, 'paper', 'replay') and j.verdict is null
        qualify
            row_number() over (partition by j.match_id, j.strategy, j.market order by j.placed_at)
            = 1
    )

select
    u.* exclude (stake, bank_share, wanted_share, obstacle),
    coalesce(r.stake, p.stake, u.stake) as stake,
    r.bet_id,
    r.placed_at,
    r.odds as recorded_odds,
    coalesce(not r.is_new, false) as was_recorded_earlier,
    case
        when
            (r.selection, r.line, r.side) is distinct from (u.selection, u.line, u.side)
            and r.bet_id is not null
        then format('{} is already recorded on it, and a strategy bets once a match', r.bet_id)
        when p.stake = 0
        then 'its round has reached the cap on stakes'
        else u.obstacle
    end as obstacle
from upcoming_bets as u
left join
    recorded as r on r.match_id = u.match_id and r.strategy = u.strategy and r.market = u.market
left join
    planned_stakes as p
    on p.match_id = u.match_id
    and p.strategy = u.strategy
    and p.market = u.market
order by u.starts_at, u.competition, u.match_id, u.strategy, u.market
