"""Every step in the order that they run, and every check."""

from collections.abc import Iterable
from graphlib import TopologicalSorter

from pipeline.assets import (
    bets,
    evaluation,
    freshness,
    identities,
    inputs,
    ledger,
    prices,
    sources,
    xg,
)
from pipeline.assets.sql import key_check, sql_checks, sql_steps
from pipeline.assets.step import Build, Step, step
from pipeline.report.site import write_report

_TABLE_STEPS = [
    *inputs.STEPS,
    *sources.STEPS,
    *identities.STEPS,
    *freshness.STEPS,
    *xg.STEPS,
    *prices.STEPS,
    *bets.STEPS,
    *ledger.STEPS,
    *evaluation.STEPS,
    *sql_steps(),
]
TABLES = {table.name: table for one in _TABLE_STEPS for table in one.tables}
CHECKS = [*(key_check(table) for table in TABLES.values() if table.key), *sql_checks()]
_LAST_TABLES = sorted(TABLES.keys() - {name for one in _TABLE_STEPS for name in one.reads})


@step(group="published", reads=_LAST_TABLES)
def warehouse(build: Build) -> None:
    """The read-only copy of every table that commands and notebooks open, replaced whole."""
    build.db.publish(build.home)


@step(group="published", reads=_LAST_TABLES)
def report(build: Build) -> None:
    """The static HTML report. `xgbet report` opens it."""
    write_report(build.db, build.home.report)


BUILDERS = {table.name: one for one in (*_TABLE_STEPS, warehouse, report) for table in one.tables}
NEEDS = {
    one.name: {BUILDERS[table].name for table in one.reads if table in BUILDERS}
    for one in BUILDERS.values()
}
STEPS: list[Step] = [
    BUILDERS[name]
    for name in TopologicalSorter(
        {name: sorted(needs) for name, needs in NEEDS.items()}
    ).static_order()
]


def downstream_of(names: Iterable[str]) -> set[str]:
    """These steps, and all that are built from them."""
    found = set(names)
    for one in STEPS:
        if NEEDS[one.name] & found:
            found.add(one.name)
    return found
