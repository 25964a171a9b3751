"""The rest of a season, played many times."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.core.arrays import Ints
from pipeline.core.league_rules import LeagueRules
from pipeline.models.season import scorelines
from pipeline.models.season.division import Division
from pipeline.models.season.outlook import Outlook
from pipeline.models.season.playoffs import Playoffs, SoFar
from pipeline.models.season.ranking import Games
from pipeline.models.season.settings import Season

# This many simulations fit in a processor's cache.
BATCH = 2000
# Strengths drift between this many periods of the remaining matches.
PERIODS = 4


class Endings(NamedTuple):
    """Each has a row for each club, and a column for each simulation."""

    points: Ints
    # From 1.
    place: Ints
    wins_playoffs: NDArray[np.bool_]

    def points_range(self) -> tuple[Ints, Ints]:
        """The 10th and 90th percentiles."""
        low, high = np.quantile(self.points, [0.1, 0.9], axis=1, method="inverted_cdf")
        return low, high


@dataclass(frozen=True)
class Simulation:
    division: Division
    rules: LeagueRules
    outlook: Outlook
    playoffs_so_far: SoFar
    settings: Season
    # Scores to take as given, by their match's place in `division.remaining`.
    supposed: Mapping[int, tuple[int, int]] = field(default_factory=dict)

    def endings(self) -> Endings:
        """The seeds are fixed, so a supposed score changes no other match's."""
        total = self.settings.simulations
        batches = [
            self._batch(min(BATCH, total - done), np.random.default_rng(done))
            for done in range(0, total, BATCH)
        ]
        return Endings(*map(np.hstack, zip(*batches, strict=True)))

    def _batch(self, size: int, random: np.random.Generator) -> Endings:
        division, rules, outlook = self.division, self.rules, self._stretched()
        surplus = self._surplus(size, random)
        lots = random.random(surplus.shape[1:])
        games, halves = [division.games, self._rest(outlook, surplus, random)], division.halves
        if not len(division.remaining.home):
            # One table then stands for every simulation, until lots are drawn.
            games = [division.games]
        elif halves is None and (is_late := division.remaining.is_after_split).any():
            early, late = [division.games, games[1].only(~is_late)], games[1].only(is_late)
            halves = division.halves_of(division.points(early), early, lots)
            games = [*early, late._replace(takes_place=halves[late.home] == halves[late.away])]
        points = division.points(games)
        place = division.places(points, games, halves, lots)
        wins_playoffs = np.zeros(place.shape, dtype=bool)
        if rules.playoff_rounds:
            entrants = place.argsort(axis=0)[rules.promoted :][: rules.playoff_places]
            playoffs = Playoffs(outlook, self.playoffs_so_far, surplus[-1].astype(float), random)
            wins_playoffs[playoffs.winner(entrants, rules.playoff_rounds), np.arange(size)] = True
        points = np.broadcast_to(points, place.shape)
        return Endings(points.astype(np.int64), place + 1, wins_playoffs)

    def _stretched(self) -> Outlook:
        """The clubs' share of each supremacy is stretched, and the ground's is not."""
        supremacy = self.outlook.supremacy
        gaps = (supremacy - supremacy.T) / 2
        return self.outlook._replace(supremacy=supremacy + (self.settings.stretch - 1) * gaps)

    def _surplus(self, size: int, random: np.random.Generator) -> NDArray[np.float32]:
        """How far true strength is from the outlook's, by period, club and simulation."""
        spread, settings = self.outlook.spread, self.settings
        step = settings.drift**2 * self.division.share_left / PERIODS
        variances = np.full((PERIODS, len(spread), 1), step, dtype=np.float32)
        # The first period has today's doubt, and on average half a step of drift.
        variances[0, :, 0] = (settings.doubt * spread) ** 2 + step / 2
        steps = random.standard_normal((PERIODS, len(spread), size), dtype=np.float32)
        return (steps * np.sqrt(variances)).cumsum(axis=0, dtype=np.float32)

    def _rest(
        self, outlook: Outlook, surplus: NDArray[np.float32], random: np.random.Generator
    ) -> Games:
        home, away, _ = self.division.remaining
        # The order of the matches is not known, so each club's are dealt among the periods.
        period = (home + away + PERIODS // 2 * (home < away)) % PERIODS
        supremacy = surplus[period, home] - surplus[period, away]
        supremacy += outlook.supremacy[home, away, None].astype(np.float32)
        goals = scorelines.draw(supremacy, outlook.total_goals[home, away], outlook.rho, random)
        for match, score in self.supposed.items():
            goals[0][match], goals[1][match] = score
        return Games(home, away, *goals)
