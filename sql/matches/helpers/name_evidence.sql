-- The sightings that can show what a name means in every season. Fixtures, odds and line-ups, which
-- come by the hour, speak only of their own.
from merged_sightings
anti join (from sources where gives_fixtures or source like '%lineups') using (source)
