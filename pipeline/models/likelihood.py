"""The Dixon-Coles likelihood and its maximum. Without rho it is Maher's.

The parameters are one vector: every club's log attack, every club's log defence, the log home
advantage, and rho. A side's rate is its attack times the opponent's defence.
"""

from dataclasses import dataclass
from math import lgamma, log

import numpy as np

from pipeline.core.arrays import Floats, Ints
from pipeline.models import typical

MAX_RHO = 0.3
# Under this, a low-score factor's log is continued as a straight line. Otherwise one freak
# result, however faded, would be a wall across the search.
MIN_FACTOR = 0.2
TOLERANCE = 1e-6
MAX_STEPS = 200
# Too weak to move a fit. It places divisions that no match links, TIER_STEP apart.
RIDGE = 1e-4
# A match that has decayed below this weight is only part of a match to the prior.
FADED_WEIGHT = 0.1
# In log goals, for attack and defence alike: one tier down, and a newcomer in its division.
TIER_STEP = 0.2
NEWCOMER_STEP = 0.1
WEAKER: Floats = np.array([[-1.0], [1.0]])


@dataclass(frozen=True)
class Sample:
    """Matches as arrays. Clubs are numbered from zero, and pairs are [home, away] by match."""

    clubs: Ints
    # Goals, or xG.
    scored: Floats
    # 0 to 3 for 0-0, 0-1, 1-0 and 1-1, and more for any other score.
    low_score: Ints
    weights: Floats


def typical_strengths(tiers: Ints) -> Floats:
    """Log [attack, defence] for an ordinary club of each tier."""
    strengths: Floats = log(typical.AWAY_GOALS) / 2 + WEAKER * TIER_STEP * (tiers - 1)
    return strengths


class Prior:
    """A Gaussian pull on whatever rests on too few matches. With enough, it lets go."""

    def __init__(self, sample: Sample, tiers: Ints, min_matches: int) -> None:
        size, clubs = len(tiers), sample.clubs.ravel()
        # A club that has hardly scored, or hardly conceded, is as little known as a new one.
        counted = np.minimum(sample.weights / FADED_WEIGHT, 1)
        counts = (np.ones((2, 1)), sample.scored, sample.scored[::-1])
        evidence = np.min([np.bincount(clubs, (x * counted).ravel(), size) for x in counts], axis=0)
        pull = np.maximum(min_matches - evidence, 0.0)
        scarcity = max(min_matches - counted.sum() / 10, 0) + RIDGE

        # Each club is pulled to just under the mean of its division, which is itself fitted.
        members = np.bincount(tiers)[tiers]
        mean_pull = np.bincount(tiers, pull)[tiers] / members
        same_division = tiers[:, None] == tiers
        self.clubs = same_division * (((mean_pull - pull)[:, None] - pull) / members)
        self.clubs.flat[:: size + 1] += pull + scarcity
        self.common = 10 * scarcity

        strengths = typical_strengths(tiers)
        advantage = log(typical.HOME_GOALS / typical.AWAY_GOALS)
        self.centre: Floats = np.append(strengths, [advantage, 0.0])
        self._offset = WEAKER * NEWCOMER_STEP * (pull - mean_pull)

    def at(self, parameters: Floats) -> tuple[float, Floats]:
        """The log density, up to a constant, and its gradient."""
        distance = parameters - self.centre
        strengths, common = distance[:-2].reshape(2, -1), distance[-2:]
        gradient = np.append(self._offset - strengths @ self.clubs, -self.common * common)
        return (gradient @ distance + np.vdot(self._offset, strengths)) / 2, gradient


