"""The steps as Dagster assets.

One op runs them all, as dbt's integration does. An op for each would cost more in Dagster's own
bookkeeping than most of the steps take.
"""

from collections.abc import Iterator

import dagster as dg

from pipeline.assets.graph import BUILDERS, CHECKS
from pipeline.assets.metadata import markdown_table, table_metadata
from pipeline.assets.resources import RunOptions
from pipeline.assets.runner import Finding, run_check, run_steps
from pipeline.assets.step import Build, Step, Table
from pipeline.core import clock
from pipeline.core.home import Home
from pipeline.storage.build import BuildDatabase
from pipeline.storage.reuse import disk_cache

Result = dg.MaterializeResult[None] | dg.AssetCheckResult


def _spec(table: Table, step: Step) -> dg.AssetSpec:
    description = table.description + (f"\n\n```sql\n{table.sql}```" if table.sql else "")
    return dg.AssetSpec(
        table.name,
        deps=step.reads,
        group_name=step.group,
        description=description,
        kinds={"sql" if table.sql else "python", "duckdb"},
        skippable=True,
    )


@dg.multi_asset(
    specs=[
        _spec(table, step)
        for name, step in BUILDERS.items()
        for table in step.tables
        if table.name == name
    ],
    check_specs=[
        dg.AssetCheckSpec(
            check.name, asset=check.table, description=check.description, blocking=check.blocking
        )
        for check in CHECKS
    ],
    can_subset=True,
)
def tables(context: dg.AssetExecutionContext, options: RunOptions) -> Iterator[Result]:
    home = Home.find()
    chosen = {key.to_user_string() for key in context.selected_asset_keys}
    checks = {
        (key.asset_key.to_user_string(), key.name) for key in context.selected_asset_check_keys
    }
    with BuildDatabase.open(home) as db, disk_cache(db, "lineage") as cache:
        as_of = options.time()
        build = Build(
            db, home, options.settings(home), as_of, as_of or clock.now(), options.record_bets
        )
        for built in run_steps(build, chosen):
            for table in built.step.tables:
                if table.name in chosen:
                    metadata = table_metadata(db, table, built.step, cache)
                    # On the result itself, it would be stored a second time as the op's output.
                    context.add_asset_metadata(
                        metadata | {"seconds": round(built.seconds, 3)}, table.name
                    )
                    yield dg.MaterializeResult(asset_key=table.name)
            for finding in built.findings:
                if (key := (finding.check.table, finding.check.name)) in checks:
                    checks.remove(key)
                    yield _check_result(finding)
        for check in CHECKS:
            if (check.table, check.name) in checks:
                yield _check_result(run_check(db, check))


def _check_result(finding: Finding) -> dg.AssetCheckResult:
    check = finding.check
    return dg.AssetCheckResult(
        passed=not finding.failures,
        asset_key=check.table,
        check_name=check.name,
        severity=dg.AssetCheckSeverity.ERROR if check.blocking else dg.AssetCheckSeverity.WARN,
        metadata={"failing_rows": finding.failures, "examples": markdown_table(finding.examples)},
    )
