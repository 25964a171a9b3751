"""The Dagster instance in the user's home."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dagster as dg
from filelock import FileLock, Timeout

from pipeline.core import clock
from pipeline.core.files import write_atomically
from pipeline.core.home import Home
from pipeline.defs import history
from pipeline.storage.places import dagster_folder

PARTITIONS = "seasons"
COMMAND_TAG = "xgbet/command"
CONFIG = {
    "telemetry": {"enabled": False},
    "nux": {"enabled": False},
    "python_logs": {"python_log_level": "INFO"},
    "retention": {kind: {"purge_after_days": 90} for kind in ("schedule", "sensor")},
}
# A command prints to its own terminal. Capturing that for the UI would start four more processes.
UNCAPTURED = {
    "compute_logs": {
        "module": "dagster.core.storage.noop_compute_log_manager",
        "class": "NoOpComputeLogManager",
    }
}
UNFINISHED = [
    dg.DagsterRunStatus.NOT_STARTED,
    dg.DagsterRunStatus.STARTING,
    dg.DagsterRunStatus.STARTED,
    dg.DagsterRunStatus.CANCELING,
]
# A launched run has this long to take its lock before it is given up for dead.
SECONDS_TO_START = 600


def configure(home: Home) -> Path:
    """Write the settings, and give the folder to name to Dagster."""
    config = home.dagster / "dagster.yaml"
    text = json.dumps(CONFIG, indent=2)
    if not (config.exists() and config.read_bytes() == text.encode()):
        write_atomically(config, text)
    return dagster_folder(home)


def open_instance(home: Home) -> dg.DagsterInstance:
    # Two processes must not both create Dagster's tables.
    with history.setup_lock(home):
        instance = dg.DagsterInstance.local_temp(str(configure(home)), overrides=UNCAPTURED)
        instance.get_dynamic_partitions(PARTITIONS)
    return instance


def register_seasons(
    instance: dg.DagsterInstance, home: Home, first: str, last: str
) -> dict[str, str]:
    """Make every season so far a partition, and give the tags of one run over some of them."""
    seasons = clock.seasons_between(clock.FIRST_SEASON, clock.last_seasons(1)[1])
    with history.setup_lock(home):
        instance.add_dynamic_partitions(PARTITIONS, seasons)
    first, last = (min(max(season, seasons[0]), seasons[-1]) for season in (first, last))
    return {history.FIRST_SEASON_TAG: first, history.LAST_SEASON_TAG: last}


@contextmanager
def alive(home: Home, run_id: str) -> Iterator[None]:
    """Hold a lock that the system gives back if the run is killed."""
    path = _lock_path(home, run_id)
    with history.in_use(home), FileLock(path, is_singleton=True, thread_local=False):
        yield


def clear_dead_runs(instance: dg.DagsterInstance, home: Home) -> None:
    """A killed run would stay started for ever, and in time fill the queue."""
    for record in instance.get_run_records(dg.RunsFilter(statuses=UNFINISHED)):
        run = record.dagster_run
        from_command = COMMAND_TAG in run.tags
        if (
            not from_command
            and time.time() - record.update_timestamp.timestamp() < SECONDS_TO_START
        ):
            continue
        try:
            with FileLock(_lock_path(home, run.run_id), blocking=False):
                if (latest := instance.get_run_by_id(run.run_id)) and not latest.is_finished:
                    instance.report_run_failed(latest, "Its process ended before the run did.")
        except Timeout:
            continue


def _lock_path(home: Home, run_id: str) -> Path:
    return home.dagster / "alive" / f"{run_id}.lock"
