"""A strategy's selections and stakes. The weekly run and the back-test both come this way."""

import polars as pl

from pipeline.betting.selection import select_bets
from pipeline.betting.staking import bank_shares, compounded_stakes, stakes
from pipeline.betting.strategy import Strategy


def value_bets(
    prices: pl.DataFrame,
    offers: pl.DataFrame,
    strategy: Strategy,
    tiers: pl.DataFrame,
    bank: float,
) -> pl.DataFrame:
    """`prices` has each match's `cutoff` and goals, which only a compounding bank looks at."""
    shares = bank_shares(select_bets(prices, offers, strategy), strategy, tiers)
    if not strategy.compounding:
        return stakes(shares, bank)
    # A bet still to be placed is staked from the real bank, never from the back-test's.
    is_played = pl.col("home_goals").is_not_null()
    return pl.concat(
        [compounded_stakes(shares.filter(is_played), bank), stakes(shares.filter(~is_played), bank)]
    )
