"""The databases that a run builds in, and the publication of one as a read-only snapshot.

Tables are written to `public`, unless their name starts with `private.`. Only `public` is
published, and a query finds a table in either by its plain name.
"""

import hashlib
import json
import shutil
import stat
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

import duckdb
import polars as pl
from filelock import FileLock, Timeout

from pipeline.core import progress
from pipeline.core.files import atomically
from pipeline.core.home import Home
from pipeline.core.reference import DATA, PACKAGE, SQL
from pipeline.storage import damage
from pipeline.storage.places import build_folder
from pipeline.storage.publishing import new_snapshot
from pipeline.storage.warehouse import Database

# A query, or the rows themselves.
Rows = str | pl.DataFrame
# The oldest file format, so that DuckDB clients from 1.0 on can open the warehouse.
STORAGE_VERSION = "v1.0.0"
PUBLIC = "public.duckdb"
FINGERPRINTS = "fingerprints.json"


class BuildDatabase(Database):
    def __init__(self, connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
        super().__init__(connection)
        self.folder = folder
        self.shared: set[str] = set()
        # Saved on closing. A build that is killed sooner fails the checksums, and starts again.
        saved = folder / FINGERPRINTS
        self.fingerprints: dict[str, dict[str, Any]] = (
            json.loads(saved.read_bytes()) if saved.exists() else {}
        )

    @classmethod
    @contextmanager
    def open(cls, home: Home) -> Iterator[Self]:
        """Wait for any other build, then connect. Other code's tables are never reused.

        Nor are files that have changed since the last build closed them. DuckDB finds a damaged
        block only when it reads it, and one in an unchanged table would be published unread.
        """
        damage.clear_misplaced(home)
        record = home.derived / "build.checksums"
        with _in_turn(home.derived / "build.lock"):
            folder = build_folder(home) / code_version()
            if folder.exists() and not _is_as_recorded(folder, record):
                damage.announce(home)
                damage.remove(folder)
            folder.mkdir(parents=True, exist_ok=True)
            damage.clear_all_but(folder)
            db = cls(_connect(folder), folder)
            try:
                with closing(db.connection):
                    yield db
            finally:
                # A full disk costs only the record, and so a longer build next time.
                with suppress(OSError):
                    (folder / FINGERPRINTS).write_text(json.dumps(db.fingerprints))
                    record.write_bytes(b"" if db.is_damaged else damage.checksums(folder))

    def execute(self, sql: str, **parameters: object) -> None:
        with self._noticing_damage():
            self.connection.execute(sql, parameters)

    def write(self, name: str, rows: Rows) -> None:
        self.execute(f"create or replace table {name} as {self._select(rows)}")

    def append(self, name: str, rows: Rows) -> None:
        start = f"insert into {name} by name" if self.has(name) else f"create table {name} as"
        self.execute(f"{start} {self._select(rows)}")

    def replace(self, name: str, rows: Rows, where: str) -> None:
        """Put these rows in the place of those that meet a condition."""
        if self.has(name):
            self.execute(f"delete from {name} where {where}")
        self.append(name, rows)

    def stash(self, name: str, rows: Rows | None = None) -> None:
        """Hold rows until `clear_stash`. Given none, work out the helper of that name once."""
        select = self._select(f"from {name}" if rows is None else rows)
        self.execute(f"create or replace temp table {name} as {select}")
        self.stashed.add(name)

    def stash_changed(self, column: str, parts: Sequence[str]) -> None:
        """Hold the seasons, or other parts, that are to be done again, as the table `changed`."""
        self.stash("changed", pl.DataFrame({column: parts}, {column: pl.String}))

    def share(self, name: str) -> None:
        """Work out a helper once for the whole run. No later asset may write a table it reads."""
        if name not in self.shared:
            self.stash(name)
            self.shared.add(name)

    def clear_stash(self) -> None:
        for name in self.stashed - self.shared:
            self.execute(f"drop table temp.{name}")
            self.stashed.remove(name)

    def has(self, name: str) -> bool:
        return bool(self.types(name))

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.connection.begin()
        try:
            yield
        except BaseException:
            self.connection.rollback()
            raise
        self.connection.commit()

    def publish(self, home: Home) -> None:
        """`public` becomes the new snapshot, and is read-only from here on.

        The two share one file, so the disk holds the tables once between runs.
        """
        public = self.folder / PUBLIC
        self.execute("checkpoint public; use private; detach public")
        with new_snapshot(home) as snapshot:
            try:
                snapshot.hardlink_to(public)
            except OSError:
                # The build folder can be on another file system.
                shutil.copyfile(public, snapshot)
        _attach_public(self.connection, public, "read_only")
        damage.announce.cache_clear()

    def _select(self, rows: Rows) -> str:
        if isinstance(rows, str):
            return self.expanded(rows)
        self.connection.register("incoming", rows.cast({pl.Categorical: pl.String}).to_arrow())
        return "from incoming"


@cache
def code_version() -> str:
    files = sorted({*PACKAGE.rglob("*.py"), *SQL.rglob("*.sql"), *DATA.rglob("*.*")})
    contents = b"".join(file.read_bytes() for file in files)
    versions = (pl.__version__ + duckdb.__version__).encode()
    return "v" + hashlib.sha256(contents + versions).hexdigest()[:16]


def _is_as_recorded(folder: Path, record: Path) -> bool:
    try:
        return record.read_bytes() == damage.checksums(folder)
    except OSError:
        return False


def _connect(folder: Path) -> duckdb.DuckDBPyConnection:
    public = folder / PUBLIC
    # A file that was ever published is read-only, and readers may still have it open.
    if public.exists() and not public.stat().st_mode & stat.S_IWUSR:
        with atomically(public) as copy:
            shutil.copyfile(public, copy)
    settings = {"storage_compatibility_version": "latest", "checkpoint_threshold": "1GB"}
    connection = duckdb.connect(folder / "private.duckdb", config={**settings})
    try:
        connection.execute("set enable_progress_bar = false")
        _attach_public(connection, public, f"storage_version '{STORAGE_VERSION}'")
    except duckdb.Error:
        connection.close()
        raise
    return connection


def _attach_public(connection: duckdb.DuckDBPyConnection, path: Path, option: str) -> None:
    quoted = str(path).replace("'", "''")
    connection.execute(
        f"attach '{quoted}' as public ({option}); set search_path = 'public.main,private.main'"
    )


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
