"""A user's own odds, in any market."""

from collections.abc import Callable
from functools import cache

import polars as pl

from pipeline.core.errors import FileError, XgbetError
from pipeline.identity.bookmakers import UNNAMED_BOOKMAKER, bookmaker_name, typed_bookmaker
from pipeline.ingest.readers.dates import read_times
from pipeline.ingest.readers.own_columns import refuse_other_columns, under_usual_headings
from pipeline.ingest.readers.plain import number_matches, typed_matches
from pipeline.ingest.readers.records import ODDS, Records, conform
from pipeline.ingest.readers.sheet import LINE, Sheet
from pipeline.markets.odds import parse_odds
from pipeline.markets.spelling import MAX_LINE, SIDE_SPELLINGS, parse_selection
from pipeline.storage.archive import Document

COLUMNS = ("competition", "date", "home_team", "away_team", "market", "selection", "odds")
OFFER = pl.Schema(
    {
        "market": pl.String,
        "selection": pl.String,
        "line": pl.Float64,
        "side": pl.String,
        "odds": pl.Float64,
        "bookmaker": pl.String,
    }
)


def check(document: Document) -> None:
    """Refuse a file that might be misread."""
    sheet = under_usual_headings(_sheet(document))
    refuse_other_columns(sheet, (*COLUMNS, "time"))
    read_offers(sheet, typed_bookmaker)


def read(document: Document) -> Records:
    sheet = _sheet(document)
    try:
        offers = read_offers(under_usual_headings(sheet), bookmaker_name)
    except FileError:
        # An archived file may have odd cells under another heading, which `check` never saw.
        offers = read_offers(sheet, bookmaker_name)
    kickoff = pl.col("match_date").dt.combine(pl.lit(read_times(sheet, "time")))
    matches = typed_matches(sheet).with_columns(kickoff=kickoff, status=pl.lit("scheduled"))
    rows = matches.hstack(offers).with_columns(is_closing=False)
    # Of two prices for one bet at one firm, the later stands.
    rows = rows.unique(pl.exclude("odds", "kickoff"), keep="last", maintain_order=True)
    sightings, numbered = number_matches(rows, "odds")
    return Records(sightings, odds=conform(numbered, ODDS))


def read_offers(sheet: Sheet, firm_called: Callable[[str], str]) -> pl.DataFrame:
    """Each row's selection and price."""
    sheet.refuse_cut_off()
    firm_called = cache(firm_called)
    cells = zip(
        sheet.rows[LINE],
        sheet.text("market").fill_null("match_odds"),
        sheet.text("selection", required=True),
        sheet.numbers("line", -MAX_LINE, MAX_LINE),
        sheet.text("side").fill_null("back").str.to_lowercase(),
        sheet.text("odds", required=True),
        sheet.text("bookmaker").fill_null(UNNAMED_BOOKMAKER),
        strict=True,
    )
    offers = []
    for number, market, selection, line, side, odds, bookmaker in cells:
        try:
            if side not in SIDE_SPELLINGS:
                raise XgbetError(f"side '{side}' is neither back nor lay.")
            picked = parse_selection(market, selection, line)
            offers.append((*picked, SIDE_SPELLINGS[side], parse_odds(odds), firm_called(bookmaker)))
        except XgbetError as error:
            raise FileError(sheet.file, str(error), number) from None
    return pl.DataFrame(offers, schema=OFFER, orient="row")


def _sheet(document: Document) -> Sheet:
    sheet = Sheet.read(document.content, document.origin, COLUMNS)
    if sheet.has("stake"):
        cause = "it has stakes, so it holds bets and not odds. Enter it with `xgbet bet load`."
        raise FileError(document.origin, cause)
    return sheet
