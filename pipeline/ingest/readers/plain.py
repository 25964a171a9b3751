"""The plain commentary CSV that anyone can make."""

import polars as pl

from pipeline.ingest.commentary.finding import in_playing_order
from pipeline.ingest.readers.dates import read_dates, with_season
from pipeline.ingest.readers.records import LINES, SIGHTINGS, Records, conform
from pipeline.ingest.readers.sheet import Sheet
from pipeline.storage.archive import Document

COLUMNS = ("competition", "date", "home_team", "away_team", "minute", "text")


def read(document: Document) -> Records:
    sheet = Sheet.read(document.content, document.origin, COLUMNS)
    rows = typed_matches(sheet).with_columns(clock=sheet.text("minute"), text=sheet.text("text"))
    sightings, lines = number_matches(rows, "csv")
    return Records(sightings, conform(in_playing_order(lines), LINES), notes=sheet.notes)


def typed_matches(sheet: Sheet) -> pl.DataFrame:
    """The match that each row of a user's file is about."""
    matches = {
        "competition": sheet.competitions(),
        "match_date": read_dates(sheet, "date"),
        "home_name": sheet.names("home_team"),
        "away_name": sheet.names("away_team"),
    }
    return with_season(pl.DataFrame(matches))


def number_matches(rows: pl.DataFrame, source: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """One sighting for each match among the rows, and the rows with its `sighting_id`."""
    key = pl.concat_str("competition", "match_date", "home_name", "away_name", separator="|")
    rows = rows.with_columns(source_id=key.str.to_lowercase(), source=pl.lit(source), days_late=0)
    sightings = rows.unique("source_id", keep="first", maintain_order=True).with_row_index(
        "sighting_id"
    )
    numbered = rows.join(
        sightings["source_id", "sighting_id"], on="source_id", maintain_order="left"
    )
    return conform(sightings, SIGHTINGS), numbered
