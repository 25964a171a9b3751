"""Run a job in this process, as the commands do."""

import os
import shutil
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from uuid import uuid4

import dagster as dg

from pipeline.core.errors import XgbetError
from pipeline.core.home import HOME_VARIABLE, Home
from pipeline.core.progress import keep_terminal
from pipeline.definitions import defs
from pipeline.defs import history
from pipeline.defs.assets import DOWNLOADS_FAILED
from pipeline.defs.connections import kept_open
from pipeline.defs.instance import COMMAND_TAG, alive, open_instance, register_seasons
from pipeline.defs.triggers import run_config
from pipeline.storage import damage

MIN_FREE_BYTES = 20 * 2**20
DISK_FULL = ("No space left on device", "database or disk is full")
OUR_STEP_FAILED = dg.DagsterExecutionStepExecutionError.__name__
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


class HistoryError(RuntimeError):
    """A failure in Dagster's own bookkeeping, and not in one of our steps."""


def run_job(
    home: Home, job: str, seasons: tuple[str, str], options: Mapping[str, object]
) -> str | None:
    """`options` are fields of `RunOptions`. It gives the message of any downloads that failed."""
    _require_room(home)
    try:
        try:
            return _attempt(home, job, seasons, options)
        except HistoryError as error:
            _require_room(home, error)
            history.start_again(home)
        except XgbetError as error:
            if not str(error).startswith(damage.DAMAGED):
                raise
        _require_room(home)
        return _attempt(home, job, seasons, options)
    except Exception as error:
        # A disk that fills can surface as any library's error.
        _require_room(home, error)
        raise


def _stale_sources(result: dg.ExecuteInProcessResult) -> str | None:
    """Any other failure is raised."""
    stale = None
    for event in result.get_step_failure_events():
        failure = event.step_failure_data
        if (known := failure.user_failure_data) is None:
            is_ours = failure.error and failure.error.cls_name == OUR_STEP_FAILED
            kind = RuntimeError if is_ours else HistoryError
            raise kind(f"The step {event.step_key} failed.\n{failure.error}")
        if DOWNLOADS_FAILED not in known.metadata:
            raise XgbetError(known.description)
        stale = known.description
    if not (result.success or stale):
        raise HistoryError(f"The run failed. {result.get_run_failure_event()}")
    return stale


def _require_room(home: Home, error: Exception | None = None) -> None:
    """A write that failed may have given its room back, so its error is read too."""
    home.root.mkdir(parents=True, exist_ok=True)
    was_full = any(words in str(error) for words in DISK_FULL)
    if was_full or shutil.disk_usage(home.root).free < MIN_FREE_BYTES:
        raise XgbetError(
            f"The disk that holds {home.root} is full. Make room and run again: nothing is lost."
        )


def _attempt(
    home: Home, job: str, seasons: tuple[str, str], options: Mapping[str, object]
) -> str | None:
    os.environ[HOME_VARIABLE] = str(home.root)
    run_id = str(uuid4())
    history.mend(home)
    definition = defs.resolve_job_def(job)
    try:
        with (
            _noticing_interrupts(),
            alive(home, run_id),
            kept_open(),
            open_instance(home) as instance,
            keep_terminal(),
        ):
            result = definition.execute_in_process(
                instance=instance,
                run_id=run_id,
                tags=register_seasons(instance, home, *seasons) | {COMMAND_TAG: job},
                run_config=run_config(job, options) | QUIET,
                raise_on_error=False,
            )
    except (XgbetError, OSError):
        raise
    except Exception as error:
        raise HistoryError(str(error)) from error
    return _stale_sources(result)


@contextmanager
def _noticing_interrupts() -> Iterator[None]:
    """Dagster and DuckDB turn Ctrl-C into failures of many kinds, so watch for the signal."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    os.set_blocking(writer, False)
    before = signal.set_wakeup_fd(writer)
    try:
        yield
    finally:
        signal.set_wakeup_fd(before)
        os.close(writer)
        with os.fdopen(reader, "rb") as received:
            if {signal.SIGINT, signal.SIGTERM} & set(received.read() or b""):
                raise KeyboardInterrupt from None
