-- The copies that hold lines of live text.
select sighting_id, source, source_id, copy, status, home_text_name, away_text_name
from sighting_copies
where has_commentary
