"""The tables at the end of the graph, which sum it up for people to read."""

from collections.abc import Callable

import polars as pl

from pipeline.betting.placing import ONE_BET, with_decisions
from pipeline.betting.records import records
from pipeline.betting.rounds import funds
from pipeline.defs.build import CHANGED, Build, asset, sql_asset
from pipeline.ingest.downloads.logbook import Logbook
from pipeline.storage.build import Rows
from pipeline.storage.fingerprints import fingerprint
from pipeline.storage.queries import query_file

PRICES = ("fixture_prices", "pairing_prices")
# A round can hold matches of two seasons, so the season before is needed too.
RECENT_SIDES = """
    from rated_sides where season[:4]::integer >= (select min(season[:4]::integer) - 1 from changed)
"""
ATTEMPTS = {"source": pl.String, "checked_at": pl.Datetime, "error": pl.String}

JUDGED_GAMES = """
    select g.* from strategy_games as g, settings where is_played
    qualify season >= first_reporting_season or max(season) over () < first_reporting_season
"""
JUDGED_BETS = """
    from main.ledger where book = 'backtest' and season in (select season from played_games)
"""


def problems(build: Build) -> None:
    attempts = Logbook(build.home).attempts().items()
    rows = [(source, last.at, "; ".join(last.errors[:3]) or None) for source, last in attempts]
    build.db.stash("download_attempts", pl.DataFrame(rows, ATTEMPTS, orient="row"))
    for table in ("problems", "source_freshness"):
        build.db.write(table, query_file(table).sql)


def model_scores(build: Build) -> None:
    build.db.stash("judged_prices")
    build.db.write("model_scores", query_file("model_scores").sql)
    build.db.write("calibration_bands", "from model_calibration")


def team_ratings(build: Build) -> None:
    db = build.db
    with build.changed_seasons("team_ratings/seasons", "matches", PRICES):
        ratings = f"from ({query_file('team_ratings').sql}) where {CHANGED}"
        db.stash("rated_sides", RECENT_SIDES)
        db.replace("team_ratings", ratings, CHANGED)


def selections(build: Build) -> None:
    db, settings = build.db, build.settings
    book = db.query("from ledger where book = $book", book=build.facts["book"])
    planned = with_decisions(db.table("open_selections"), book, settings.strategies, settings.bank)
    banks = {
        name: funds(strategy, settings.bank, float(book.filter(strategy=name)["profit"].sum()))
        for name, strategy in settings.strategies.items()
    }
    bank = pl.col("strategy").replace_strict(banks, return_dtype=pl.Float64)
    db.stash("planned_stakes", planned.select(*ONE_BET, "stake", "refusal", paper_bank=bank))
    db.write("selections", query_file("selections").sql)


def _by_book(build: Build, table: str, inputs: object, rows: Callable[[str], Rows]) -> None:
    """Apply the rule by book, so that a new bet leaves the back-test's record alone."""
    digests = build.fingerprints.digests("ledger", by="book")
    wanted = {book: fingerprint(inputs, digest) for book, digest in digests.items()}
    with build.fingerprints.changed(f"{table}/books", wanted) as books:
        build.db.stash_changed("book", books)
        is_changed = "book in (from changed)"
        build.db.replace(table, rows(f"from main.ledger where {is_changed}"), is_changed)


def ledger_splits(build: Build) -> None:
    inputs = build.settings.bank, build.fingerprints.digests("played_games")
    sql = query_file("ledger_splits").sql
    _by_book(build, "ledger_splits", inputs, lambda bets: build.db.expanded(sql, ledger=bets))
    # The back-test again, without the seasons that were tuned on, as its verdict has it.
    backtest = build.fingerprints.digests("ledger", by="book").get("backtest")
    with build.fingerprints.changed("judged_splits", {"all": fingerprint(inputs, backtest)}) as new:
        if new:
            judged = build.db.expanded(sql, ledger=JUDGED_BETS, played_games=JUDGED_GAMES)
            build.db.write("judged_splits", judged)


@asset(
    "summaries",
    queries=["from judged_bets"],
    key=["book", "strategy"],
    uses=["strategies", "strategies_compared"],
)
def strategy_records(build: Build) -> None:
    """Each book and strategy's return, drawdown and closing-line value, and the verdict on them."""
    db, strategies = build.db, len(build.settings.strategies)
    compared = build.facts["strategies_compared"]
    _by_book(
        build,
        "strategy_records",
        (strategies, compared, build.fingerprints.digests("played_games")),
        lambda bets: records(
            db.query(db.expanded("from judged_bets", ledger=bets)), strategies, compared
        ),
    )


ASSETS = [
    sql_asset("model_scores", model_scores, also=["calibration_bands"], is_traceable=True),
    sql_asset("team_ratings", team_ratings),
    sql_asset("selections", selections, uses=["betting_settings"]),
    sql_asset(
        "ledger_splits",
        ledger_splits,
        queries=["from judged_bets"],
        also=["judged_splits"],
        is_traceable=True,
    ),
    strategy_records,
    sql_asset(
        "problems",
        problems,
        queries=[query_file("source_freshness").sql],
        also=["source_freshness"],
        uses=["run_id"],
        is_traceable=True,
    ),
]
