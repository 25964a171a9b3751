"""The published rule's figures. They need no polars, so that `xgbet price` starts quickly."""

from typing import TYPE_CHECKING, TypeVar

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.core.reference import data_rows

if TYPE_CHECKING:
    import polars as pl

Figures = TypeVar("Figures", Floats, "pl.Expr")
MIN_MARGIN = 0.03


def margin(probability: Figures, odds: Figures) -> Figures:
    """The model's probability less the one that the odds imply, overround left in."""
    # Rounded so that floating point cannot lift an exact tie over a threshold.
    return (probability - 1 / odds).round(12)


def tier_shares(margins: Floats) -> Floats:
    """Each margin's share of the bank. A tier starts just above its lower bound."""
    tiers = data_rows("published/stake_tiers.csv")
    starts, shares = np.array([(row["margin_above"], row["bank_share"]) for row in tiers], float).T
    # A strategy whose threshold is under the first tier stakes that tier's share.
    chosen: Floats = shares[(np.searchsorted(starts, margins) - 1).clip(min=0)]
    return chosen
