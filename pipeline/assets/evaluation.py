"""The verdict on each strategy."""

from pipeline.assets.step import Build, Table, step
from pipeline.betting.records import records
from pipeline.storage.queries import JUDGED_BETS

# A season counts once it is under way, so that July does not leave only two.
RECENT_BETS = """
    from ledger
    where book = 'backtest' and season in (
        select season from matches semi join bettable_matches using (match_id)
        where status = 'played'
        group by season
        qualify count(*) >= max(count(*)) over () / 10
        order by season desc limit 3
    )
"""


@step(
    Table(
        "recent_records",
        "Each strategy's back-test over the last three seasons, at the user's bookmakers.",
        ("strategy",),
    ),
    group="evaluation",
    reads=("ledger", "judged_matches", "bettable_matches", "matches", "settings"),
    key=("book", "strategy"),
)
def strategy_records(build: Build) -> None:
    """Each book and strategy's return, drawdown and closing-line value, and whether it is luck."""
    db, strategies = build.db, len(build.settings.strategies)
    db.write("strategy_records", records(db.query(JUDGED_BETS), strategies))
    db.write("recent_records", records(db.query(RECENT_BETS), strategies))


STEPS = [strategy_records]
