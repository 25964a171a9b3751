-- The goals in each commentary add up to its match's score. One that fails is set aside.
-- table: attempts
-- severity: warn
select match_id, source, commentary_score, score
from commentary_quality
where fault = 'goals_differ'
