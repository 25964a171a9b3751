"""What each selection wins or loses at a score. Pricing and settlement both start here."""

from typing import Literal, NamedTuple, get_args

import numpy as np

from pipeline.arrays import Floats
from pipeline.betting.scores import GOALS, Scores

Market = Literal[
    "match_odds", "double_chance", "draw_no_bet", "both_score", "correct_score", "total", "handicap"
]
MARKETS: tuple[Market, ...] = get_args(Market)
# A correct score's selection is the score itself, such as 2-1.
SELECTIONS = {
    "match_odds": ("home", "draw", "away"),
    "double_chance": ("home_draw", "home_away", "draw_away"),
    "draw_no_bet": ("home", "away"),
    "both_score": ("yes", "no"),
    "total": ("over", "under"),
    "handicap": ("home", "away"),
}
MARKETS_WITH_LINES = ("total", "handicap")


class Selection(NamedTuple):
    """A handicap's line is the goals given to the selected side."""

    market: str
    selection: str
    line: float | None = None

    def shares(self, home_goals: Floats, away_goals: Floats) -> tuple[Floats, Floats]:
        """The shares of a back stake that win and that lose. The rest is returned."""
        lead = self._lead(home_goals, away_goals)
        # A lead of a quarter goal decides half the stake, and half a goal decides all of it.
        return np.clip(2 * lead, 0, 1), np.clip(-2 * lead, 0, 1)

    def chances(self, scores: Scores) -> tuple[Floats, Floats]:
        """The expected winning and losing shares."""
        won, lost = self.shares(*np.meshgrid(GOALS, GOALS, indexing="ij"))
        return np.clip(scores.expect(won), 0, 1), np.clip(scores.expect(lost), 0, 1)

    def probability(self, scores: Scores) -> Floats:
        """The chance of winning once pushes are left out: one over the fair odds."""
        win, lose = self.chances(scores)
        return win / np.maximum(win + lose, np.finfo(float).tiny)

    def _lead(self, home_goals: Floats, away_goals: Floats) -> Floats:
        difference, line = home_goals - away_goals, self.line or 0.0
        match self.market, self.selection:
            case "handicap" | "draw_no_bet", side:
                return (difference if side == "home" else -difference) + line
            case "total", side:
                return (home_goals + away_goals - line) * (1 if side == "over" else -1)
            case "match_odds" | "double_chance", results:
                signs = [{"home": 1, "draw": 0, "away": -1}[name] for name in results.split("_")]
                wins = np.isin(np.sign(difference), signs)
            case "both_score", answer:
                wins = ((home_goals > 0) & (away_goals > 0)) == (answer == "yes")
            case "correct_score", score:
                home, away = map(int, score.split("-"))
                wins = (home_goals == home) & (away_goals == away)
            case _:
                raise ValueError(f"unknown market {self.market!r}")
        return np.where(wins, 1.0, -1.0)


def result_probabilities(scores: Scores) -> dict[str, Floats]:
    return {
        f"p_{result}": Selection("match_odds", result).chances(scores)[0]
        for result in SELECTIONS["match_odds"]
    }
