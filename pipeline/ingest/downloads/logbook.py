"""What has been asked of publishers, and how it went. Losing it only means asking again."""

import json
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from pipeline.core import clock
from pipeline.core.files import write_atomically
from pipeline.core.home import Home
from pipeline.storage.archive import safe_label


class Attempt(NamedTuple):
    at: datetime
    errors: list[str]
    # The seasons that could not be fetched.
    failed: list[str]


@dataclass(frozen=True)
class Logbook:
    home: Home

    def has(self, *key: str) -> bool:
        return self._path(key).exists()

    def mark(self, *key: str, true: bool = True) -> None:
        path = self._path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch() if true else path.unlink(missing_ok=True)

    def record(self, source: str, errors: list[str], asked: set[str], failed: set[str]) -> None:
        """For a day, a season's failure stands until that season is asked for again."""
        last = self.attempts().get(source)
        if last and clock.now() - last.at < timedelta(days=1) and set(last.failed) - asked:
            errors, failed = errors + last.errors, failed | set(last.failed) - asked
            at = last.at
        else:
            at = clock.now()
        text = json.dumps([at.isoformat(), list(dict.fromkeys(errors)), sorted(failed)])
        write_atomically(self._path(("latest", source)), text)

    def attempts(self) -> dict[str, Attempt]:
        """Each source's latest."""
        attempts = {}
        for path in sorted(self._path(("latest",)).glob("[!.]*")):
            with suppress(ValueError, TypeError):
                at, errors, failed = json.loads(path.read_text())
                attempts[path.name] = Attempt(datetime.fromisoformat(at), errors, failed)
        return attempts

    def _path(self, key: tuple[str, ...]) -> Path:
        return self.home.derived.joinpath("downloads", *map(safe_label, key))
