-- Every source's account of a match has found that match.
-- table: unmatched
-- severity: warn
select source, source_id, reason from unmatched where kind = 'match left out'
