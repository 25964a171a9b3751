"""The score matrix: Poisson goal counts with the Dixon-Coles low-score correction."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pipeline.core.arrays import Floats, Ints
from pipeline.core.errors import XgbetError

GOALS = np.arange(32, dtype=np.float64)
# At this rate one score in a million falls off the matrix.
MAX_RATE = 12.0
# The Dixon-Coles factors move the same amount out of 0-0 and 1-1 and into 0-1 and 1-0.
LOW_SCORE_SHIFT = np.pad([[-1.0, 1.0], [1.0, -1.0]], (0, len(GOALS) - 2))


@dataclass(frozen=True)
class Scores:
    """Many fixtures' score matrices, kept as factors because whole ones would fill memory."""

    home: Floats
    away: Floats
    shift: Floats

    @classmethod
    def from_rates(cls, home_rate: ArrayLike, away_rate: ArrayLike, rho: ArrayLike = 0.0) -> Self:
        home_rates = np.atleast_1d(np.asarray(home_rate, dtype=np.float64))
        away_rates = np.atleast_1d(np.asarray(away_rate, dtype=np.float64))
        home, away = _poisson(home_rates), _poisson(away_rates)
        return cls(home, away, valid_rho(home_rates, away_rates, rho) * home[:, 1] * away[:, 1])

    def expect(self, by_score: Floats) -> Floats:
        """Each fixture's expectation of a value given for every [home goals, away goals]."""
        independent: Floats = np.einsum("ij,ij->i", self.home @ by_score, self.away)
        return independent + self.shift * float((LOW_SCORE_SHIFT * by_score).sum())

    def likeliest(self) -> tuple[Ints, Ints]:
        """Each fixture's likeliest score. Each count is 0, 1, 2 or that side's likeliest."""
        home, away = (
            np.column_stack([np.tile([0, 1, 2], (len(side), 1)), side.argmax(axis=1)])
            for side in (self.home, self.away)
        )
        home, away = home.repeat(4, axis=1), np.tile(away, 4)
        rows = np.arange(len(home))
        chances = self.home[rows[:, None], home] * self.away[rows[:, None], away]
        best = (chances + self.shift[:, None] * LOW_SCORE_SHIFT[home, away]).argmax(axis=1)
        return home[rows, best], away[rows, best]

    def matrix(self, fixture: int = 0) -> Floats:
        independent = np.outer(self.home[fixture], self.away[fixture])
        corrected: Floats = independent + self.shift[fixture] * LOW_SCORE_SHIFT
        return corrected.clip(min=0.0)


def require_rates(*rates: float) -> None:
    """For rates that a user gives."""
    if not all(0 < rate <= MAX_RATE for rate in rates):
        raise XgbetError(f"Goal rates are above 0 and at most {MAX_RATE:g}.")


def valid_rho(home_rate: Floats, away_rate: Floats, rho: ArrayLike) -> Floats:
    """Rho, held where no score's probability is negative."""
    lowest = -1 / np.maximum(np.maximum(home_rate, away_rate), 1e-12)
    highest = 1 / np.maximum(home_rate * away_rate, 1.0)
    return np.clip(np.asarray(rho, dtype=np.float64), lowest, highest)


def _poisson(rates: Floats) -> Floats:
    terms = np.ones((len(GOALS), len(rates)))
    for goals in range(1, len(GOALS)):
        terms[goals] = terms[goals - 1] * rates / goals
    terms /= terms.sum(axis=0)
    return terms.T
