"""Bets on one match are staked together, since a win and a handicap on one side are nearly one bet.

This needs no polars, so that `xgbet check` starts quickly.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.markets.scores import Scores
from pipeline.markets.selections import EVERY_SCORE, Selection

# It has a `market`, `selection`, `line`, `side` and `odds`.
Bet = Mapping[str, Any]
# A bet with less than this part of its stake left is too like the others to be worth placing.
SMALLEST_PART = 0.25


def shares_together(new: Sequence[Bet], placed: Sequence[Bet]) -> list[float]:
    """Each new bet's `wanted_share`, less the part of it that the match's other bets cover.

    The best bet goes first, and is then treated like those `placed`, which have a `bank_share`.
    New bets also have an `edge`, `net_odds`, `model_home_rate` and `model_away_rate`.
    """
    rates = new[0]["model_home_rate"], new[0]["model_away_rate"]
    chances = Scores.from_rates(*rates).matrix().ravel()
    held = [bet["bank_share"] * _profits(bet) for bet in placed]
    shares = [0.0] * len(new)
    for index in sorted(range(len(new)), key=lambda index: _rank(new[index])):
        profits, wanted = _profits(new[index]), new[index]["wanted_share"]
        swings = profits - chances @ profits
        # A bet's regression on this one says how much of this one it amounts to. A bet that
        # hedges this one is no reason to stake more.
        variance = np.maximum(chances @ swings**2, np.finfo(float).tiny)
        covered = sum(max(chances @ (swings * other), 0) for other in held) / variance
        if wanted - covered >= SMALLEST_PART * wanted:
            shares[index] = float(wanted - covered)
            held.append(shares[index] * profits)
    return shares


def _rank(bet: Bet) -> tuple[float, str]:
    """The most edge for its risk comes first."""
    return -round(bet["edge"] / (bet["net_odds"] - 1) ** 0.5, 12), bet["market"]


def _profits(bet: Bet) -> Floats:
    """At each score, the profit on a unit risked."""
    won, lost = _outcomes(Selection(bet["market"], bet["selection"], bet["line"]))
    backed: Floats = won * (bet["odds"] - 1) - lost
    return -backed / float(bet["odds"] - 1) if bet["side"] == "lay" else backed


@cache
def _outcomes(selection: Selection) -> tuple[Floats, Floats]:
    won, lost = selection.shares(*EVERY_SCORE)
    return won.ravel(), lost.ravel()
