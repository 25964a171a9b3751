"""Dagster wiring."""

import dagster as dg

from pipeline.assets.raw import raw_commentary, raw_fixtures, raw_results
from pipeline.assets.resources import RunOptions
from pipeline.assets.tables import tables

weekly = dg.define_asset_job("weekly", description="Download, rebuild, settle, record new bets.")

defs = dg.Definitions(
    assets=[raw_results, raw_fixtures, raw_commentary, tables],
    jobs=[weekly],
    resources={"options": RunOptions()},
    executor=dg.in_process_executor,
)
