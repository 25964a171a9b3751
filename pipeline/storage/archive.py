"""The raw archive: every download and import, zipped, and never overwritten.

A document is `raw/<kind>/<season>/<known at, UTC>_<content hash>_<label>.zip`. There is no index
to share or to lose, so any number of processes can add to it.
"""

import hashlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from pipeline.core import clock
from pipeline.core.clock import UK, uk_time
from pipeline.core.errors import FileError
from pipeline.core.files import atomically

FORMAT_VERSION = 1
STAMP = "%Y%m%dT%H%M%S.%fZ"
ENTRY_NAME = re.compile(r"(\d{8}T\d{6}\.\d{6}Z)_([0-9a-f]{16})_(.*)\.zip")


@dataclass(frozen=True)
class Document:
    """Files that are read together, by their role. `origin` is a path or URL, for messages."""

    kind: str
    origin: str
    files: Mapping[str, bytes]
    # When it really came, whatever time it was said to be known from.
    received_at: datetime = field(default_factory=lambda: clock.now(), compare=False)

    @property
    def content(self) -> bytes:
        """The main file, which comes first."""
        return next(iter(self.files.values()))

    @cached_property
    def digest(self) -> str:
        """The same for the same content, whatever the files were called."""
        parts = sorted(hashlib.sha256(content).digest() for content in self.files.values())
        return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


@dataclass(frozen=True, order=True)
class Entry:
    known_at: datetime
    path: Path
    kind: str
    season: str
    digest: str
    label: str

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.season}/{self.path.name}"

    def open(self) -> Document:
        try:
            with zipfile.ZipFile(self.path) as packed:
                about = json.loads(packed.comment)
                files = {role: packed.read(role) for role in packed.namelist()}
                zipped_at = uk_time(datetime(*packed.infolist()[0].date_time).astimezone())
        except (zipfile.BadZipFile, zlib.error, ValueError) as error:
            cause = (
                f"damaged ({error}). Restore it from a backup, or delete it and import it again."
            )
            raise FileError(str(self.path), cause) from None
        if about["format"] > FORMAT_VERSION:
            raise FileError(str(self.path), "written by a newer xgbet. Upgrade to read it.")
        received_at = datetime.fromisoformat(about.get("received_at") or zipped_at.isoformat())
        return Document(self.kind, about["origin"], files, received_at)


@dataclass(frozen=True)
class Archive:
    root: Path

    def entries(self, kind: str = "*", season: str = "*", label: str | None = None) -> list[Entry]:
        """Oldest first."""
        name = "*" if label is None else f"*_{safe_label(label)}"
        return sorted(filter(None, map(_entry, self.root.glob(f"{kind}/{season}/{name}.zip"))))

    def has(self, kind: str) -> bool:
        return any(self.root.glob(f"{kind}/*/*.zip"))

    def add(self, document: Document, season: str, label: str, known_at: datetime) -> Path:
        """File a document under its last season. `label` says what it is a copy of."""
        stamp = known_at.replace(tzinfo=UK).astimezone(UTC).strftime(STAMP)
        name = f"{stamp}_{document.digest}_{safe_label(label)}.zip"
        path = self.root / document.kind / season / name
        with atomically(path) as partial:
            partial.write_bytes(_pack(document))
        return path


def safe_label(label: str) -> str:
    return re.sub(r"[^A-Za-z0-9-]+", "-", label)[:80]


def _entry(path: Path) -> Entry | None:
    if not (parts := ENTRY_NAME.fullmatch(path.name)):
        return None
    known_at = uk_time(datetime.fromisoformat(parts[1]))
    return Entry(known_at, path, path.parent.parent.name, path.parent.name, parts[2], parts[3])


def _pack(document: Document) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as packed:
        about = {"origin": document.origin, "received_at": document.received_at.isoformat()}
        packed.comment = json.dumps({"format": FORMAT_VERSION, **about}).encode()
        for role, content in document.files.items():
            packed.writestr(role, content)
    return buffer.getvalue()
