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


def workers() -> int:
    return min(int(cpu_count()), MOST_WORKERS)


def in_other_processes(calls: Sequence[Callable[[], Result]]) -> list[Result]:
    """Their results, in order. The processes take a second to start, and have no database."""
    parallel = Parallel(
        workers(),
        batch_size=1,
        idle_worker_timeout=IDLE_SECONDS,
        initializer=_end_with,
        initargs=(os.getpid(),),
    )
    return list(parallel(delayed(call)() for call in calls))


def _end_with(run: int) -> None:
    """The run answers Ctrl-C for its workers. If it is killed, they would wait for ever."""

    def watch() -> None:
        while os.getppid() == run:
            time.sleep(1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
