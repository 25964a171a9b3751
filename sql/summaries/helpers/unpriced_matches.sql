-- Matches that kicked off, since bets were first recorded, with no run having seen fresh odds.
with
    runs as (
        select r.ran_at
        from journal_runs as r, settings
        where r.book = settings.book and r.ran_at <= coalesce(settings.as_of, r.ran_at)
    ),

    started as (
        select d.match_id, d.match_date, d.starts_at
        from decisions as d, settings
        where
            d.status != 'abandoned'
            and d.match_id in (select match_id from bettable_matches)
            and d.starts_at between (select min(ran_at) from runs) and settings.built_at
    ),

    seen as (
        select started.match_id
        from started
        cross join settings
        inner join sightings as s
            on s.match_id = started.match_id and s.match_date = started.match_date
        inner join sources on sources.source = s.source and sources.gives_fixtures
        inner join runs
            on runs.ran_at >= s.first_known_at
            and runs.ran_at <= s.last_known_at + to_seconds(settings.max_price_age_days * 86400)
            and runs.ran_at < started.starts_at
    )

select match_id, starts_at
from started
where match_id not in (select match_id from seen)
