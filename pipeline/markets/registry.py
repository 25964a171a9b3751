"""The registry of markets: each one's selections, spellings, wording and rule."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Floats

# From a selection, its line and the two goal counts: the goals by which it is winning.
Lead = Callable[[str, float, Floats, Floats], Floats]


class Market(NamedTuple):
    # There are none for a correct score, whose selection is the score itself, such as 2-1.
    selections: tuple[str, ...]
    lead: Lead
    # A format string over `name` and `line`.
    wording: str
    # The heading that it stands under in the report.
    family: str
    spellings: tuple[str, ...] = ()

    @property
    def has_line(self) -> bool:
        return "{line" in self.wording


def _result(selection: str, _: float, home: Floats, away: Floats) -> Floats:
    signs = [{"home": 1, "draw": 0, "away": -1}[name] for name in selection.split("_")]
    return np.where(np.isin(np.sign(home - away), signs), 1.0, -1.0)


def _handicap(selection: str, line: float, home: Floats, away: Floats) -> Floats:
    return (home - away if selection == "home" else away - home) + line


def _total(selection: str, line: float, home: Floats, away: Floats) -> Floats:
    return (home + away - line) * (1 if selection == "over" else -1)


def _both_score(selection: str, _: float, home: Floats, away: Floats) -> Floats:
    return np.where(((home > 0) & (away > 0)) == (selection == "yes"), 1.0, -1.0)


def _correct_score(selection: str, _: float, home: Floats, away: Floats) -> Floats:
    home_goals, away_goals = map(int, selection.split("-"))
    return np.where((home == home_goals) & (away == away_goals), 1.0, -1.0)


_SIDES = ("home", "away")
MARKETS = {
    "match_odds": Market(("home", "draw", "away"), _result, "{name}", "Result", ("1x2", "result")),
    "double_chance": Market(("home_draw", "home_away", "draw_away"), _result, "{name}", "Result"),
    "draw_no_bet": Market(_SIDES, _handicap, "{name}, draw no bet", "Result", ("dnb",)),
    "both_score": Market(
        ("yes", "no"), _both_score, "Both score: {name}", "Goals", ("btts", "both_teams_to_score")
    ),
    "correct_score": Market((), _correct_score, "Score {name}", "Score"),
    "total": Market(
        ("over", "under"), _total, "{name} {line:g}", "Goals", ("totals", "over_under")
    ),
    "handicap": Market(_SIDES, _handicap, "{name} {line:+g}", "Handicap", ("asian_handicap", "ah")),
}
