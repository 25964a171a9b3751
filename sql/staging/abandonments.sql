-- The days on which a match may have been abandoned. Bets placed for one of them are void.
-- group: matches
-- key: match_id
with
    latest as (
        select l.match_id, s.match_date, s.days_late
        from sightings as s
        inner join match_links as l on l.source = s.source and l.source_id = s.source_id
        where s.status = 'abandoned'
        qualify
            row_number() over (partition by l.match_id order by s.days_late, s.match_date desc) = 1
    )

select match_id, match_date - days_late as abandoned_from, match_date as abandoned_to
from latest
