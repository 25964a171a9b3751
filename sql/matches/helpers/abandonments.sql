-- The days on which a match may have been abandoned. A commentary is dated only to within days.
select match_id, match_date - days_late as abandoned_from, match_date as abandoned_to
from sightings
where status = 'abandoned' and match_id is not null
qualify row_number() over (partition by match_id order by days_late, match_date desc, rank) = 1
