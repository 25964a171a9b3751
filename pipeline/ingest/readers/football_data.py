"""football-data.co.uk's season and fixture files: results, match statistics and odds."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from pipeline.core.competitions import COMPETITIONS
from pipeline.identity.bookmakers import BOOKMAKER_NAMES, bookmaker_name
from pipeline.ingest.readers.dates import read_dates, read_times, with_season
from pipeline.ingest.readers.impossible import IMPOSSIBLE_SCORE
from pipeline.ingest.readers.records import ODDS, SIDES, SIGHTINGS, Records, conform
from pipeline.ingest.readers.sheet import LINE, Sheet
from pipeline.markets.odds import MAX_ODDS
from pipeline.storage.archive import Document

COLUMNS = ("Div", "Date", "HomeTeam", "AwayTeam")
# Where two columns of one of these names differ, the match itself is in doubt.
VITAL = (*COLUMNS, "FTHG", "FTAG")
COUNT_COLUMNS = {
    "goals": "FT{}G",
    "half_time_goals": "HT{}G",
    "shots": "{}S",
    "on_target": "{}ST",
    "corners": "{}C",
    "reds": "{}R",
}
# What stands in the score of a match that was not played.
NOT_PLAYED = r"(?i)^(p|pp|p-p|a|a-a|c|postponed|cancell?ed|abandoned|void)$"
# Each market's selections, by the ending of their columns.
ENDINGS = {
    "match_odds": {"h": "home", "d": "draw", "a": "away"},
    "total": {">2.5": "over", "<2.5": "under"},
    "handicap": {"ahh": "home", "aha": "away"},
}
MAX_HANDICAP = 10
# An awarded match is 3-0, or 5-0 in Belgium.
FORFEIT_GOALS = (3, 5)
# Beyond a stray cell or two, unreadable prices mean that a spreadsheet has mangled them.
MAX_SHARE_UNREADABLE = 0.02


class Book(NamedTuple):
    """The columns that hold one firm's prices for one market."""

    prefix: str
    bookmaker: str
    is_closing: bool
    market: str


def read(document: Document) -> Records:
    sheet = Sheet.read(document.content, document.origin, COLUMNS, forgive_all_but=VITAL)
    divisions = sheet.text("Div", required=True).str.to_uppercase()
    known = divisions.is_in(list(COMPETITIONS))
    notes = [
        f"{count} rows of the unknown division '{division}' were left out"
        for division, count in divisions.filter(~known).value_counts().sort("div").iter_rows()
    ]
    return records_of(sheet.where(known), notes, sides=("HomeTeam", "AwayTeam"))


def records_of(sheet: Sheet, notes: list[str], sides: tuple[str, str]) -> Records:
    """`notes` are those so far, and `sides` are the headings of the two clubs."""
    sightings = _sightings(sheet, sides)
    notes += _doubted_scores(sheet, sightings)
    odds = [ODDS.to_frame()]
    # Which column holds a handicap's size depends on the season's own header.
    for first_row, part in sheet.parts():
        offers, left_out = _odds(part)
        odds.append(offers.with_columns(pl.col("sighting_id") + first_row))
        notes += left_out
    if sheet.open_line:
        notes.insert(
            0, f"line {sheet.open_line} has no line break. Check that its last cell is whole."
        )
    return Records(sightings, odds=pl.concat(odds), notes=(*sheet.notes, *notes))


