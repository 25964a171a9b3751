-- The share of each type of attempt that scores, as it stood when each season began: the
-- published counts plus the attempts of earlier seasons.
-- key: season, attempt_type
select season, attempt_type, attempts, goals, xg, attempts_seen, goals_seen
from calibration
order by season, xg desc, attempt_type
