"""Independent pieces of one asset's work, shared among the processor's cores."""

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
    options = {"idle_worker_timeout": IDLE_SECONDS} if are_long else {"prefer": "threads"}
    return list(Parallel(workers, batch_size=1, **options)(delayed(call)() for call in calls))
