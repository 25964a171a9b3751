"""The score matrix: Poisson goal counts, with two corrections.

Dixon and Coles's `rho` moves chance between the four lowest scores. `narrowing` is the share of
wins by two goals or more that finish closer, since Poisson counts give too many wide wins. It
changes neither the result nor which side of 2.5 the total falls.
"""

from dataclasses import dataclass
from operator import itemgetter
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from pipeline.core.arrays import Floats, Ints
from pipeline.core.errors import XgbetError

# The columns of a stored price that fix its score matrix, in the order that `from_rates` takes.
RATES = ("home_rate", "away_rate", "rho", "narrowing")
rates_of = itemgetter(*RATES)
GOALS = np.arange(32, dtype=np.float64)
# This many matches' scores fit in a processor's cache.
BATCH = 2000
# At this rate one score in a million falls off the matrix.
MAX_RATE = 12.0
# The Dixon-Coles factors move the same amount out of 0-0 and 1-1 and into 0-1 and 1-0.
LOW_SCORE_SHIFT = np.pad([[-1.0, 1.0], [1.0, -1.0]], (0, len(GOALS) - 2))


def _closer_scores() -> tuple[Ints, Ints]:
    """The score that each narrows to. A win by three or more hands a goal to the loser.

    That would level a win by two, so there the goal is not scored. Other scores stay as they are.
    """
    home, away = np.indices((len(GOALS), len(GOALS)))
    lead = home - away
    return home - (lead >= 2) + (lead <= -3), away - (lead <= -2) + (lead >= 3)


CLOSER = _closer_scores()


@dataclass(frozen=True)
class Scores:
    """Many fixtures' score matrices, kept as factors because whole ones would fill memory."""

    home: Floats
    away: Floats
    shift: Floats
    narrowing: Floats

    @classmethod
    def from_rates(
        cls,
        home_rate: ArrayLike,
        away_rate: ArrayLike,
        rho: ArrayLike = 0.0,
        narrowing: ArrayLike = 0.0,
    ) -> Self:
        home_rates = np.atleast_1d(np.asarray(home_rate, dtype=np.float64))
        away_rates = np.atleast_1d(np.asarray(away_rate, dtype=np.float64))
        home, away = _poisson(home_rates), _poisson(away_rates)
        shift = valid_rho(home_rates, away_rates, rho) * home[:, 1] * away[:, 1]
        shares = np.asarray(narrowing, dtype=np.float64).clip(0, 1)
        return cls(home, away, shift, np.broadcast_to(shares, shift.shape))

    def expect(self, by_score: Floats) -> Floats:
        """Each fixture's expectation of a value given for every [home goals, away goals]."""
        value = self._independent(by_score) + self.shift * float((LOW_SCORE_SHIFT * by_score).sum())
        if self.narrowing.any() and (change := by_score[CLOSER] - by_score).any():
            value += self.narrowing * self._independent(change)
        return value

    def likeliest(self) -> tuple[Ints, Ints]:
        """Each fixture's likeliest score."""
        best = np.zeros((2, len(self.shift)), dtype=np.int64)
        for start in range(0, len(self.shift), BATCH):
            rows = slice(start, start + BATCH)
            size = 3 + max(int(side[rows].argmax(axis=1).max()) for side in (self.home, self.away))
            chances = self.matrices(rows, min(size, len(GOALS)))
            cells = chances.reshape(-1, chances.shape[-1]).argmax(axis=0)
            best[:, rows] = np.divmod(cells, len(chances))
        return best[0], best[1]

    def matrix(self, fixture: int = 0) -> Floats:
        return self.matrices([fixture], len(GOALS))[:, :, 0].clip(min=0.0)

    def _independent(self, by_score: Floats) -> Floats:
        value = np.empty(len(self.shift))
        for start in range(0, len(value), BATCH):
            rows = slice(start, start + BATCH)
            value[rows] = np.einsum("ij,ij->j", by_score.T @ self.home[rows].T, self.away[rows].T)
        return value

    def matrices(self, rows: slice | list[int], size: int) -> Floats:
        """The chance of each [home goals, away goals, fixture], for counts below `size`."""
        chances: Floats = self.home[rows].T[:size, None] * self.away[rows].T[:size]
        if self.narrowing[rows].any():
            moved = self.narrowing[rows] * chances
            chances -= moved
            for score in np.ndindex(size, size):
                chances[CLOSER[0][score], CLOSER[1][score]] += moved[score]
        chances[:2, :2] += LOW_SCORE_SHIFT[:2, :2, None] * self.shift[rows]
        return chances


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
    terms = np.empty((len(GOALS), len(rates)))
    terms[0] = 1
    for goals in range(1, len(GOALS)):
        np.multiply(terms[goals - 1], rates / goals, out=terms[goals])
    terms /= terms.sum(axis=0)
    return terms.T
