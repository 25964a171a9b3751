"""Dagster wiring."""

import dagster as dg

from pipeline.assets.raw import raw_commentary, raw_fixtures, raw_results
from pipeline.assets.resources import RunOptions
from pipeline.assets.tables import tables
from pipeline.orchestration.triggers import backfill, fixtures_changed, friday_evening, weekly

defs = dg.Definitions(
    assets=[raw_results, raw_fixtures, raw_commentary, tables],
    jobs=[weekly, backfill],
    schedules=[friday_evening],
    sensors=[fixtures_changed],
    resources={"options": RunOptions()},
    # The default starts a process for each step, which takes far longer than the steps.
    executor=dg.in_process_executor,
)
