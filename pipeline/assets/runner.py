"""Run steps in order, check what they build, and refuse to build on anything out of date."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from time import perf_counter

from pipeline import clock, progress
from pipeline.assets.graph import BUILDERS, CHECKS, STEPS, downstream_of
from pipeline.assets.sql import Check
from pipeline.assets.step import Build, Step
from pipeline.errors import XgbetError
from pipeline.settings import Settings
from pipeline.storage.build import BuildDatabase
from pipeline.storage.home import Home
from pipeline.storage.warehouse import Row

# The steps that have run and passed their checks since anything upstream of them last ran.
CURRENT = "_current_steps"
EXAMPLES = 20


@dataclass(frozen=True)
class Finding:
    check: Check
    failures: int
    examples: list[Row]


@dataclass(frozen=True)
class Built:
    step: Step
    seconds: float
    findings: list[Finding]


def run_steps(build: Build, tables: Collection[str]) -> Iterator[Built]:
    """Stops after yielding a step whose blocking check failed."""
    db = build.db
    db.execute(f"create table if not exists {CURRENT} (step varchar)")
    chosen = [step for step in STEPS if any(table.name in tables for table in step.tables)]
    current = set(db.column(f"from {CURRENT}")) - downstream_of(step.name for step in chosen)
    _remember(db, current)
    for step in progress.track(chosen, "Building", lambda step: step.name):
        needed = {BUILDERS[table].name for table in step.reads if table in BUILDERS}
        if stale := sorted(needed - current):
            raise XgbetError(
                f"{step.name} needs {stale[0]}, which is out of date. Materialize that too."
            )
        started = perf_counter()
        step.run(build)
        seconds = perf_counter() - started
        findings = [run_check(db, check) for check in CHECKS if BUILDERS.get(check.table) is step]
        yield Built(step, seconds, findings)
        _stop_if_broken(findings)
        current.add(step.name)
    _remember(db, current)


def rebuild_from(home: Home, first_step: str) -> None:
    """Build one step and all after it without Dagster, or every step if that is not enough."""
    settings = Settings.load(home)
    with BuildDatabase.open(home) as db:
        steps = downstream_of([first_step])
        ready = (
            db.has(CURRENT)
            and len(db.column(f"from {CURRENT}")) == len(STEPS)
            and db.settings()["as_of"] is None
        )
        for _ in run_steps(
            Build(db, home, settings, None, clock.now()), steps if ready else BUILDERS
        ):
            pass


def run_check(db: BuildDatabase, check: Check) -> Finding:
    rows = db.rows(
        f"select *, count(*) over () as _failures from ({check.sql}) order by all limit {EXAMPLES}"
    )
    failures = [row.pop("_failures") for row in rows]
    return Finding(check, max(failures, default=0), rows)


def _stop_if_broken(findings: list[Finding]) -> None:
    for finding in findings:
        if finding.failures and finding.check.blocking:
            example = ", ".join(
                f"{column} {value}" for column, value in finding.examples[0].items()
            )
            raise XgbetError(
                f"Nothing was published, because {finding.check.table} failed its check "
                f"'{finding.check.name}' on {finding.failures} rows, such as {example}. "
                f"{finding.check.description}"
            )


def _remember(db: BuildDatabase, current: set[str]) -> None:
    db.create(CURRENT, "select unnest($steps::varchar[]) as step", steps=sorted(current))
