-- Every source's sighting of a match has found that match.
-- table: matches
-- severity: warn
select subject, match_date, reason from unmatched where kind = 'match left out'
