"""A file of the bets that a user really placed."""

import polars as pl

from pipeline.identity.bookmakers import typed_bookmaker
from pipeline.ingest.readers.dates import read_dates, read_days_or, read_moments
from pipeline.ingest.readers.own_columns import (
    YES,
    headed,
    refuse_other_columns,
    says_no,
    under_usual_headings,
)
from pipeline.ingest.readers.own_odds import read_offers
from pipeline.ingest.readers.sheet import LINE, Sheet

COLUMNS = ("date", "home_team", "away_team", "selection", "odds", "stake")
# Headings for when a bet was struck.
PLACED = (
    "placed placedat placedon placedtime placeddate timeplaced dateplaced betplaced bettime "
    "betdate struck timestamp"
).split()
IN_PLAY = ("inplay", "inrunning", "live")
MAX_STAKE = 1e9
GROUPED_THOUSANDS = (
    r"^[1-9]\d{0,2}(?:(?:,\d{3})+\.\d\d?|(?:\.\d{3})+,\d\d?|(?: \d{3})+(?:[.,]\d\d?)?)$"
)


def read_bets(content: bytes, file: str) -> pl.DataFrame:
    """Each bet as it was typed, with its `file_line`."""
    sheet = under_usual_headings(Sheet.read(content, file, COLUMNS))
    placed, flags = headed(sheet, PLACED), headed(sheet, IN_PLAY)
    refuse_other_columns(sheet, (*COLUMNS, "competition", "time", *placed, *flags))
    offers, days = read_offers(sheet, typed_bookmaker), read_dates(sheet, "date")
    assumed = [name for name in ("market", "side") if not sheet.has(name)]
    return offers.with_columns(
        date=days,
        struck_at=_struck_at(sheet, placed, days),
        in_play=pl.any_horizontal(False, *(_is_yes(sheet, name) for name in flags)),
        assumed=pl.lit(assumed, pl.List(pl.String)),
        competition=_competitions(sheet),
        home_team=sheet.names("home_team"),
        away_team=sheet.names("away_team"),
        stake=_stakes(sheet),
        file_line=sheet.rows[LINE],
    )


def _struck_at(sheet: Sheet, placed: list[str], days: pl.Series) -> pl.Expr:
    """A time in the date or time column may be only the kick-off, so those are the last resort."""
    # One column may have the day on which a bet was placed, and another its time.
    for name in placed:
        days = read_days_or(sheet, name, days)
    stated = [read_moments(sheet, name, days) for name in placed]
    others = [read_moments(sheet, name, days) for name in ("date", "time")]
    return pl.coalesce(*stated, pl.max_horizontal(others))


def _is_yes(sheet: Sheet, name: str) -> pl.Series:
    is_yes = sheet.text(name).fill_null("").str.to_lowercase().is_in(YES)
    sheet.refuse(~is_yes & ~says_no(sheet, name), name, "is neither yes nor no")
    return is_yes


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
