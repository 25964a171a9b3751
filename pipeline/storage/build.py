"""The private database that a run builds in, and its publication as a read-only snapshot."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Self
from uuid import uuid4

import duckdb
import polars as pl
from filelock import FileLock, Timeout

from pipeline.core import progress
from pipeline.core.files import atomically
from pipeline.core.home import Home
from pipeline.core.reference import DATA, PACKAGE, SQL
from pipeline.storage.warehouse import Database


class BuildDatabase(Database):
    @classmethod
    @contextmanager
    def open(cls, home: Home) -> Iterator[Self]:
        """Wait for any other build, then connect. Other code's tables are never reused."""
        folder = home.derived / "build"
        folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            stack.enter_context(_in_turn(home.derived / "build.lock"))
            path = folder / f"{code_version()}.duckdb"
            _clear(folder, keep=path.name)
            try:
                connection = duckdb.connect(path)
            except duckdb.Error:
                # It is only derived, so one that a crash has damaged is started again.
                _clear(folder)
                connection = duckdb.connect(path)
            stack.callback(connection.close)
            connection.execute("set enable_progress_bar = false")
            yield cls(connection)

    @contextmanager
    def for_this_thread(self) -> Iterator[Self]:
        with self.connection.cursor() as connection:
            connection.execute("set enable_progress_bar = false")
            yield type(self)(connection)

    def execute(self, sql: str, **parameters: object) -> None:
        self.connection.execute(sql, parameters)

    def create(self, name: str, select: str, **parameters: object) -> None:
        self.execute(f"create or replace table {name} as {select}", **parameters)

    def write(self, name: str, frame: pl.DataFrame) -> None:
        with self._incoming(frame):
            self.create(name, "from incoming")

    def append(self, name: str, frame: pl.DataFrame) -> None:
        with self._incoming(frame):
            self.execute(f"create table if not exists {name} as from incoming limit 0")
            self.execute(f"insert into {name} by name from incoming")

    def path(self) -> Path:
        return Path(self.column("select path from duckdb_databases() where not internal")[0])

    def has(self, name: str) -> bool:
        return bool(self.column("from duckdb_tables() where table_name = $name", name=name))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.connection.begin()
        try:
            yield
        except BaseException:
            self.connection.rollback()
            raise
        self.connection.commit()

    def publish(self, home: Home) -> Path:
        """Copy to a new snapshot and swap the link, so that open readers keep what they have."""
        # Forced, it waits for other threads' queries. Otherwise one of them can make it fail.
        self.execute("force checkpoint")
        snapshot = home.derived / "snapshots" / f"xgbet_{uuid4().hex}.duckdb"
        with atomically(snapshot) as partial:
            shutil.copyfile(self.path(), partial)
            partial.chmod(0o444)
        link = snapshot.with_suffix(".link")
        link.symlink_to(snapshot.relative_to(home.root))
        link.replace(home.warehouse)
        _clear(snapshot.parent, keep=snapshot.name)
        return snapshot

    @contextmanager
    def _incoming(self, frame: pl.DataFrame) -> Iterator[None]:
        self.connection.register("incoming", frame.cast({pl.Categorical: pl.String}).to_arrow())
        yield
        self.connection.unregister("incoming")


@cache
def code_version() -> str:
    files = sorted({*PACKAGE.rglob("*.py"), *SQL.rglob("*.sql"), *DATA.rglob("*.*")})
    contents = b"".join(file.read_bytes() for file in files)
    return "v" + hashlib.sha256(contents + pl.__version__.encode()).hexdigest()[:16]


@contextmanager
def _in_turn(path: Path) -> Iterator[None]:
    lock = FileLock(path, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress.say("Waiting for another run to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _clear(folder: Path, keep: str | None = None) -> None:
    for path in folder.iterdir():
        if keep is None or not path.name.startswith(keep):
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()
