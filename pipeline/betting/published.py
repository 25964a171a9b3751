"""The published rule's figures. They need no polars, so that `xgbet price` starts quickly."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from pipeline.core.arrays import Floats

if TYPE_CHECKING:
    import polars as pl

Figures = TypeVar("Figures", Floats, "pl.Expr")
MIN_MARGIN = 0.03


def margin(probability: Figures, odds: Figures) -> Figures:
    """The model's probability less the one that the odds imply, bookmaker's margin left in."""
    # Rounded so that floating point cannot lift an exact tie over a threshold.
    return (probability - 1 / odds).round(12)


def tier_shares(margins: Floats, tiers: Iterable[tuple[float, float]]) -> Floats:
    """Each margin's share of the bank. A tier is the margin that it starts above, and its share."""
    starts, shares = np.array(sorted(tiers)).T
    # A strategy whose threshold is under the first tier stakes that tier's share.
    chosen: Floats = shares[(np.searchsorted(starts, margins) - 1).clip(min=0)]
    return chosen
