-- Matches that kicked off, since bets were first recorded, with no run having seen fresh odds.
-- group: bets
-- key: match_id
with
    runs as (
        select r.ran_at
        from journal_runs as r, settings
        where
            r.book = if(settings.as_of is null, 'paper', 'replay')
            and r.ran_at <= coalesce(settings.as_of, r.ran_at)
    ),

    started as (
        select m.match_id, m.match_date, coalesce(m.kickoff, m.match_date::timestamp) as starts_at
        from matches as m, settings
        where
            m.status in ('played', 'in_play', 'scheduled')
            and m.match_id in (select match_id from bettable_matches)
            and starts_at between (select min(ran_at) from runs) and settings.built_at
    ),

    seen as (
        select started.match_id
        from started
        cross join settings
        inner join
            match_links as l on l.match_id = started.match_id and l.source in ('fixtures', 'odds')
        inner join
            reports as r
            on r.source = l.source
            and r.source_id = l.source_id
            and r.match_date = started.match_date
        inner join
            runs
            on runs.ran_at
            between r.known_at and r.known_at + to_seconds(settings.max_price_age_days * 86400)
            and runs.ran_at < started.starts_at
    )

select match_id, starts_at
from started
where match_id not in (select match_id from seen)
