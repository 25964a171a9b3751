"""Each book and strategy's record. Books are never added together."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import polars as pl

from pipeline.betting.luck import no_edge_variance
from pipeline.betting.settlement import IS_SETTLED
from pipeline.markets.wording import describe
from pipeline.report.formats import BOOKS, league, words
from pipeline.report.page import Page, grouped, link
from pipeline.storage.queries import JUDGED_BETS, model_sql, narrowed
from pipeline.storage.warehouse import Database, Row

LATEST_BETS = 50
SPLITS = {
    "season": "Season",
    "month": "Month",
    "league": "League",
    "market": "Market",
    "selection": "Selection",
    "probability": "Model's chance",
    "odds": "Odds",
    "tier": "Margin",
}
JUDGED_GAMES = "from strategy_games semi join judged_matches using (match_id)"


def pages(db: Database) -> Iterator[Page]:
    settings = db.settings()
    ledgers = db.query(JUDGED_BETS).partition_by("book", "strategy", as_dict=True)
    if not ledgers:
        yield Page(link("record"), "Record", "no_record.html", {})
    places = {name: place for place, name in enumerate(settings["strategies"])}
    keys = sorted(
        ledgers, key=lambda key: (list(BOOKS).index(key[0]), places.get(key[1], len(places)), key)
    )
    records = {(row["book"], row["strategy"]): row for row in db.rows("from strategy_records")}
    clv = grouped(db.rows("from clv_by_season where season != 'all'"), "book", "strategy")
    splits = grouped(_splits(db), "book", "strategy")
    # A book with nothing settled yet makes a poor first page.
    first = min(keys, key=lambda key: key not in records, default=None)
    for key in keys:
        bets = ledgers[key]
        context = {
            "book": key[0],
            "strategy": key[1],
            "keys": keys,
            "record": records.get(key),
            "days": _days(bets, settings["bank"]) if key in records else [],
            "clv": sorted(clv[key], key=lambda row: row["season"]),
            "split_names": SPLITS,
            "splits": grouped(splits[key], "split"),
            "open_bets": bets.filter(status="open").height,
            "latest": _latest(bets),
        }
        title = f"{BOOKS[key[0]]}: {key[1]}"
        yield Page(link("record", *key), title, "record.html", context)
        if key == first:
            yield Page(link("record"), title, "record.html", context)


def _splits(db: Database) -> list[Row]:
    """The back-test is split again without the seasons that were tuned on, as its verdict is."""
    judged = narrowed(model_sql("ledger_splits"), ledger=JUDGED_BETS, strategy_games=JUDGED_GAMES)
    rows = db.rows(
        f"from ({judged}) where book = 'backtest' "
        "union all from ledger_splits where book != 'backtest' order by position"
    )
    for row in rows:
        if row["split"] == "month":
            row["name"] = f"{datetime.strptime(row['bucket'], '%Y-%m'):%b %Y}"
        else:
            row["name"] = (league if row["split"] == "league" else words)(row["bucket"])
    return rows


def _days(bets: pl.DataFrame, bank: float) -> list[Row]:
    """The bank, luck's 95% band around the starting bank, and CLV so far, after each day."""
    liability, clv = pl.col("liability"), pl.col("clv")
    matches = (
        bets.filter(IS_SETTLED)
        .group_by("match_id")
        .agg(
            day=pl.col("match_date").max(),
            profit=pl.col("profit").sum(),
            value=(liability * clv).sum(),
            valued=liability.filter(clv.is_not_null()).sum(),
        )
        .join(no_edge_variance(bets), on="match_id", how="left", nulls_equal=True)
    )
    days = matches.group_by("day").agg(pl.exclude("match_id").sum()).sort("day")
    valued = pl.col("valued").cum_sum()
    # The first few bets' CLV swings so far that it would flatten the rest of the line.
    is_steady = valued > pl.col("valued").sum() / 100
    opening = {"day": days["day"][0] - timedelta(days=1), "bank": bank, "luck": 0, "clv": None}
    running = days.select(
        "day",
        bank=bank + pl.col("profit").cum_sum(),
        luck=1.96 * pl.col("variance").cum_sum().sqrt(),
        clv=pl.when(is_steady).then(pl.col("value").cum_sum() / valued),
    )
    return [opening, *running.to_dicts()]


def _latest(bets: pl.DataFrame) -> list[Row]:
    newest = bets.sort("match_date", "placed_at", "bet_id", descending=True)
    rows = newest.head(LATEST_BETS).to_dicts()
    for row in rows:
        score = "v" if row["home_goals"] is None else f"{row['home_goals']}-{row['away_goals']}"
        row.update(match=f"{row['home_team']} {score} {row['away_team']}", bet=describe(row))
        if row["note"]:
            row["status"] += f" ({row['note']})"
    return rows
