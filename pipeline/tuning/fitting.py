"""Least squares over a model's settings, within the bounds that its fields declare."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from scipy.optimize import least_squares

from pipeline.core.arrays import Floats
from pipeline.core.section import Section

Settings = TypeVar("Settings", bound=Section)

MAX_STEPS = 8
SIGNIFICANT_DIGITS = 3
# A weak pull towards the start, which settles any setting that the matches say little about.
PULL = 0.05


def fit(
    model: Settings, names: Sequence[str], misses: Callable[[Settings], Floats], pull: float = PULL
) -> Settings:
    """Move the named settings, such as `pitch.shots`, to make the squared misses least."""
    start = np.array([reduce(getattr, name.split("."), model) for name in names], dtype=np.float64)
    unit = np.where(start == 0, 0.1, np.abs(start))
    lowest, highest = np.array([_bounds(model, name) for name in names]).T

    def residuals(steps: Floats) -> Floats:
        values = (start + (steps - 1) * unit).clip(lowest, highest)
        trial = with_settings(model, dict(zip(names, values.tolist(), strict=True)))
        return np.append(misses(trial), pull * (steps - 1))

    # Steps count from 1 because the solver takes the size of its first move from the start's.
    bounds = (lowest - start) / unit + 1, (highest - start) / unit + 1
    best = least_squares(
        residuals, np.ones(len(names)), bounds=bounds, ftol=1e-4, max_nfev=MAX_STEPS
    )
    values = (start + (best.x - 1) * unit).clip(lowest, highest)
    rounded = [round(float(f"{value:.{SIGNIFICANT_DIGITS}g}"), 4) for value in values]
    return with_settings(model, dict(zip(names, rounded, strict=True)))


def with_settings(model: Settings, values: dict[str, float]) -> Settings:
    settings: dict[str, Any] = model.model_dump()
    for name, value in values.items():
        group, _, key = name.rpartition(".")
        (settings[group] if group else settings)[key] = value
    return model.model_validate(settings)


def _bounds(model: Section, name: str) -> tuple[float, float]:
    group, _, key = name.rpartition(".")
    owner: Section = getattr(model, group) if group else model
    schema = owner.model_json_schema()["properties"][key]
    return schema["minimum"], schema["maximum"]
