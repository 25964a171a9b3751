"""The warehouse as a database to build in. What is written lives in memory, and hides its table."""

import polars as pl
import pyarrow as pa

from pipeline.storage.build import BuildDatabase, Rows
from pipeline.storage.queries import with_helpers
from pipeline.storage.warehouse import Database, Warehouse


class Scratch(BuildDatabase):
    """The connection is read-only, so nothing can reach the warehouse's file."""

    def __init__(self, warehouse: Warehouse) -> None:
        Database.__init__(self, warehouse.connection)
        self.fingerprints, self.shared = {}, set()
        self._written: set[str] = set()
        self._shown: set[str] = set()

    def write(self, name: str, rows: Rows) -> None:
        name = name.removeprefix("private.")
        self.execute(f"create or replace temp table {name} as {self._select(rows)}")
        self._written.add(name)

    def show(self, name: str, rows: pa.Table | pl.DataFrame) -> None:
        """As `stash`, without copying the rows. They stay until the connection closes."""
        self.connection.register(name, rows.to_arrow() if isinstance(rows, pl.DataFrame) else rows)
        self._shown.add(name)

    def expanded(self, sql: str, **replaced: str) -> str:
        return with_helpers(sql, self.stashed | self._shown, **replaced)

    def arrow(self, sql: str, **parameters: object) -> pa.Table:
        with self._noticing_damage():
            return self.connection.sql(
                self.expanded(sql), params=parameters or None
            ).to_arrow_table()

    def append(self, name: str, rows: Rows) -> None:
        self.replace(name, rows, "false")

    def replace(self, name: str, rows: Rows, where: str) -> None:
        name = name.removeprefix("private.")
        if not self.has(name):
            self.write(name, rows)
            return
        if name in self._written:
            self.execute(f"delete from {name} where {where}")
        else:
            self.write(name, f"from {name} where ({where}) is not true")
        super().append(name, rows)
