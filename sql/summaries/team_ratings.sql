-- Each club's ratings by the state-space models before each match, and today. They are on a log
-- scale, compare across a country's divisions, and are higher for a better attack or defence.
-- key: model, country, team, as_of
select model, country, team, as_of, season, competition, unnest(rating)
from rated_sides
qualify row_number() over (partition by model, country, team, as_of order by match_id) = 1
