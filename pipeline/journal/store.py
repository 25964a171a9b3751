"""The bet journal: an append-only SQLite file that no rebuild touches."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Self

from pipeline.core.errors import FileError
from pipeline.core.files import atomically
from pipeline.core.home import Home
from pipeline.journal.entries import Bet, Verdict

FORMAT_VERSION = 1
SCHEMA = Path(__file__).with_suffix(".sql")


class Journal:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    @classmethod
    @contextmanager
    def open(cls, home: Home) -> Iterator[Self]:
        """Everything done inside is one transaction, with other writers kept waiting."""
        # Starting a new journal would hide the loss, and in time rotate the backups away.
        if _backups(home) and not (home.journal.exists() and home.journal.stat().st_size):
            raise FileError(str(home.journal), f"it is missing. {_how_to_restore(home)}")
        home.root.mkdir(parents=True, exist_ok=True)
        try:
            with closing(
                sqlite3.connect(home.journal, timeout=60, isolation_level=None)
            ) as connection:
                connection.row_factory = sqlite3.Row
                connection.execute("begin immediate")
                _prepare(connection, home)
                yield cls(connection)
                connection.execute("commit")
        except sqlite3.OperationalError as error:
            raise FileError(str(home.journal), f"{error}. Nothing was recorded.") from None
        except sqlite3.DatabaseError as error:
            raise FileError(str(home.journal), f"{error}. {_how_to_restore(home)}") from None

    def bets(self) -> dict[int, Bet]:
        rows = self._connection.execute("select * from bets order by bet_number")
        return {row["bet_number"]: Bet.model_validate(dict(row)) for row in rows}

    def verdicts(self, known_by: datetime | None = None) -> dict[int, list[Verdict]]:
        """Each bet's verdicts, oldest first."""
        rows = self._connection.execute(
            """select bet_number, kind, home_goals, away_goals, reason from verdicts
            where recorded_at <= ? order by recorded_at, verdict_number""",
            [(known_by or datetime.max).isoformat()],
        )
        verdicts = defaultdict(list)
        for number, *verdict in rows:
            verdicts[number].append(Verdict(*verdict))
        return verdicts

    def runs(self) -> list[tuple[str, datetime]]:
        rows = self._connection.execute("select distinct book, ran_at from runs")
        return [(book, datetime.fromisoformat(ran_at)) for book, ran_at in rows]

    def add_bet(self, bet: Bet) -> int | None:
        """Its number, or None if its strategy has bet on this match on this date before."""
        values = bet.model_dump(mode="json")
        columns, marks = ", ".join(values), ", ".join(f":{name}" for name in values)
        insert = f"""insert into bets ({columns}) values ({marks})
            on conflict do nothing returning bet_number"""
        return next((row[0] for row in self._connection.execute(insert, values).fetchall()), None)

    def add_verdict(self, bet_number: int, verdict: Verdict, at: datetime) -> None:
        self._connection.execute(
            "insert into verdicts values (null, ?, ?, ?, ?, ?, ?)",
            [bet_number, at.isoformat(), *verdict],
        )

    def add_run(self, book: str, at: datetime) -> None:
        self._connection.execute("insert into runs values (?, ?)", [book, at.isoformat()])


def back_up(home: Home, at: datetime, keep: int) -> None:
    """Backups are numbered, because a clock can be wrong. The time in a name is only for people."""
    try:
        with closing(sqlite3.connect(home.journal, timeout=60)) as turn:
            # Writers and other backups wait, so a higher number never holds less.
            turn.execute("begin immediate")
            number = max(map(_number, _backups(home)), default=0) + 1
            backup = home.backups / f"journal-n{number:06}-{at:%Y%m%d-%H%M%S}.sqlite"
            with (
                atomically(backup) as partial,
                closing(sqlite3.connect(home.journal, timeout=60)) as journal,
                closing(sqlite3.connect(partial)) as copy,
            ):
                journal.backup(copy)
    except sqlite3.Error as error:
        raise FileError(str(home.backups), f"the backup failed: {error}") from None
    for old in _backups(home)[:-keep]:
        old.unlink(missing_ok=True)


def _backups(home: Home) -> list[Path]:
    """Oldest first."""
    return sorted(home.backups.glob("journal-*.sqlite"), key=lambda path: (_number(path), path))


def _number(backup: Path) -> int:
    """Version 0.1 named a backup by its time alone. Those come before every numbered one."""
    found = re.match(r"journal-n(\d+)-", backup.name)
    return int(found[1]) if found else 0


def _how_to_restore(home: Home) -> str:
    newest = "".join(f", {path.name}," for path in _backups(home)[-1:])
    return f"To restore it, copy the newest file in {home.backups}{newest} over it."


def _prepare(connection: sqlite3.Connection, home: Home) -> None:
    [version] = connection.execute("pragma user_version").fetchone()
    if version > FORMAT_VERSION:
        raise FileError(str(home.journal), "written by a newer xgbet. Upgrade to read it.")
    if version == 0:
        # One at a time, because `executescript` would end the transaction.
        for statement in SCHEMA.read_text().replace("end;\n", "end;\n\n").split(";\n\n"):
            connection.execute(statement)
