"""What each selection wins or loses at a score. Pricing and settlement both start here."""

from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.markets.registry import MARKETS
from pipeline.markets.scores import GOALS, Scores

# More goals than any line or correct score could need to be overturned.
MORE_GOALS = 100
EVERY_SCORE = np.meshgrid(GOALS, GOALS, indexing="ij")
CHANCES = ("p_home", "p_draw", "p_away")
# The markets that turn on the result alone.
BY_RESULT = ("match_odds", "double_chance", "draw_no_bet")


class Selection(NamedTuple):
    """A handicap's line is the goals given to the selected side."""

    market: str
    selection: str
    line: float | None = None

    def shares(self, home_goals: Floats, away_goals: Floats) -> tuple[Floats, Floats]:
        """The shares of a back stake that win and that lose. The rest is returned."""
        lead = MARKETS[self.market].lead(self.selection, self.line or 0.0, home_goals, away_goals)
        # A lead of a quarter goal decides half the stake, and half a goal decides all of it.
        return np.clip(2 * lead, 0, 1), np.clip(-2 * lead, 0, 1)

    def is_decided_at(self, home_goals: int, away_goals: int) -> bool:
        """Whether what this score wins or loses is certain, however many more goals are scored.

        Half of a quarter line can be: over 2.75 is sure of its over 2.5 after three goals.
        """
        more = np.arange(MORE_GOALS + 1.0)
        won, lost = self.shares(*np.meshgrid(home_goals + more, away_goals + more))
        now = won[0, 0], lost[0, 0]
        return any(now) and now == (won.min(), lost.min())

    def chances(self, scores: Scores) -> tuple[Floats, Floats]:
        """The expected winning and losing shares."""
        _, lost = self.shares(*EVERY_SCORE)
        return self.win_chance(scores), np.clip(scores.expect(lost), 0, 1)

    def win_chance(self, scores: Scores) -> Floats:
        won, _ = self.shares(*EVERY_SCORE)
        return np.clip(scores.expect(won), 0, 1)

    def chances_by_result(self, results: Floats) -> tuple[Floats, Floats]:
        """The same from columns of CHANCES. They are NaN for a market that turns on the goals."""
        won, lost = self.shares(np.array([1.0, 0, 0]), np.array([0, 0, 1.0]))
        known = results if self.market in BY_RESULT else results * np.nan
        return known @ won, known @ lost

    def probability(self, scores: Scores) -> Floats:
        """The chance of winning once pushes are left out: one over the fair odds."""
        win, lose = self.chances(scores)
        return win / np.maximum(win + lose, np.finfo(float).tiny)


def result_probabilities(scores: Scores) -> dict[str, Floats]:
    return {
        f"p_{result}": Selection("match_odds", result).win_chance(scores)
        for result in MARKETS["match_odds"].selections
    }
