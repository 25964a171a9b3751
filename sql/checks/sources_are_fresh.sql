-- No source is stale.
-- table: source_freshness
-- severity: warn
select source, last_checked_at, last_changed_at, error from source_freshness where is_stale
