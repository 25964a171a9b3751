-- Each archived account of a match that was known at the time of the build, with what its
-- commentary says of it. A finished match is known from its end, whenever its file came.
-- group: matches
-- key: sighting_id
with
    copies as (
        select
            document_id,
            document,
            known_at,
            row_number() over (order by known_at, last_match_date, sightings, document) as copy
        from documents
    ),

    accounts as (
        select
            r.* exclude (status, home_goals, away_goals),
            copies.document,
            copies.known_at,
            copies.copy,
            c.sighting_id is not null as has_commentary,
            c.home_name as home_text_name,
            c.away_name as away_text_name,
            case
                when r.status = 'abandoned' or c.status is null
                then r.status
                when c.status in ('played', 'abandoned')
                then c.status
                else coalesce(r.status, c.status)
            end as status,
            coalesce(r.home_goals, c.home_goals) as home_goals,
            coalesce(r.away_goals, c.away_goals) as away_goals
        from source_sightings as r
        inner join copies on copies.document_id = r.document_id
        left join commentaries as c on c.sighting_id = r.sighting_id
    )

select accounts.*
from accounts, settings
where
    settings.as_of is null
    or settings.as_of >= case
        when accounts.status in ('scheduled', 'postponed', 'in_play')
        then accounts.known_at
        else coalesce(accounts.kickoff + interval 2 hours, accounts.match_date + interval 1 day)
    end
