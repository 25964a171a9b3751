"""Independent pieces of one asset's work, shared among the processor's cores."""

import os
import signal
import threading
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed

Result = TypeVar("Result")
# Each worker holds a country's history, so more would cost gigabytes.
MOST_WORKERS = 4
IDLE_SECONDS = 3


def side_by_side(calls: Sequence[Callable[[], Result]], *, are_long: bool = False) -> list[Result]:
    """Their results, in order. No call may use the database.

    Threads overlap only inside numpy and polars. Processes overlap wholly, but take a second to
    start, so they are for calls that `are_long`.
    """
    workers = min(len(calls), cpu_count(), MOST_WORKERS) or 1
    options: dict[str, object] = {"prefer": "threads"}
    if are_long:
        options = {"initializer": _end_with, "initargs": (os.getpid(),)}
        options["idle_worker_timeout"] = IDLE_SECONDS
    return list(Parallel(workers, batch_size=1, **options)(delayed(call)() for call in calls))


def _end_with(run: int) -> None:
    """The run answers Ctrl-C for its workers. If it is killed, they would wait for ever."""

    def watch() -> None:
        while os.getppid() == run:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
