"""Neutral grounds: any model's price is halfway between its prices at the two clubs' grounds."""

import polars as pl

from pipeline.markets.scores import halfway
from pipeline.models.base import Model

RETURN_MATCH = " (return)"


def rates_by_ground(model: Model, history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
    """`model.rates`, without home advantage where a fixture `is_neutral`.

    A model that adjusts another's price, or the market's, starts from a neutral one already.
    """
    has_neutral = "is_neutral" in fixtures and fixtures["is_neutral"].any()
    if model.adjusts or model.sees_market or not has_neutral:
        return model.rates(history, fixtures)
    neutral = fixtures.filter("is_neutral")
    returns = neutral.rename(_other_side).with_columns(pl.col("match_id") + RETURN_MATCH)
    rates = model.rates(history, pl.concat([fixtures, returns.select(fixtures.columns)]))
    is_return = pl.col("match_id").str.ends_with(RETURN_MATCH)
    returned = rates.filter(is_return).with_columns(
        pl.col("match_id").str.strip_suffix(RETURN_MATCH)
    )
    both = rates.join(returned, on="match_id", suffix=RETURN_MATCH)
    own, theirs = (
        {name: pl.col(name + suffix) for name in rates.columns} for suffix in ("", RETURN_MATCH)
    )
    at_neither = both.with_columns(**halfway(own, theirs)).select(rates.columns)
    at_home = rates.remove(is_return).join(
        neutral, on="match_id", how="anti", maintain_order="left"
    )
    return pl.concat([at_home, at_neither], how="vertical_relaxed")


def _other_side(column: str) -> str:
    side, _, rest = column.partition("_")
    return {"home": f"away_{rest}", "away": f"home_{rest}"}.get(side, column)