def _sightings(sheet: Sheet, sides: tuple[str, str]) -> pl.DataFrame:
    called_off = sheet.text("FTHG").str.contains(NOT_PLAYED).fill_null(False)
    score = pl.col("^ft[ha]g$")
    sheet = sheet.with_columns(pl.when(~called_off).then(score).name.keep())
    counts = {
        f"{side}_{count}": sheet.tallies(column.format(side[0].upper()))
        for count, column in COUNT_COLUMNS.items()
        for side in SIDES
    }
    has_score = counts["home_goals"].is_not_null() | counts["away_goals"].is_not_null()
    has_result = has_score | (sheet.text("FTR").is_in(["H", "D", "A"]) & ~called_off)
    for side, column in zip(SIDES, ("FTHG", "FTAG"), strict=True):
        missing = has_result & counts[f"{side}_goals"].is_null()
        sheet.refuse(missing, column, "is missing, though the match has a result")
    sightings = pl.DataFrame(
        {
            "competition": sheet.text("Div").str.to_uppercase(),
            "match_date": read_dates(sheet, "Date", day_first_by_custom=True),
            "time": read_times(sheet, "Time"),
            "home_name": sheet.names(sides[0]),
            "away_name": sheet.names(sides[1]),
            "home_provider_xg": sheet.numbers("HxG"),
            "away_provider_xg": sheet.numbers("AxG"),
            **counts,
        }
    )
    cups = [code for code, competition in COMPETITIONS.items() if competition.is_cup]
    unplayed = pl.when(called_off).then(pl.lit("postponed")).otherwise(pl.lit("scheduled"))
    sightings = with_season(sightings).with_columns(
        source=pl.when(has_score).then(pl.lit("football-data")).otherwise(pl.lit("fixtures")),
        source_id=pl.concat_str(
            "competition", "match_date", "home_name", "away_name", separator="|"
        ),
        stage=pl.when(pl.col("competition").is_in(cups))
        .then(pl.lit("cup"))
        .otherwise(pl.lit("league")),
        status=pl.when(has_score).then(pl.lit("played")).otherwise(unplayed),
        days_late=0,
        kickoff=pl.col("match_date").dt.combine(pl.col("time")),
    )
    shows_play = pl.col("home_half_time_goals").is_not_null() | (
        pl.col("home_shots") + pl.col("away_shots") > 0
    )
    sightings = sightings.with_columns(is_awarded=is_awarded(shows_play.fill_null(False)))
    return conform(sightings.with_row_index("sighting_id"), SIGHTINGS)


def is_awarded(shows_play: pl.Expr) -> pl.Expr:
    """A forfeit's score with no sign of play, where the division's other results have some."""
    goals = pl.col("home_goals", "away_goals")
    is_forfeit = (pl.min_horizontal(goals) == 0) & pl.max_horizontal(goals).is_in(FORFEIT_GOALS)
    usually = shows_play.filter(pl.col("status") == "played").mean().over("competition", "season")
    return is_forfeit & ~shows_play & (usually > 0.5)


def _doubted_scores(sheet: Sheet, sightings: pl.DataFrame) -> list[str]:
    lead = pl.col("home_goals") - pl.col("away_goals")
    result = lead.sign().replace_strict({1: "H", 0: "D", -1: "A"}, return_dtype=pl.String)
    score, given = pl.format("{}-{}", "home_goals", "away_goals"), pl.col("given")
    note = (
        pl.when(score != score.last().over("source_id"))
        .then(pl.format("line {}: a later line gives this match another score, which stands", LINE))
        .when(given.is_in(["H", "D", "A"]) & (given != result))
        .then(pl.format("line {}: FTR '{}' does not fit {}. The score stands", LINE, given, score))
    )
    rows = sightings.with_columns(sheet.rows[LINE], given=sheet.text("FTR")).drop_nulls(
        "home_goals"
    )
    return rows.filter(~IMPOSSIBLE_SCORE).select(note.drop_nulls()).to_series().to_list()


def _books(sheet: Sheet) -> Iterator[Book]:
    """Find books by their columns, so that a firm that is new this season is read too."""
    columns = sheet.rows.columns
    for market, endings in ENDINGS.items():
        first = next(iter(endings))
        prefixes = [
            prefix
            for prefix in (name.removesuffix(first) for name in columns if name.endswith(first))
            if prefix and all(prefix + ending in columns for ending in endings)
        ]
        for prefix in prefixes:
            stem = prefix.removesuffix("c")
            is_closing = stem != prefix and (stem in BOOKMAKER_NAMES or stem in prefixes)
            yield Book(prefix, bookmaker_name(stem if is_closing else prefix), is_closing, market)


