"""A Kalman filter over every club of a country, for one scale: strength or tempo.

A match measures base + its tier's base + the host's rating +/- the visitor's. For strength the
base is home advantage; for tempo it is the scoring level.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Self

import numpy as np

from pipeline.core.arrays import Floats, Ints
from pipeline.models.base import Keep
from pipeline.models.state_space.settings import Motion
from pipeline.models.state_space.timeline import TIERS, Roster, Timeline
from pipeline.models.typical import TOTAL_GOALS

# The state starts with the base, then for each tier its own base, its clubs' level and how far
# its newcomers fall short of that. The roster's ratings follow, and then its form.
BASE, TIER_BASE, LEVEL, NEWCOMER, CLUBS = 0, 1, 1 + TIERS, 1 + 2 * TIERS, 1 + 3 * TIERS
# The tuning seasons hold no shock like the empty grounds of 2020-21, so these are not tuned.
BASE_DRIFT, TIER_BASE_DRIFT = 0.04, 0.015
BASE_SD, TIER_BASE_SD = 0.1, 0.03
# A surprise of five standard deviations has its noise doubled.
OUTLIER_DISCOUNT = 0.04


class Scale(NamedTuple):
    """What is believed of a country before its first match."""

    name: str
    visitor_sign: int
    base: float
    club_sd: float
    tier_gap: float
    # Clubs that come from outside the data are much weaker in a top tier than in a low one.
    top_newcomer: float


STRENGTH = Scale(
    "strength", visitor_sign=-1, base=0.25, club_sd=0.35, tier_gap=0.4, top_newcomer=-0.3
)
TEMPO = Scale(
    "tempo", visitor_sign=1, base=np.log(TOTAL_GOALS), club_sd=0.06, tier_gap=0.0, top_newcomer=0.0
)


class Evidence(NamedTuple):
    """A measurement of each match. Without one the precision is 0."""

    value: Floats
    precision: Floats

    def pooled(self, other: Self) -> "Evidence":
        precision = self.precision + other.precision
        total = self.value * self.precision + other.value * other.precision
        return Evidence(total / np.maximum(precision, 1e-12), precision)

    def beyond(self, other: Self) -> Floats:
        """How far this exceeds the other, or 0 where either is missing."""
        return np.where(self.precision * other.precision > 0, self.value - other.value, 0.0)

    @classmethod
    def of(cls, value: Floats, precision: Floats | float) -> Self:
        known = np.isfinite(value)
        return cls(np.where(known, value, 0.0), np.where(known, precision, 0.0))


class Forecast(NamedTuple):
    """What was believed before each row's round. The ratings have a column for each side."""

    mean: Floats
    variance: Floats
    ratings: Floats
    rating_variances: Floats


def walk(
    timeline: Timeline,
    scale: Scale,
    motion: Motion,
    evidence: Evidence,
    keep: Keep,
    nudges: Floats | None = None,
) -> Forecast:
    """`nudges` go straight to the clubs: a column for their rating and one for their form."""
    first = Belief.first(scale, motion)
    figures = np.column_stack(
        [*evidence, np.zeros((len(timeline.day), 2)) if nudges is None else nudges]
    )
    # The finished seasons are most of the work, and the same from one week to the next.
    split = timeline.rows_before_the_latest_season()
    finished, played = timeline.part(slice(split)), timeline.learns[:split]

    @cache
    def through_finished() -> tuple[Belief, Floats]:
        return _walk_on(first, finished, figures[:split])

    def learn(*_inputs: object) -> tuple[Belief, Floats]:
        belief, forecasts = through_finished()
        return belief, forecasts[played]

    # Fixtures move no belief, so it is kept whichever of them were asked for.
    inputs = scale, motion, timeline.learnt_before(split), figures[:split][played]
    belief, earlier = keep(scale.name, learn, *inputs)
    if not played.all():
        belief, earlier = through_finished()
    _, latest = _walk_on(belief, timeline.part(slice(split, None)), figures[split:])
    means, variances = np.hsplit(np.vstack([earlier, latest]), 2)
    return Forecast(means[:, 0], variances[:, 0], means[:, 1:], variances[:, 1:])


def _walk_on(belief: "Belief", timeline: Timeline, figures: Floats) -> tuple["Belief", Floats]:
    """`figures` has each row's evidence and nudges. The result has three means and variances."""
    values, precisions, nudges = figures[:, 0], figures[:, 1], figures[:, 2:]
    has_nudges = nudges.any()
    rows = len(timeline.source)
    cells = _cells(timeline)
    sign = belief.scale.visitor_sign
    weights = np.array([1.0, 1.0, 1.0, sign, 1.0, sign])
    means, covariances = np.empty((rows, 6)), np.empty((rows, 6, 6))
    for step in timeline.steps():
        belief.advance(step.day)
        current = belief
        if step.season != belief.season:
            current = belief.next_season(step.season, timeline.rosters[step.season])
        at = cells[step.rows]
        means[step.rows] = current.mean[at]
        covariances[step.rows] = current.covariance[at[:, :, None], at[:, None, :]]
        if step.learns:
            belief = current
            belief.observe(at, weights, values[step.rows], precisions[step.rows])
            if has_nudges:
                np.add.at(belief.mean, at[:, 2:], nudges[step.rows].repeat(2, axis=1) * weights[2:])
    sides = np.vstack([np.zeros((2, 2)), np.eye(2), np.eye(2)])
    # The cells add up in three ways: to the match's figure, and to each side's rating.
    sums = np.column_stack([weights, sides])
    mean = means @ sums
    variance = covariances.reshape(rows, 36) @ (sums[:, None] * sums).reshape(36, 3)
    return belief, np.hstack([mean, variance])


