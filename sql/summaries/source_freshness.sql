-- How fresh each source is. One is stale if its last download failed, or if it is one that a weekly
-- run needs and nothing has come or been asked for in over a week.
-- key: source
with
    held as (
        select
            replace(source, 'football-data', 'results') as source,
            max(least(last_known_at, settings.as_of)) as last_changed_at,
            max(match_date) filter (
                status is distinct from 'scheduled'
                or source in (select source from sources where gives_fixtures)
            ) as latest_match_date
        from sightings, settings
        group by 1
    ),

    asked as (
        select d.*
        from download_attempts as d, settings
        where
            settings.as_of is null
            and (
                d.source in ('results', 'fixtures')
                or list_contains(settings.commentary, d.source)
                or d.checked_at > settings.built_at - interval 1 day
            )
    ),

    known as (
        select
            coalesce(held.source, asked.source) as source,
            asked.checked_at as last_checked_at,
            held.last_changed_at,
            held.latest_match_date,
            asked.error
        from held
        full join asked on asked.source = held.source
    )

select
    known.*,
    known.error is not null
    or (
        (
            known.source in ('results', 'fixtures')
            or list_contains(settings.commentary, known.source)
        )
        and greatest(known.last_checked_at, known.last_changed_at)
        < settings.built_at - interval 8 days
    ) as is_stale
from known, settings
order by known.source
