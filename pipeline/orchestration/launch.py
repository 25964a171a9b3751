"""Run a job in this process, as the commands do."""

import os
import shutil
from collections.abc import Mapping
from uuid import uuid4

from dagster import DagsterExecutionInterruptedError

from pipeline.core.errors import XgbetError
from pipeline.core.home import HOME_VARIABLE, Home
from pipeline.definitions import defs
from pipeline.orchestration.instance import COMMAND_TAG, alive, open_instance, register_seasons
from pipeline.orchestration.triggers import run_config

MIN_FREE_BYTES = 20 * 2**20
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def run_job(home: Home, job: str, seasons: tuple[str, str], options: Mapping[str, object]) -> None:
    """`options` are fields of `RunOptions`."""
    _require_room(home)
    try:
        _execute(home, job, seasons, options)
    except DagsterExecutionInterruptedError:
        raise KeyboardInterrupt from None
    except Exception:
        # A disk that fills can surface as any library's error.
        _require_room(home)
        raise


def _require_room(home: Home) -> None:
    home.root.mkdir(parents=True, exist_ok=True)
    if shutil.disk_usage(home.root).free < MIN_FREE_BYTES:
        raise XgbetError(
            f"The disk that holds {home.root} is full. Make room and run again: nothing is lost."
        )


def _execute(home: Home, job: str, seasons: tuple[str, str], options: Mapping[str, object]) -> None:
    os.environ[HOME_VARIABLE] = str(home.root)
    run_id = str(uuid4())
    with open_instance(home) as instance, alive(home, run_id):
        defs.resolve_job_def(job).execute_in_process(
            instance=instance,
            run_id=run_id,
            tags=register_seasons(instance, home, *seasons) | {COMMAND_TAG: job},
            run_config=run_config(job, options) | QUIET,
        )
