"""`xgbet import`: check every file, and only then archive any."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import chain
from pathlib import Path

from pipeline.core import clock, progress
from pipeline.core.errors import FileError, XgbetError
from pipeline.core.home import Home
from pipeline.ingest.loading import JUST_READ
from pipeline.ingest.readers import gather, registry
from pipeline.ingest.readers.records import Records
from pipeline.ingest.readers.sheet import IF_WHOLE
from pipeline.storage.archive import Archive, Document, Entry

LINE_ENDS = (b"\n", b"\r", "\n".encode("utf-16-le"))
# While polars works for one reader, Python can work for another. A third would only wait.
READERS_AT_ONCE = 2
SECOND = timedelta(seconds=1)


@dataclass
class Imported:
    new: int = 0
    unchanged: int = 0
    seasons: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def import_paths(
    paths: Sequence[Path], archive: Archive, as_of: datetime | None = None
) -> Imported:
    now = clock.now()
    if as_of and as_of > now:
        raise XgbetError(
            f"--as-of {as_of:%Y-%m-%d %H:%M} is in the future. Give a time that has passed."
        )
    known_at = as_of or now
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
    earlier = [entry for entry in archive.entries() if entry.known_at < known_at + SECOND]
    documents = list(gather.documents(files))
    held = _still_standing(documents, earlier)
    cut_off = _cut_off_copies(documents, archive)
    unread: dict[str, Document] = {}
    for document in documents:
        if document.digest in held or document.digest in unread:
            result.unchanged += 1
        elif document.origin in cut_off:
            result.notes.append(f"{document.origin}: {cut_off[document.origin]}")
        else:
            unread[document.digest] = document
    checked = []
    for document, records in _read_all(unread.values()):
        notes = records.notes or (["it holds no matches"] if records.sightings.is_empty() else [])
        result.notes += [f"{document.origin}: {note}" for note in notes]
        if not records.sightings.is_empty():
            checked.append((document, records))
    last = earlier[-1].known_at if earlier else datetime.min
    # Of two copies, the one that runs later, or else was named later, is the later copy.
    in_order = sorted(checked, key=lambda one: str(one[1].sightings["match_date"].max()))
    for document, records in in_order:
        # A microsecond each keeps the order of files that are known from the same time.
        last = max(known_at, last + timedelta(microseconds=1))
        label = records.label(f"import-{Path(document.origin).stem}")
        archive.add(document, records.last_season, label, last)
        result.seasons.append(records.last_season)
        JUST_READ[document.digest] = records
    result.new = len(checked)
    return result


def _read_all(documents: Collection[Document]) -> Iterator[tuple[Document, Records]]:
    """In the order given, so the first bad file is the one that is named."""
    with ThreadPoolExecutor(READERS_AT_ONCE) as pool:
        readings = pool.map(partial(registry.read, is_new=True), documents)
        yield from zip(progress.track(documents, "Checking files"), readings, strict=True)


def _still_standing(documents: list[Document], entries: list[Entry]) -> set[str]:
    """The digests of those that archiving again would not change, since the last import stands."""
    given = {document.digest for document in documents}
    latest = {entry.digest: entry for entry in entries if entry.digest in given}
    others = [entry for entry in entries if entry.digest not in given]

    @cache
    def subjects(entry: Entry) -> set[tuple[str, ...]]:
        sightings = registry.read(entry.open()).sightings
        return set(sightings["source", "competition", "season"].iter_rows())

    def is_overruled(entry: Entry) -> bool:
        later = (one for one in others if one.kind == entry.kind and one > entry)
        return any(subjects(entry) & subjects(one) for one in later)

    return {content_hash for content_hash, entry in latest.items() if not is_overruled(entry)}


def _cut_off_copies(documents: list[Document], archive: Archive) -> dict[str, str]:
    """By origin, why a file was passed over. Only a fuller copy can show that 3.6 was 3.65."""
    unended = [
        one
        for one in documents
        if one.kind in registry.SHEETS and not one.content.endswith(LINE_ENDS)
    ]
    kinds = {one.kind for one in unended}
    held = (entry.open() for entry in archive.entries() if entry.kind in kinds)
    return {
        one.origin: f"passed over, as a copy of {full.origin} that stops mid-line. {IF_WHOLE}"
        for full in chain(documents, held)
        for one in unended
        if full.content.startswith(one.content) and full.content[len(one.content) :].strip()
    }


def _refuse_simulated(files: list[Path], archive: Archive) -> None:
    for folder in {parent for file in files for parent in file.resolve().parents}:
        if Home(folder).is_simulated and folder != archive.root.parent:
            raise FileError(str(folder), "it holds simulated data, which cannot join real data")
