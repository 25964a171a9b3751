"""`xgbet parse`: the attempts in one file, whatever its competition, with nothing stored."""

from pathlib import Path

import polars as pl

from pipeline.core.errors import FileError
from pipeline.core.reference import DATA
from pipeline.ingest.commentary import grammar
from pipeline.ingest.commentary.finding import find_lines, in_playing_order
from pipeline.ingest.readers import bbc, espn, espn_archive, pages, workbook
from pipeline.ingest.readers.cells import has_header
from pipeline.ingest.readers.gather import read_bytes
from pipeline.ingest.readers.records import line_frame
from pipeline.ingest.readers.registry import json_kind
from pipeline.ingest.readers.sheet import Sheet
from pipeline.ingest.readers.text import decode, expected_layout, parse_json, split_lines

MATCH_COLUMNS = ("date", "home_team", "away_team")


def attempts_in(path: Path) -> pl.DataFrame:
    lines = _lines(read_bytes(path), str(path))
    if lines.is_empty():
        raise FileError(str(path), "it holds no commentary")
    if "match" not in lines:
        lines = lines.with_columns(match=pl.lit(""))
    attempts = grammar.attempts(grammar.in_play(lines))
    return (
        attempts.join(
            lines["sighting_id", "match"].unique(), on="sighting_id", maintain_order="left"
        )
        .join(_published_xg(), on="attempt_type", how="left", maintain_order="left")
        .select("match", pl.col("club").alias("team"), pl.exclude("match", "club", "sighting_id"))
    )


def _lines(content: bytes, file: str) -> pl.DataFrame:
    if workbook.is_workbook(content):
        sheets = workbook.sheets(content, file).values()
        is_archive = any(has_header(text, ["commentaryText"]) for text in sheets)
        return _archive_lines(content, file) if is_archive else _typed_lines(content, file)
    text = decode(content, file).lstrip()
    if text.startswith(("{", "[")):
        return _reply_lines(text, file)
    if text.startswith("<"):
        return pages.page_lines(content, file)
    if has_header(text, ["commentaryText"]):
        return _archive_lines(content, file)
    if has_header(text, ["text"]):
        return _typed_lines(content, file)
    return in_playing_order(line_frame(find_lines(split_lines(text, file))))


def _archive_lines(content: bytes, file: str) -> pl.DataFrame:
    lines = espn_archive.commentary_lines(Sheet.read(content, file, espn_archive.COMMENTARY))
    return _numbered(lines.rename({"source_id": "match"})).drop_nulls("text")


def _typed_lines(content: bytes, file: str) -> pl.DataFrame:
    sheet = Sheet.read(content, file, ["text"])
    columns = {name: sheet.text(name) for name in (*MATCH_COLUMNS, "minute", "text")}
    match = pl.concat_str(MATCH_COLUMNS, separator=" ", ignore_nulls=True)
    return in_playing_order(
        _numbered(pl.DataFrame(columns).select("text", match=match, clock="minute"))
    )


def _reply_lines(text: str, file: str) -> pl.DataFrame:
    reply = parse_json(text, file)
    kind = json_kind(reply)
    with expected_layout(file, "commentary"):
        if kind == "bbc-match":
            return line_frame(bbc.entry_lines(bbc.stream_entries(bbc.stream_pages(reply))))
        return line_frame(espn.summary_lines(reply) if kind == "espn-summary" else [])


def _numbered(lines: pl.DataFrame) -> pl.DataFrame:
    first_row = pl.col("sighting_id").min().over("match")
    return lines.with_row_index("sighting_id").with_columns(first_row)


def _published_xg() -> pl.DataFrame:
    """The table that a home with no history starts from."""
    published = pl.read_csv(DATA / "published" / "xg_table.csv")
    xg = pl.col("goals").sum() / pl.col("attempts").sum()
    return published.group_by(attempt_type="counted_as").agg(xg=xg)
