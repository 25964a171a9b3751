"""A file of the bets that a user really placed."""

import polars as pl

from pipeline.ingest.readers.dates import read_dates
from pipeline.ingest.readers.own_odds import read_offers
from pipeline.ingest.readers.sheet import LINE, Sheet

COLUMNS = ("date", "home_team", "away_team", "selection", "odds", "stake")
MAX_STAKE = 1e9
GROUPED_THOUSANDS = (
    r"^[1-9]\d{0,2}(?:(?:,\d{3})+\.\d\d?|(?:\.\d{3})+,\d\d?|(?: \d{3})+(?:[.,]\d\d?)?)$"
)


def read_bets(content: bytes, file: str) -> pl.DataFrame:
    """Each bet as it was typed, with its `file_line`."""
    sheet = Sheet.read(content, file, COLUMNS)
    return read_offers(sheet).with_columns(
        date=read_dates(sheet, "date"),
        competition=_competitions(sheet),
        home_team=sheet.names("home_team"),
        away_team=sheet.names("away_team"),
        stake=_stakes(sheet),
        file_line=sheet.rows[LINE],
    )


def _competitions(sheet: Sheet) -> pl.Series:
    """Only a match that is not listed needs one, so a cell may be blank."""
    spellings = sheet.text("competition")
    if spellings.is_null().all():
        return spellings
    named = sheet.where(spellings.is_not_null())
    codes = dict(zip(named.text("competition"), named.competitions(), strict=True))
    return spellings.replace(codes)


def _stakes(sheet: Sheet) -> pl.Series:
    """Here, unlike anywhere else, a number can run to thousands."""
    text = sheet.text("stake", required=True).str.replace_all(r"[£$€\s]+", " ").str.strip_chars()
    sheet.refuse(
        text.str.contains(r"^\+?[1-9]\d{0,2}[.,]\d{3}$"),
        "stake",
        "could be thousands or a fraction. Write it as 1250 or 1.25",
    )
    ungrouped = text.str.replace_all(r"[., ](\d{3})", "$1")
    stakes = ungrouped.zip_with(text.str.contains(GROUPED_THOUSANDS), text)
    return sheet.with_columns(stakes).numbers("stake", 0.0001, MAX_STAKE)
