"""The goal rates that a market's fair probabilities imply."""

from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.markets.scores import GOALS, MAX_RATE, Scores
from pipeline.markets.selections import Selection

MIN_RATE = 0.02
MAX_SUPREMACY = 5.0
MAX_RHO = 0.3
NEWTON_STEPS = 4
# This many matches' scores fit in a processor's cache.
BATCH = 2000
GOAL_DIFFERENCE = GOALS[:, None] - GOALS


class Shape(NamedTuple):
    """A score matrix as log(home rate / away rate), log(sum of the rates) and rho."""

    supremacy: Floats
    log_total: Floats
    rho: Floats

    def rates(self) -> dict[str, Floats]:
        home, away = _rates(self.supremacy, np.exp(self.log_total))
        return {"home_rate": home, "away_rate": away, "rho": self.rho.clip(-MAX_RHO, MAX_RHO)}


def implied_shape(chances: Floats, log_totals: Floats) -> Shape:
    """The score matrix with this total that gives these home, draw and away chances, or NaN.

    Rho adds as much to the home win as to the away win, so their difference fixes the supremacy
    alone, and the draw then fixes rho.
    """
    priced = (chances > 0).all(axis=1)
    shape = np.full((2, len(chances)), np.nan)
    # Whole batches from the start, so that a later match changes no last digit of an earlier one.
    for rows in np.split(np.flatnonzero(priced), range(BATCH, priced.sum(), BATCH)):
        shape[:, rows] = _supremacy_and_rho(chances[rows], np.exp(log_totals[rows]))
    return Shape(shape[0], log_totals, shape[1])


def _supremacy_and_rho(chances: Floats, total: Floats) -> tuple[Floats, Floats]:
    home, draw, away = chances.T
    supremacy = np.log(home / away) / (0.95 * np.sqrt(total))
    for _ in range(NEWTON_STEPS):
        home_rate, away_rate = _rates(supremacy, total)
        scores = Scores.from_rates(home_rate, away_rate)
        miss = home - away - scores.expect(np.sign(GOAL_DIFFERENCE))
        slope_per_goal = scores.expect((1 - np.abs(GOAL_DIFFERENCE) / 2).clip(min=0))
        supremacy += (miss / (slope_per_goal * 2 * home_rate * away_rate / total)).clip(-1, 1)
    one_all = scores.home[:, 1] * scores.away[:, 1]
    rho = (scores.expect(1.0 * (GOAL_DIFFERENCE == 0)) - draw) / (2 * one_all)
    return supremacy.clip(-MAX_SUPREMACY, MAX_SUPREMACY), rho.clip(-MAX_RHO, MAX_RHO)


def log_total(over: Floats) -> Floats:
    """From the chance of over 2.5 goals, which neither supremacy nor rho moves. NaN without it."""
    totals = np.geomspace(1.0, 7.0, 2000)
    return np.interp(over, over_chance(totals), np.log(totals))


def over_chance(total: Floats) -> Floats:
    return 1 - np.exp(-total) * (1 + total + total**2 / 2)


def handicap_supremacy(lines: Floats, covers: Floats, shape: Shape) -> Floats:
    """The supremacy that the Asian handicap implies, found from the match odds' own."""
    priced = np.isfinite(lines + covers + shape.supremacy)
    supremacy = np.full(len(lines), np.nan)
    for line in np.unique(lines[priced]):
        at = priced & (lines == line)
        start, total, rho = shape.supremacy[at], np.exp(shape.log_total[at]), shape.rho[at]
        here, further = (
            Selection("handicap", "home", line).probability(Scores.from_rates(*rates, rho))
            for rates in (_rates(start, total), _rates(start + 0.01, total))
        )
        supremacy[at] = start + 0.01 * (covers[at] - here) / np.maximum(further - here, 1e-9)
    return supremacy


def _rates(supremacy: Floats, total: Floats) -> tuple[Floats, Floats]:
    home = total / (1 + np.exp(-supremacy.clip(-MAX_SUPREMACY, MAX_SUPREMACY)))
    return home.clip(MIN_RATE, MAX_RATE), (total - home).clip(MIN_RATE, MAX_RATE)
