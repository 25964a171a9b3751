"""What has been asked of publishers, and how it went. Losing it only means asking again."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from pipeline.core import clock
from pipeline.core.files import atomically
from pipeline.core.home import Home
from pipeline.storage.archive import safe_label


class Attempt(NamedTuple):
    at: datetime
    errors: list[str]


@dataclass(frozen=True)
class Logbook:
    home: Home

    def has(self, *key: str) -> bool:
        return self._path(key).exists()

    def mark(self, *key: str, true: bool = True) -> None:
        path = self._path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch() if true else path.unlink(missing_ok=True)

    def record(self, source: str, errors: list[str]) -> None:
        with atomically(self._path(("attempts", source))) as partial:
            partial.write_text(json.dumps([clock.now().isoformat(), errors]))

    def attempts(self) -> dict[str, Attempt]:
        """Each source's latest."""
        entries = {
            path.name: json.loads(path.read_text())
            for path in self._path(("attempts",)).glob("[!.]*")
        }
        return {
            source: Attempt(datetime.fromisoformat(at), errors)
            for source, (at, errors) in sorted(entries.items())
        }

    def _path(self, key: tuple[str, ...]) -> Path:
        return self.home.derived.joinpath("downloads", *map(safe_label, key))
