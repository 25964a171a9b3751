"""Dagster's connections to its run history, kept open for the length of a run."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Engine, event


class _KeptOpen(sqlite3.Connection):
    def close(self) -> None:
        """`kept_open` closes it."""


@contextmanager
def kept_open() -> Iterator[None]:
    """Dagster would otherwise open a database, sync it and close it a thousand times a run."""
    held: dict[tuple[str, int], _KeptOpen] = {}

    def connect(_dialect: object, _record: object, args: Any, options: Any) -> _KeptOpen:
        key = args[0], threading.get_ident()
        if key not in held:
            held[key] = sqlite3.connect(args[0], **options, factory=_KeptOpen)
            # In Dagster's write-ahead mode, a power cut then costs the last few events at most.
            held[key].execute("pragma synchronous = normal")
        return held[key]

    event.listen(Engine, "do_connect", connect)
    try:
        yield
    finally:
        event.remove(Engine, "do_connect", connect)
        for connection in held.values():
            sqlite3.Connection.close(connection)
