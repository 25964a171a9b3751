"""A selection's plain name."""

from collections.abc import Mapping
from typing import Any


def describe(bet: Mapping[str, Any]) -> str:
    """Such as "Over 2.5" or "Lay Northby -0.75". It names the clubs if the row has them."""
    names = {
        "home": bet.get("home_team", "Home"),
        "away": bet.get("away_team", "Away"),
        "draw": "Draw",
    }
    selection, line = bet["selection"], bet["line"]
    match bet["market"]:
        case "match_odds" | "double_chance":
            name = " or ".join(names[result] for result in selection.split("_"))
        case "draw_no_bet":
            name = f"{names[selection]}, draw no bet"
        case "handicap":
            name = f"{names[selection]} {line:+g}"
        case "total":
            name = f"{selection.title()} {line:g}"
        case "both_score":
            name = f"Both score: {selection}"
        case _:
            name = f"Score {selection}"
    return f"Lay {name}" if bet.get("side") == "lay" else name