def _odds(sheet: Sheet) -> tuple[pl.DataFrame, list[str]]:
    books = list(_books(sheet))
    columns = pl.DataFrame(
        [
            (book.prefix + ending, index, *book[1:], selection, _line_column(sheet, book))
            for index, book in enumerate(books)
            for ending, selection in ENDINGS[book.market].items()
        ],
        schema=["column", "book", *Book._fields[1:], "selection", "line_column"],
        schema_overrides={"line_column": pl.String},
        orient="row",
    )
    if columns.is_empty():
        return ODDS.to_frame(), []
    columns = columns.cast({name: ODDS[name] for name in ("bookmaker", "market", "selection")})
    rows = sheet.rows.select(LINE).with_row_index("sighting_id")
    cells = (
        columns.join(rows, how="cross", maintain_order="left_right")
        .with_columns(price=pl.concat(map(sheet.rows.get_column, columns["column"])))
        .drop_nulls("price")
    )
    prices = Sheet(sheet.file, cells)
    odds = prices.lenient_numbers("price")
    # The publisher writes 0 for a price that it lacks.
    unreadable = ~(odds.is_between(1, MAX_ODDS) | (odds == 0)).fill_null(False)
    if unreadable.sum() > max(3, MAX_SHARE_UNREADABLE * len(cells)):
        cause = "is not decimal odds, like many others here. Use the file as it was downloaded."
        prices.refuse(unreadable, "price", cause)
    notes = [
        f"line {line}: {column.upper()} '{price}' is not decimal odds, so it was left out"
        for line, column, price in cells.filter(unreadable)[LINE, "column", "price"].iter_rows()
    ]
    priced = cells.with_columns(odds=odds).filter(~unreadable & (odds > 1))
    sizes, size_notes = _handicap_sizes(sheet, columns["line_column"])
    offers = _with_lines(priced, sizes)
    return conform(offers.with_columns(side=pl.lit("back")), ODDS), notes + size_notes


def _line_column(sheet: Sheet, book: Book) -> str | None:
    """Where a handicap's size is: early files give one for each firm."""
    if book.market != "handicap":
        return None
    names = ["ahch"] if book.is_closing else [f"{book.prefix}ah", "ahh", "bbahh"]
    return next(filter(sheet.has, names), names[0])


def _handicap_sizes(sheet: Sheet, columns: pl.Series) -> tuple[pl.DataFrame, list[str]]:
    sizes, notes = [], []
    for name in columns.drop_nulls().unique().sort():
        cells = zip(sheet.rows[LINE], sheet.text(name), sheet.lenient_numbers(name), strict=True)
        for sighting_id, (line, text, size) in enumerate(cells):
            if size is not None and size * 4 % 1 == 0 and abs(size) < MAX_HANDICAP:
                sizes.append((sighting_id, name, size))
            elif text:
                notes.append(
                    f"line {line}: {name.upper()} '{text}' is not a handicap, so it was left out"
                )
    schema = {"sighting_id": pl.UInt32, "line_column": pl.String, "size": pl.Float64}
    return pl.DataFrame(sizes, schema=schema, orient="row"), notes


def _with_lines(offers: pl.DataFrame, sizes: pl.DataFrame) -> pl.DataFrame:
    market, size = pl.col("market"), pl.col("size")
    handicap = pl.when(pl.col("selection") == "home").then(size).otherwise(-size)
    return (
        offers.join(sizes, on=["sighting_id", "line_column"], how="left")
        .filter((market != "handicap") | size.is_not_null())
        .with_columns(
            line=pl.when(market == "total")
            .then(2.5)
            .when(market == "handicap")
            .then(pl.when(size == 0).then(0.0).otherwise(handicap))
        )
    )
