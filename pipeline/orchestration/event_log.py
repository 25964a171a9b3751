"""Dagster's own event log, with its connections kept open."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Self

from dagster._core.storage.event_log import SqliteEventLogStorage
from sqlalchemy import Connection, Engine, create_engine, event


class PooledEventLog(SqliteEventLogStorage):
    """The stock class builds an engine for every statement, which adds seconds to a run."""

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> Self:
        # The stock method names its own class.
        return cls(inst_data=inst_data, **config_value)

    @cached_property
    def _engines(self) -> dict[str, Engine]:
        return {}

    @contextmanager
    def _connect(self, shard: str) -> Iterator[Connection]:
        if shard not in self._engines:
            with super()._connect(shard):  # It creates the shard's tables.
                url = self.conn_string_for_shard(shard)
                self._engines[shard] = create_engine(url, connect_args={"timeout": 60})
                event.listen(self._engines[shard], "connect", _flush_seldom)
        with self._db_lock, self._engines[shard].begin() as connection:
            yield connection

    def dispose(self) -> None:
        for engine in self._engines.values():
            engine.dispose()
        super().dispose()


def _flush_seldom(connection: sqlite3.Connection, _: object) -> None:
    """Run history is derived, and not worth a disk flush for each event."""
    connection.execute("pragma synchronous = normal")
