"""Judge one fixture's match odds by the published rule."""

import numpy as np

from pipeline.betting import published
from pipeline.core.errors import XgbetError
from pipeline.markets.overround import METHODS, fair_probabilities
from pipeline.storage.warehouse import Row


def against_odds(board: list[Row], odds: list[float], method: str, bank: float) -> list[Row]:
    """The board with the judgement added to its first three rows: home, draw and away."""
    if method not in METHODS:
        raise XgbetError(
            f"'{method}' is not a way to remove the overround. Choose from {', '.join(METHODS)}."
        )
    prices = np.array(odds)
    margins = published.margin(np.array([row["probability"] for row in board[:3]]), prices)
    stakes = (bank * published.tier_shares(margins)).round(10)
    is_bet = (np.arange(3) == margins.argmax()) & (margins > published.MIN_MARGIN)
    judged = {
        "odds": odds,
        "implied": (1 / prices).tolist(),
        "market_probability": fair_probabilities(prices, method).tolist(),
        "margin": margins.tolist(),
        "stake": [float(stake) if bet else None for stake, bet in zip(stakes, is_bet, strict=True)],
    }
    return [
        row | {name: figures[n] if n < len(odds) else None for name, figures in judged.items()}
        for n, row in enumerate(board)
    ]
