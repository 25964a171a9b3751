"""What each club has left to play for, from the league table before each round."""

from typing import NamedTuple, Self

import numpy as np

from pipeline.arrays import Floats
from pipeline.models.state_space.settings import Motivation
from pipeline.models.state_space.timeline import Timeline

POINTS_PER_MATCH = 1.3
LAST_ROUNDS = 3
# Clubs in a smaller division meet four times a season.
SMALLEST_DOUBLE_ROUND = 14
# A division of fewer clubs has only begun to play.
SMALLEST_DIVISION = 8


class Standings(NamedTuple):
    """A column for each side. Outside a running league season no match is the last."""

    matches_left: Floats
    # To the nearest line in the table: the title, promotion, the play-offs or Europe, relegation.
    points_to_line: Floats

    @classmethod
    def build(cls, timeline: Timeline, is_league: Floats, points: Floats) -> Self:
        left, gaps = np.full(points.shape, np.inf), np.zeros(points.shape)
        for season, roster in timeline.rosters.items():
            rows = np.flatnonzero((timeline.season == season) & (is_league > 0))
            days, rounds = np.unique(timeline.day[rows], return_inverse=True)
            places, counts = timeline.places[rows], timeline.learns[rows, None]
            tables = np.zeros((2, len(days) + 1, len(roster.club)))
            np.add.at(tables[0], (rounds[:, None] + 1, places), counts)
            np.add.at(tables[1], (rounds[:, None] + 1, places), np.where(counts, points[rows], 0))
            played, won = tables.cumsum(axis=1)[:, :-1]
            for tier in np.unique(roster.tier):
                division = roster.tier == tier
                played[:, division], won[:, division] = _race(played[:, division], won[:, division])
            left[rows], gaps[rows] = played[rounds[:, None], places], won[rounds[:, None], places]
        return cls(left, gaps)

    def last_rounds(self) -> Floats:
        nearness: Floats = self._nearness(LAST_ROUNDS).mean(axis=1)
        return nearness

    def extra_goals(self, motivation: Motivation) -> Floats:
        """What the time of the season adds to the log of total goals."""
        run_in: Floats = self._nearness(motivation.matches).mean(axis=1)
        return motivation.abandon * self.last_rounds() - motivation.caution * run_in

    def edge(self, motivation: Motivation) -> Floats:
        """The supremacy that the host gains by having more to play for."""
        distance = self.points_to_line / (motivation.reach * np.sqrt(self.matches_left))
        at_stake = np.exp(-(distance**2) / 2) * self._nearness(motivation.matches)
        return motivation.edge * (at_stake[:, 0] - at_stake[:, 1])

    def _nearness(self, matches: float) -> Floats:
        """1 in a club's last match, and less the more are left."""
        return np.exp((1 - self.matches_left) / matches)


def _race(played: Floats, points: Floats) -> tuple[Floats, Floats]:
    """One division's matches left and points to a line, by round and club."""
    clubs = (played > 0).sum(axis=1, keepdims=True)
    left = np.where(clubs < SMALLEST_DOUBLE_ROUND, 4, 2) * (clubs - 1) - played
    expected = np.where(played > 0, points + POINTS_PER_MATCH * left, -1e6)
    ranked = -np.sort(-expected, axis=1)
    first = np.ones_like(clubs)
    gaps = []
    for place in (first, 2 * first, -(-clubs // 4), clubs * 7 // 8):
        around = np.hstack([place - 1, place]).clip(0, played.shape[1] - 1)
        above, below = np.take_along_axis(ranked, around, axis=1).T[:, :, None]
        gaps.append(np.where(expected >= above, expected - below, above - expected))
    is_running = (played > 0) & (left > 0) & (clubs >= SMALLEST_DIVISION)
    return np.where(is_running, left, np.inf), np.min(gaps, axis=0)
