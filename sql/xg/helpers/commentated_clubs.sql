-- Every known spelling of the clubs whose matches have commentary.
-- slice: true
from club_names where club in (select unnest([home_team, away_team]) from commentated_matches)
