"""The verdict on each strategy's whole reporting record."""

from collections.abc import Mapping
from typing import Any

from pipeline.views.rows import Database, Row

# Money that was really staked comes first, and then the order of the settings.
RECORDS = """
    select r.* from strategy_records as r, settings
    order by r.book != 'real', list_position(settings.strategies, strategy), strategy, r.book
"""
BOOKS = {"real": "Real bets", "paper": "Paper", "replay": "Replay", "backtest": "Back-test"}


def whole_records(db: Database, book: str | None = None, strategy: str | None = None) -> list[Row]:
    return [
        row
        for row in db.rows(RECORDS)
        if book in (None, row["book"]) and strategy in (None, row["strategy"])
    ]


def verdict_on(db: Database, strategy: str) -> str:
    """Its back-test's verdict, or that it has none."""
    for record in whole_records(db, "backtest", strategy):
        return str(record["verdict"])
    # Imported late, since polars would double the time that a command takes.
    from pipeline.betting.verdict import untested

    return untested(strategy)


def period(record: Mapping[str, Any]) -> str:
    return " to ".join(dict.fromkeys((record["first_season"], record["last_season"])))


def heading(record: Mapping[str, Any]) -> str:
    return f"{record['strategy']} ({BOOKS[record['book']].lower()}, {period(record)})"
