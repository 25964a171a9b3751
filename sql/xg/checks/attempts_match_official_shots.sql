-- Each commentary's attempts are near the official shot total. One that is not is set aside.
-- table: attempts
-- severity: warn
select match_id, source, attempts, official_shots
from commentary_quality
where fault in ('shots_differ', 'goals_only')
