"""Dagster's run history: kept small, and started again if it is damaged."""

import fcntl
import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import dagster as dg
from filelock import FileLock

from pipeline.core import clock, progress
from pipeline.core.home import Home
from pipeline.storage import damage

NEWEST_RUNS = 25
# The sensor's wait between tries stops growing at the fifth weekly run to fail in a row.
NEWEST_OF_EACH_JOB = 5
# Deleting a run leaves its checks' results behind, so after some years the history starts again.
MOST_BYTES = 100 * 2**20
FIRST_SEASON_TAG = "dagster/asset_partition_range_start"
LAST_SEASON_TAG = "dagster/asset_partition_range_end"
FOLDERS = ("history", "schedules", "storage", "alive")
DATABASES = ("history/runs.db", "history/runs/index.db", "schedules/schedules.db")


def setup_lock(home: Home) -> FileLock:
    """Held for a moment by whoever creates, checks or deletes Dagster's files."""
    return FileLock(home.dagster / "setup.lock")


@contextmanager
def in_use(home: Home, how: int = fcntl.LOCK_SH) -> Iterator[None]:
    """Runs share this lock, and whoever clears the history holds it alone."""
    home.dagster.mkdir(parents=True, exist_ok=True)
    with (home.dagster / "history.lock").open("a") as lock:
        try:
            fcntl.flock(lock, how | fcntl.LOCK_NB)
        except BlockingIOError:
            progress.say("Waiting for another run to finish.")
            fcntl.flock(lock, how)
        yield


def mend(home: Home) -> None:
    """Make ready for a run, whatever state `derived/` is in."""
    damage.clear_misplaced(home)
    with setup_lock(home):
        if _is_fit(home):
            return
    with in_use(home, fcntl.LOCK_EX), setup_lock(home):
        # Another run may have cleared it while this one waited.
        if not _is_fit(home):
            _clear(home)


def start_again(home: Home) -> None:
    damage.announce(home)
    with in_use(home, fcntl.LOCK_EX), setup_lock(home):
        _clear(home)


def prune(instance: dg.DagsterInstance, home: Home) -> None:
    with setup_lock(home):
        # Listed first, so that the files of a run that starts meanwhile are not among them.
        files = [
            path
            for folder in ("history/runs", "storage", "alive")
            for path in (home.dagster / folder).glob("*-*-*-*-*")
        ]
        runs = [record.dagster_run for record in instance.get_run_records()]
        kept = set(_worth_keeping(runs))
        for run in runs:
            if run.run_id not in kept:
                instance.delete_run(run.run_id)
        # Dagster leaves a deleted run's own database and logs on the disk.
        for path in files:
            run_id = path.name.partition(".")[0]
            if run_id not in kept and not _is_held(path):
                # Deleting the run opened its database, which may have made more files since.
                for own in path.parent.glob(f"{run_id}*"):
                    damage.remove(own)


def _worth_keeping(newest_first: Sequence[dg.DagsterRun]) -> Iterator[str]:
    """The newest, and any that an asset's or a season's status in the UI may rest on."""
    of_job, seen = Counter[str](), set[object]()
    for number, run in enumerate(newest_first):
        of_job[run.job_name] += 1
        work = run.job_name, frozenset(run.asset_selection or ()), run.status
        outcomes = {(work, season) for season in _seasons(run)}
        is_new = number < NEWEST_RUNS or of_job[run.job_name] <= NEWEST_OF_EACH_JOB
        if is_new or not run.is_finished or outcomes - seen:
            yield run.run_id
        seen |= outcomes


def _seasons(run: dg.DagsterRun) -> Sequence[str | None]:
    if FIRST_SEASON_TAG in run.tags:
        return clock.seasons_between(run.tags[FIRST_SEASON_TAG], run.tags[LAST_SEASON_TAG])
    return [run.tags.get("dagster/partition")]


def _is_held(path: Path) -> bool:
    """A command takes its run's lock before Dagster knows of the run."""
    if path.suffix != ".lock":
        return False
    with path.open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
    return False


def _is_fit(home: Home) -> bool:
    if not any((home.dagster / name).exists() for name in ("history", "schedules")):
        return True
    databases = [home.dagster / name for name in DATABASES]
    of_runs = home.dagster.glob("history/runs/*-*.db")
    is_whole = all(path.is_file() and path.stat().st_size for path in databases)
    if not (is_whole and all(map(_is_sound, (*databases, *of_runs)))):
        damage.announce(home)
        return False
    return sum(path.stat().st_size for path in databases) < MOST_BYTES


def _is_sound(database: Path) -> bool:
    try:
        with closing(sqlite3.connect(database, timeout=60)) as connection:
            return connection.execute("pragma quick_check").fetchall() == [("ok",)]
    except sqlite3.Error:
        return False


def _clear(home: Home) -> None:
    for name in FOLDERS:
        damage.remove(home.dagster / name)
