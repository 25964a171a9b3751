"""`xgbet import`: check every file, and only then archive any."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from pipeline import progress
from pipeline.errors import FileError
from pipeline.sources import gather, readers
from pipeline.sources.records import Document, Records
from pipeline.storage.archive import Archive, digest
from pipeline.storage.home import Home

# What this process has read and archived, by content hash, so that its build need not read again.
JUST_READ: dict[str, Records] = {}


@dataclass
class Imported:
    new: int = 0
    unchanged: int = 0
    seasons: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def import_paths(paths: Sequence[Path], archive: Archive, known_at: datetime) -> Imported:
    found = gather.files_under(paths)
    _refuse_simulated(found, archive)
    files = [file for path in found for file in gather.open_files(path, named=path in paths)]
    result = Imported(
        notes=[
            f"{file.path}: passed over, not a file that xgbet reads"
            for file in files
            if not file.kind
        ]
    )
    held = {entry.digest for entry in archive.entries() if entry.known_at <= known_at}
    checked: dict[str, tuple[Document, Records]] = {}
    for document in progress.track(list(gather.documents(files)), "Checking files"):
        content_hash = digest(document)
        if content_hash in held or content_hash in checked:
            result.unchanged += 1
            continue
        records = readers.read(document)
        notes = records.notes or (["it holds no matches"] if records.reports.is_empty() else [])
        result.notes += [f"{document.origin}: {note}" for note in notes]
        if not records.reports.is_empty():
            checked[content_hash] = document, records
    for content_hash, (document, records) in checked.items():
        archive.add(
            document,
            records.last_season,
            records.label(f"import-{Path(document.origin).stem}"),
            known_at,
        )
        result.seasons.append(records.last_season)
        JUST_READ[content_hash] = records
    result.new = len(checked)
    return result


def _refuse_simulated(files: list[Path], archive: Archive) -> None:
    for folder in {parent for file in files for parent in file.resolve().parents}:
        if Home(folder).is_simulated and folder != archive.root.parent:
            raise FileError(str(folder), "it holds simulated data, which cannot join real data")