def _cells(timeline: Timeline) -> Ints:
    """The six cells of the state that each row measures: two bases, two ratings, two forms."""
    seasons, season_of_row = np.unique(timeline.season, return_inverse=True)
    entries = np.array([len(timeline.rosters[season].club) for season in seasons], dtype=np.int64)
    ratings = CLUBS + timeline.places
    bases = np.full_like(timeline.tier, BASE), TIER_BASE + timeline.tier
    return np.column_stack([*bases, ratings, ratings + entries[season_of_row, None]])


@dataclass
class Belief:
    scale: Scale
    motion: Motion
    mean: Floats
    covariance: Floats
    roster: Roster
    season: int | None = None
    day: int = 0

    @classmethod
    def first(cls, scale: Scale, motion: Motion) -> Self:
        tiers = np.arange(TIERS)
        newcomers = scale.top_newcomer * np.where(tiers == 0, 1, 1 / 3)
        mean = np.r_[scale.base, np.zeros(TIERS), -scale.tier_gap * tiers, newcomers]
        spreads = np.r_[BASE_SD, np.repeat([TIER_BASE_SD, 0, scale.club_sd / 3], TIERS)]
        covariance = np.diag(spreads**2)
        # The top tier's level is 0 by definition, and each gap below it is unsure.
        gaps = np.minimum.outer(tiers, tiers) * (scale.tier_gap / 2) ** 2
        covariance[LEVEL:NEWCOMER, LEVEL:NEWCOMER] = gaps
        return cls(scale, motion, mean, covariance, Roster(*np.empty((3, 0), dtype=np.int64)))

    def advance(self, day: int) -> None:
        """Let time pass. Two short steps equal one long one, so asking for a price moves none."""
        days, self.day = day - self.day, day
        if days == 0 or self.season is None:
            return
        forms = CLUBS + len(self.roster.club)
        kept = np.exp(-days / self.motion.form_days)
        self.mean[forms:] *= kept
        self.covariance[forms:] *= kept
        self.covariance[:, forms:] *= kept
        variances = np.einsum("ii->i", self.covariance)
        variances[BASE] += BASE_DRIFT**2 * days / 365
        variances[TIER_BASE:LEVEL] += TIER_BASE_DRIFT**2 * days / 365
        yearly = self.motion.drift**2 + self.motion.tier_drift**2 * self.roster.tier
        variances[CLUBS:forms] += yearly * days / 365
        variances[forms:] += self.motion.form_sd**2 * (1 - kept**2)

    def observe(self, cells: Ints, weights: Floats, values: Floats, precisions: Floats) -> None:
        # Imported late: commands that only read settings load this module too.
        from scipy.linalg.blas import dgemm
        from scipy.linalg.lapack import dtrtri

        surprise = values - self.mean[cells] @ weights
        with_state = weights @ self.covariance[cells]
        spread = with_state[:, cells] @ weights
        variances = np.einsum("ii->i", spread)
        noise = 1 / np.maximum(precisions, 1e-12)
        variances += noise * (1 + OUTLIER_DISCOUNT * surprise**2 / (variances + noise))
        whiten = dtrtri(np.linalg.cholesky(spread), lower=1)[0]
        gain = whiten @ with_state
        self.mean += whiten @ surprise @ gain
        # covariance -= gain.T @ gain, in place. BLAS copies no array that is in column order.
        reduced = dgemm(-1, gain.T, gain.T, 1, self.covariance.T, trans_b=1, overwrite_c=1)
        self.covariance = reduced.T

    def next_season(self, season: int, roster: Roster) -> Self:
        """Carry over the clubs that played last season, and start the rest from their tier."""
        motion, old = self.motion, self.roster
        played = old.joined < self.day
        entry, before = np.nonzero((roster.club[:, None] == old.club) & played)
        climb = np.sign(old.tier[before] - roster.tier[entry])
        # The clubs of a tier that is new to the data are ordinary members of it.
        is_newcomer = np.isin(roster.tier, old.tier[played])
        is_newcomer[entry] = False
        keep = np.zeros(len(roster.club))
        keep[entry] = np.where(climb == 0, motion.summer_keep, motion.moved_keep)

        ratings = CLUBS + np.arange(len(roster.club))
        forms = ratings + len(roster.club)
        carry = np.zeros((forms[-1] + 1, len(self.mean)))
        carry[:CLUBS, :CLUBS] = np.eye(CLUBS)
        carry[ratings, LEVEL + roster.tier] = 1 - keep
        carry[ratings, NEWCOMER + roster.tier] = is_newcomer
        carry[ratings[entry], CLUBS + before] = keep[entry]
        carry[forms[entry], CLUBS + len(old.club) + before] = 1

        shifts, spreads = np.zeros((2, len(carry)))
        shifts[ratings[entry]] = np.array([0, motion.promoted_shift, motion.relegated_shift])[climb]
        spreads[LEVEL + 1 : NEWCOMER] = self.scale.tier_gap / 20
        spreads[ratings] = np.where(is_newcomer, motion.newcomer_sd, self.scale.club_sd)
        spreads[ratings[entry]] = np.where(climb == 0, motion.summer_sd, motion.moved_sd)
        spreads[forms] = motion.form_sd
        spreads[forms[entry]] = 0
        return replace(
            self,
            mean=carry @ self.mean + shifts,
            covariance=carry @ self.covariance @ carry.T + np.diag(spreads**2),
            roster=roster,
            season=season,
        )
