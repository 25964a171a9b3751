"""Run steps in order, check what they build, and refuse to build on anything out of date."""

from collections.abc import Collection, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from graphlib import TopologicalSorter
from importlib import import_module
from time import perf_counter

from pipeline.assets.graph import BUILDERS, CHECKS, NEEDS, STEPS, downstream_of
from pipeline.assets.sql import Check
from pipeline.assets.step import Build, Step
from pipeline.core import clock, progress
from pipeline.core.errors import XgbetError
from pipeline.core.home import Home
from pipeline.settings import Settings
from pipeline.storage.build import BuildDatabase
from pipeline.storage.warehouse import Row

# The steps that have run and passed their checks since anything upstream of them last ran.
CURRENT = "_current_steps"
EXAMPLES = 20
# SQL runs outside the interpreter's lock, so it can overlap a step that is mostly Python.
WORKERS = 2
# Steps or their libraries import these on first use, and two threads doing so can deadlock.
LATE_IMPORTS = ("numpy.ma", "pyarrow", "scipy.linalg")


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
    names = {step.name for step in chosen}
    for step in chosen:
        if stale := sorted(NEEDS[step.name] - current - names):
            raise XgbetError(
                f"{step.name} needs {stale[0]}, which is out of date. Materialize that too."
            )
    for module in LATE_IMPORTS:
        import_module(module)
    with ThreadPoolExecutor(WORKERS) as pool:
        finished = _as_built(pool, build, names)
        for _, built in zip(progress.track(chosen, "Building"), finished, strict=True):
            yield built
    _remember(db, current | names)


def _as_built(pool: ThreadPoolExecutor, build: Build, names: set[str]) -> Iterator[Built]:
    """Start each step as soon as all that it reads has passed its checks."""
    order = TopologicalSorter({name: NEEDS[name] & names for name in sorted(names)})
    order.prepare()
    running: set[Future[Built]] = set()
    sound: list[Built] = []
    while order.is_active():
        running |= {pool.submit(_run, BUILDERS[name], build) for name in order.get_ready()}
        # Only now, so that the workers are busy while the caller reports these.
        yield from sound
        done, running = wait(running, return_when=FIRST_COMPLETED)
        sound = [future.result() for future in done]
        for built in sound:
            if fault := _fault(built.findings):
                yield from sound
                raise XgbetError(fault)
            order.done(built.step.name)
    yield from sound


def _run(step: Step, build: Build) -> Built:
    with build.db.for_this_thread() as db:
        started = perf_counter()
        step.run(replace(build, db=db))
        seconds = perf_counter() - started
        checks = (check for check in CHECKS if BUILDERS[check.table] is step)
        return Built(step, seconds, [run_check(db, check) for check in checks])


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


def _fault(findings: list[Finding]) -> str | None:
    for finding in findings:
        if finding.failures and finding.check.blocking:
            example = ", ".join(
                f"{column} {value}" for column, value in finding.examples[0].items()
            )
            return (
                f"Nothing was published, because {finding.check.table} failed its check "
                f"'{finding.check.name}' on {finding.failures} rows, such as {example}. "
                f"{finding.check.description}"
            )
    return None


def _remember(db: BuildDatabase, current: set[str]) -> None:
    db.create(CURRENT, "select unnest($steps::varchar[]) as step", steps=sorted(current))
