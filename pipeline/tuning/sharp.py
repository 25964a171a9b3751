"""Chooses the `sharp` strategy by closing-line value."""

from itertools import product
from math import ceil

import numpy as np
import polars as pl

from pipeline.betting.closing import with_closing_value
from pipeline.betting.selection import select_bets
from pipeline.betting.staking import stake, with_wanted_share
from pipeline.betting.strategy import Strategy

# The aim: this stake-weighted value, with a bet on this share of matches.
AIM_CLV, AIM_BET_SHARE = 0.03, 0.16
# Value at the best price has been shrinking, so candidates are judged at odds cut by this much.
PRICE_CUT = 0.02
MIN_EDGES = (0.01, 0.015, 0.02, 0.025, 0.03, 0.035, 0.04)
MIN_MARGINS = (0.0, 0.005, 0.01)
MAX_ODDS = (5.0, 8.0, 12.0)
# Closing-line value rewards feed errors and ignores risk, so it cannot choose these two.
PLAUSIBLE_PRICES = 0.999
ROUND_CAP = 0.1


def choose_sharp(prices: pl.DataFrame, offers: pl.DataFrame, matches: pl.DataFrame) -> Strategy:
    """The candidate with the most room to spare on the nearer of the two aims.

    `prices` are the blend's, `offers` the best prices, and `matches` have a closing price.
    """
    prices = prices.join(matches["match_id", "match_date"], on="match_id")
    offers = offers.filter(pl.col("odds") <= max(MAX_ODDS)).join(prices, on="match_id", how="semi")
    above_average = (offers["odds"] / offers["average_odds"] - 1).drop_nulls().to_numpy()
    base = Strategy(
        model="blend",
        staking="kelly",
        max_above_average=max(ceil(100 * np.quantile(above_average, PLAUSIBLE_PRICES)), 1) / 100,
        full_stake_uncertainty=round(float(np.median(prices["uncertainty"].to_numpy())), 3),
        round_cap=ROUND_CAP,
    )
    cut = offers.with_columns(pl.col("odds", "average_odds") * (1 - PRICE_CUT))

    def room(strategy: Strategy) -> float:
        bets = stake(with_wanted_share(select_bets(prices, cut, strategy), strategy), strategy, 1)
        if bets.is_empty():
            return -np.inf
        values, stakes = with_closing_value(bets, matches)["clv", "bank_share"].to_numpy().T
        clv = float(np.average(values, weights=stakes))
        return round(min(clv / AIM_CLV, len(bets) / len(prices) / AIM_BET_SHARE), 9)

    candidates = (
        base.model_copy(update={"min_edge": edge, "min_margin": margin, "max_odds": odds})
        for edge, margin, odds in product(MIN_EDGES, MIN_MARGINS, MAX_ODDS)
    )
    return max(candidates, key=room)
