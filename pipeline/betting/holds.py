"""Why a selection is not to be bet on now."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

STARTED = "the match has started"


def hold_reason(selection: Mapping[str, Any], now: datetime) -> str | None:
    """`selection` is a row of `upcoming_bets` or `selections`."""
    if selection["starts_at"] <= now:
        return (
            STARTED
            if selection["kickoff"] or selection["match_date"] < now.date()
            else "it is today, at an unknown time"
        )
    if selection["price_expires_at"] < now:
        return f"the price is from {selection['priced_at']:%d %b}, too old to trust"
    reason: str | None = selection["obstacle"]
    return reason


def held_back(selections: Iterable[Mapping[str, Any]], now: datetime) -> list[str]:
    """A sentence for each match and reason. A match that has started needs none."""
    sentences = (
        f"Held back {row['home_team']} v {row['away_team']}: {reason}."
        for row in selections
        if (reason := hold_reason(row, now)) not in (None, STARTED)
    )
    return list(dict.fromkeys(sentences))
