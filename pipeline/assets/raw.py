"""The raw archive as assets. They never touch the warehouse, so any launcher can spread them."""

import warnings

import dagster as dg

# Dynamic, because a fixed list of keys would run out in July.
SEASONS = dg.DynamicPartitionsDefinition(name="seasons")
with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
    by_season = dg.asset(
        partitions_def=SEASONS, backfill_policy=dg.BackfillPolicy.single_run(), group_name="raw"
    )


@by_season
def raw_results(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
    """football-data's season files: results, shots and odds."""
    return dg.MaterializeResult()


@by_season
def raw_commentary(context: dg.AssetExecutionContext) -> dg.MaterializeResult[None]:
    """Live-text commentary, with the listings that name its matches."""
    return dg.MaterializeResult()


@dg.asset(group_name="raw")
def raw_fixtures() -> dg.MaterializeResult[None]:
    """football-data's upcoming fixtures, with their odds."""
    return dg.MaterializeResult()
