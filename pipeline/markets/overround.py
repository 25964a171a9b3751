"""Fair probabilities from a bookmaker's odds. Rows are books and columns are their outcomes."""

from collections.abc import Callable
from typing import Literal

import numpy as np

from pipeline.core.arrays import Floats

OverroundMethod = Literal["proportional", "power", "shin"]


def book(odds: Floats) -> Floats:
    """The implied probabilities' sum: 1.029 is a book of 102.9%."""
    total: Floats = (1 / odds).sum(axis=-1)
    return total


def fair_probabilities(odds: Floats, method: OverroundMethod = "power") -> Floats:
    return _proportional(METHODS[method](1 / odds))


def _proportional(implied: Floats) -> Floats:
    total: Floats = implied.sum(axis=-1, keepdims=True)
    return implied / total


def _power(implied: Floats) -> Floats:
    """Raise every probability to the one power that makes them sum to one."""
    logs = np.log(implied)
    power: Floats = np.ones_like(logs[..., :1])
    for _ in range(40):
        raised = np.exp(power * logs)
        total = raised.sum(axis=-1, keepdims=True)
        # Newton's method on the log of the sum, which is nearly straight in the power.
        step = np.log(total) * total / (raised * logs).sum(axis=-1, keepdims=True)
        power -= step
        if not (np.abs(step) > 1e-13).any():
            break
    return implied**power


def _shin(implied: Floats) -> Floats:
    """Shin (1993): the overround is the bookmaker's defence against a share of insiders."""
    squares = implied * _proportional(implied)

    def given(insiders: Floats) -> Floats:
        root = np.sqrt(insiders**2 + 4 * (1 - insiders) * squares)
        return (root - insiders) / (2 * (1 - insiders))

    low = np.zeros_like(implied[..., :1])
    for halving in range(1, 45):
        middle = low + 0.5**halving
        low = np.where(given(middle).sum(axis=-1, keepdims=True) > 1, middle, low)
    return given(low)


METHODS: dict[OverroundMethod, Callable[[Floats], Floats]] = {
    "proportional": _proportional,
    "power": _power,
    "shin": _shin,
}