class Likelihood:
    """The Poisson part needs only totals by pair of clubs, so a step costs little."""

    def __init__(self, sample: Sample, size: int, with_rho: bool) -> None:
        self.sample, self.size = sample, size
        home, away = sample.clubs
        self.meetings = np.bincount(home * size + away, sample.weights, size**2).reshape(size, -1)
        scored = sample.scored * sample.weights
        self.totals = np.concatenate(
            [
                np.bincount(sample.clubs.ravel(), scored.ravel(), size),
                np.bincount(sample.clubs[::-1].ravel(), scored.ravel(), size),
                [scored[0].sum(), 0.0],
            ]
        )
        low = np.flatnonzero(sample.low_score < 4) if with_rho else np.arange(0)
        self.low_weights = sample.weights[low]
        # A low score's factor is 1 + sign x rho x the rate of each side that did not score.
        score = sample.low_score[low]
        self.home_blank = (score < 2) * 1.0
        self.sign = np.array([-1.0, 1.0, 1.0, -1.0])[score]
        # Which parameters make up those rates. The spare slot stands for a side that scored.
        spare = 2 * size + 1
        self.terms = np.concatenate(
            [
                np.where(score < 2, [home[low], size + away[low]], spare),
                np.where(score & 1, spare, [away[low], size + home[low]]),
            ]
        )

    def at(self, parameters: Floats) -> tuple[float, Floats, float]:
        """The log-likelihood less its constant, its gradient, and its curvature in rho."""
        attack, defence = np.exp(parameters[:-2]).reshape(2, -1)
        advantage, rho = np.exp(parameters[-2]), parameters[-1]
        at_home = advantage * attack * (self.meetings @ defence)
        scores = at_home + attack * (defence @ self.meetings)
        concedes = defence * (advantage * (attack @ self.meetings) + self.meetings @ attack)
        value = self.totals @ parameters - scores.sum()
        gradient = self.totals - np.concatenate([scores, concedes, [at_home.sum(), 0.0]])
        if not len(self.sign):
            return value, gradient, 0.0

        logs = np.append(parameters[:-1], 0.0).take(self.terms).sum(axis=0)
        slope = self.sign * np.exp(logs + parameters[-2] * self.home_blank)
        exact = 1 + rho * slope
        factor = np.maximum(exact, MIN_FACTOR)
        value += self.low_weights @ (np.log(factor) + exact / factor - 1)
        by_rho = slope / factor
        weighted = self.low_weights * by_rho
        by_term = np.bincount(self.terms.ravel(), np.concatenate([weighted] * 4), len(parameters))
        gradient[:-2] += rho * by_term[:-2]
        gradient[-2:] += rho * (weighted @ self.home_blank), weighted.sum()
        return value, gradient, weighted @ by_rho

    def value(self, parameters: Floats) -> float:
        """The weighted log-likelihood in full."""
        counts, where = np.unique(self.sample.scored, return_inverse=True)
        log_factorials = np.array([lgamma(count + 1) for count in counts])[where]
        return float(self.at(parameters)[0] - (log_factorials @ self.sample.weights).sum())

    def curvature(self, parameters: Floats, prior: Prior) -> Floats:
        """Minus the Hessian, rho aside. The low-score factors add too little to be worth adding."""
        size = self.size
        attack, defence = np.exp(parameters[:-2]).reshape(2, -1)
        neutral = np.outer(attack, defence)
        at_home = np.exp(parameters[-2]) * self.meetings * neutral
        expected = at_home + self.meetings.T * neutral
        matrix = np.empty((2 * size + 1, 2 * size + 1))
        matrix[:size, :size] = matrix[size:-1, size:-1] = prior.clubs
        matrix[:size, size:-1], matrix[size:-1, :size] = expected, expected.T
        matrix[-1, :-1] = matrix[:-1, -1] = np.append(at_home.sum(axis=1), at_home.sum(axis=0))
        matrix[-1, -1] = matrix[-1, :size].sum() + prior.common
        matrix.flat[: -1 : 2 * size + 2] += np.append(expected.sum(axis=1), expected.sum(axis=0))
        return matrix


def maximise(likelihood: Likelihood, prior: Prior, start: Floats) -> Floats:
    """Newton's method, keeping one Cholesky factor for as long as the steps shrink quickly."""
    # Imported late: commands that only read settings load this module too.
    from scipy.linalg.lapack import dpotrf, dpotrs

    def posterior(parameters: Floats) -> tuple[float, Floats, float]:
        value, gradient, rho_curvature = likelihood.at(parameters)
        density, pull = prior.at(parameters)
        return value + density, gradient + pull, rho_curvature + prior.common

    # A fit to very few matches can be too wild to start from.
    here = start if np.abs(start - prior.centre).max() < 3 else prior.centre
    value, gradient, rho_curvature = posterior(here)
    factor, last_length = None, np.inf
    for _ in range(MAX_STEPS):
        if factor is None:
            # The matrix is symmetric, and LAPACK copies none that is in column order.
            curvature = likelihood.curvature(here, prior).T
            factor, _ = dpotrf(curvature, lower=1, clean=0, overwrite_a=1)
        rho = min(max(here[-1] + gradient[-1] / rho_curvature, -MAX_RHO), MAX_RHO)
        step: Floats = np.append(dpotrs(factor, gradient[:-1], lower=1)[0], rho - here[-1])
        length = np.abs(step).max()
        if length < TOLERANCE:
            return here + step
        if length > min(last_length / 4, 0.5):
            factor = None
        step /= max(length, 1.0)
        # The allowance is for rounding, which near the top is larger than the gain.
        while (trial := posterior(here + step))[0] < value - 1e-12 * (1 + abs(value)):
            step /= 2
        here, last_length = here + step, length
        value, gradient, rho_curvature = trial
    return here
