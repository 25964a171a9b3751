"""Maher's model with time decay and a factor on the four low scores (Dixon and Coles, 1997)."""

from typing import ClassVar

from pydantic import Field

from pipeline.models.maher import Maher


class DixonColes(Maher):
    """Attack and defence by maximum likelihood, with time decay and a low-score correction."""

    fits_rho: ClassVar[bool] = True

    window_days: int = Field(1095, ge=30, le=36500)
    decay_per_day: float = Field(0.002, ge=0, le=0.02)
