"""What the models assume where a history says nothing, and the limits on their rates."""

import polars as pl

from pipeline.markets.scores import MAX_RATE, valid_rho

HOME_GOALS = 1.5
AWAY_GOALS = 1.15
TOTAL_GOALS = HOME_GOALS + AWAY_GOALS
# A run of blanks would otherwise be priced as a certainty.
MIN_RATE = 0.1


def valid_prices(priced: pl.DataFrame) -> pl.DataFrame:
    """A model's result: rates within their limits, and any rho where it is valid for them."""
    rates = priced.select("match_id", pl.col("home_rate", "away_rate").clip(MIN_RATE, MAX_RATE))
    if "rho" not in priced.columns:
        return rates
    home, away = rates["home_rate"].to_numpy(), rates["away_rate"].to_numpy()
    return rates.with_columns(rho=valid_rho(home, away, priced["rho"].to_numpy()))
