"""Why a selection is not to be bet on now."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

STARTED = "the match has started"
HOLD_FACTS = ("starts_at", "kickoff", "match_date", "priced_at", "price_expires_at", "obstacle")


def hold_reason(selection: Mapping[str, Any], now: datetime) -> str | None:
    """`selection` has the HOLD_FACTS. Its `obstacle` comes from `obstacles.sql`."""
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
