"""The journal's bets, and the ledger of every book."""

import polars as pl

from pipeline.assets.step import Build, Table, step
from pipeline.betting.ledger import ledger_rows
from pipeline.core import clock
from pipeline.core.errors import XgbetError
from pipeline.journal import bookkeeping
from pipeline.journal.store import Journal, back_up

PLANS = dict.fromkeys(("match_id", "strategy", "market"), pl.String()) | {"stake": pl.Float64()}
EVERY_BET = "from backtest_bets union all by name from journal_bets"


@step(
    Table(
        "planned_stakes",
        "What each new selection is staked, from the journal's own bank and under its round's cap.",
    ),
    Table("journal_runs", "When each run that could record bets took place."),
    group="bets",
    reads=("upcoming_bets", "matches", "abandonments", "club_names", "settings"),
    key=("bet_id",),
)
def journal_bets(build: Build) -> None:
    """The journal's bets, after this run has settled old ones and recorded new ones."""
    db, as_of = build.db, build.as_of
    if db.settings()["as_of"] != as_of:
        raise XgbetError(
            "The tables upstream were built as of another time. Build them again first."
        )
    # Read afresh, because a match may have kicked off while the build ran.
    now = as_of or clock.now()
    book = "replay" if as_of else "paper"
    with Journal.open(build.home) as journal:
        entries = bookkeeping.settle_entries(journal, db, now, as_of)
        planned = bookkeeping.plan_bets(
            db.rows("from upcoming_bets"), entries, book, build.settings, now
        )
        if build.records_bets:
            entries += bookkeeping.record_bets(journal, planned, book, build.settings, now)
        runs = journal.runs()
    if build.records_bets:
        back_up(build.home, clock.now(), build.settings.journal.backups)
    db.write("planned_stakes", pl.DataFrame(planned, schema=PLANS))
    db.write("journal_bets", bookkeeping.entry_frame(entries).filter(pl.col("placed_at") <= now))
    db.write(
        "journal_runs",
        pl.DataFrame(runs, schema={"book": pl.String, "ran_at": pl.Datetime}, orient="row"),
    )


@step(
    group="bets",
    reads=("backtest_bets", "journal_bets", "market_prices", "settings"),
    key=("bet_id",),
)
def ledger(build: Build) -> None:
    """Every bet of every book, settled on the 90-minute score. Books are never added together."""
    db = build.db
    db.write(
        "ledger", ledger_rows(db.query(EVERY_BET), db.table("market_prices"), build.settings.bank)
    )


STEPS = [journal_bets, ledger]
