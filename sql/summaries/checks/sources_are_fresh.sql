-- No source is stale.
-- table: problems
-- severity: warn
select source, last_checked_at, last_changed_at, error from source_freshness where is_stale
