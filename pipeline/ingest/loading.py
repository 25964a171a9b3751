"""Keep the build database's copy of the raw archive up to date, reading each document once."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import timedelta

import polars as pl

from pipeline.core import progress
from pipeline.ingest.commentary import grammar, summary
from pipeline.ingest.readers import registry
from pipeline.ingest.readers.records import LINES, ODDS, PLAYERS, SIGHTINGS, Records
from pipeline.storage.archive import Archive, Entry
from pipeline.storage.build import BuildDatabase

DOCUMENTS = pl.Schema(
    {
        "document_id": pl.Int64(),
        "document": pl.String(),
        "kind": pl.String(),
        "origin": pl.String(),
        "known_at": pl.Datetime(),
        "last_match_date": pl.Date(),
        "sightings": pl.Int64(),
        "notes": pl.List(pl.String),
    }
)
# A sighting's id is its document's, times this, plus its place in the document.
SIGHTINGS_PER_DOCUMENT = 10_000_000
TABLES = ("documents", "source_sightings", "source_odds", "source_lines", "source_players")
ROWS_PER_BATCH = 1_000_000

# Each week's copy of a season repeats the last one's prices, which would pile up in millions.
DROP_REPEATED_ODDS = """
    delete from source_odds where sighting_id in (
        with copies as (
            select sighting_id, source_id, known_at
            from source_sightings join documents using (document_id)
            where source = 'football-data'
            qualify count(*) over (partition by source_id) > 1
        )
        select sighting_id from (
            select sighting_id, source_id, known_at,
                bit_xor(hash(hash(bookmaker, is_closing, market, selection, line, odds))) as prices
            from copies join source_odds using (sighting_id)
            group by all
        )
        qualify known_at < max(known_at) over (partition by source_id, prices)
    )
"""

# What an import in this process has just read to check it, by content hash.
JUST_READ: dict[str, Records] = {}
Loaded = tuple[Entry, str, Records]


def load(db: BuildDatabase, archive: Archive) -> None:
    entries = {entry.name: entry for entry in archive.entries()}
    loaded = set(db.column("select document from documents")) if db.has("documents") else set()
    # A deleted document may have displaced another's prices, so everything is read again.
    if not loaded or loaded - entries.keys():
        loaded = set()
        db.execute("create sequence if not exists private.document_ids")
        for table in TABLES:
            db.execute(f"drop table if exists private.{table}")
        _insert(db, [])
    new = [entry for name, entry in entries.items() if name not in loaded]
    documents = (_read(entry) for entry in progress.track(new, "Loading files"))
    for batch in _batches(documents):
        _insert(db, batch)
    if new:
        db.execute(DROP_REPEATED_ODDS)


def _read(entry: Entry) -> Loaded:
    document = entry.open()
    # A file cannot have been known later than it came. The day allows for a zip's time zone.
    if entry.known_at > document.received_at + timedelta(1):
        entry = replace(entry, known_at=document.received_at)
    return entry, document.origin, JUST_READ.pop(entry.digest, None) or registry.read(document)


def _batches(documents: Iterable[Loaded]) -> Iterator[list[Loaded]]:
    batch, rows = [], 0
    for loaded in documents:
        batch.append(loaded)
        rows += len(loaded[2].odds) + len(loaded[2].lines) + len(loaded[2].players)
        if rows > ROWS_PER_BATCH:
            yield batch
            batch, rows = [], 0
    if batch:
        yield batch


def _insert(db: BuildDatabase, batch: list[Loaded]) -> None:
    ids = db.column("select nextval('private.document_ids') from range($count)", count=len(batch))
    documents = [
        (
            id_,
            entry.name,
            entry.kind,
            origin,
            entry.known_at,
            records.sightings["match_date"].max(),
            len(records.sightings),
            records.notes,
        )
        for id_, (entry, origin, records) in zip(ids, batch, strict=True)
    ]

    def stacked(frames: list[pl.DataFrame], schema: pl.Schema) -> pl.DataFrame:
        owners = pl.DataFrame(
            {"id": ids, "rows": map(len, frames)}, schema={"id": pl.Int64, "rows": pl.Int64}
        )
        document_id = owners.select(
            pl.col("id").repeat_by("rows").explode().drop_nulls()
        ).to_series()
        rows = pl.concat([schema.to_frame(), *frames])
        return rows.with_columns(
            sighting_id=rows["sighting_id"] + document_id * SIGHTINGS_PER_DOCUMENT
        )

    lines = grammar.in_play(stacked([records.lines for *_, records in batch], LINES))
    sightings = stacked([records.sightings for *_, records in batch], SIGHTINGS)
    sightings = summary.with_what_the_lines_say(sightings, lines)
    players = stacked([records.players for *_, records in batch], PLAYERS)
    has_players = pl.col("sighting_id").is_in(players["sighting_id"].unique().implode())
    sightings = sightings.with_columns(has_players=has_players)
    with db.transaction():
        db.append("private.documents", pl.DataFrame(documents, schema=DOCUMENTS, orient="row"))
        db.append(
            "private.source_sightings",
            sightings.with_columns(document_id=pl.col("sighting_id") // SIGHTINGS_PER_DOCUMENT),
        )
        db.append("private.source_odds", stacked([records.odds for *_, records in batch], ODDS))
        db.append("private.source_lines", lines)
        db.append("private.source_players", players)
