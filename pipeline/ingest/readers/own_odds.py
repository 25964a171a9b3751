"""A user's own odds, in any market."""

import polars as pl

from pipeline.core.errors import FileError, XgbetError
from pipeline.identity.bookmakers import UNNAMED_BOOKMAKER, bookmaker_name
from pipeline.ingest.readers.dates import read_times
from pipeline.ingest.readers.plain import number_matches, typed_matches
from pipeline.ingest.readers.records import ODDS, Records, conform
from pipeline.ingest.readers.sheet import LINE, Sheet
from pipeline.markets.odds import parse_odds
from pipeline.markets.spelling import MAX_LINE, parse_selection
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


def read(document: Document) -> Records:
    sheet = Sheet.read(document.content, document.origin, COLUMNS)
    if sheet.has("stake"):
        cause = "it has stakes, so it holds bets and not odds. Enter it with `xgbet bet load`."
        raise FileError(document.origin, cause)
    kickoff = pl.col("match_date").dt.combine(pl.lit(read_times(sheet, "time")))
    matches = typed_matches(sheet).with_columns(kickoff=kickoff, status=pl.lit("scheduled"))
    rows = matches.hstack(read_offers(sheet)).with_columns(is_closing=False)
    # Of two prices for one bet at one firm, the later stands.
    rows = rows.unique(pl.exclude("odds", "kickoff"), keep="last", maintain_order=True)
    sightings, offers = number_matches(rows, "odds")
    return Records(sightings, odds=conform(offers, ODDS))


def read_offers(sheet: Sheet) -> pl.DataFrame:
    """Each row's selection and price."""
    sheet.refuse_cut_off()
    # A lay under some other heading would otherwise pass for a back.
    for name in () if sheet.has("side") else sheet.rows.drop(LINE).columns:
        sheet.refuse(
            sheet.text(name).str.to_lowercase() == "lay", name, "belongs in a column named side"
        )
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
            if side not in ("back", "lay"):
                raise XgbetError(f"side '{side}' is neither back nor lay.")
            picked = parse_selection(market, selection, line)
            offers.append((*picked, side, parse_odds(odds), bookmaker_name(bookmaker)))
        except XgbetError as error:
            raise FileError(sheet.file, str(error), number) from None
    return pl.DataFrame(offers, schema=OFFER, orient="row")
