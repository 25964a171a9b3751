-- Each own goal in the commentaries that are used. It is a goal, and not an attempt.
select q.match_id, g.sequence, g.minute, g.is_extra_time, g.scoring_side
from parsed_own_goals as g
inner join commentary_quality as q on q.sighting_id = g.sighting_id and q.is_used
