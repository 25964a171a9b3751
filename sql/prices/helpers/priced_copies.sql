-- The copies that hold odds.
select sighting_id, source, source_id, match_date, known_at, copy
from sighting_copies
where sighting_id in (select sighting_id from source_odds)
