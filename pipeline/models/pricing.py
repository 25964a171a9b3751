"""From a model's goal rates to prices. The weekly run and the back-test both come this way."""

import polars as pl

from pipeline.betting.markets import result_probabilities
from pipeline.betting.scores import MAX_RATE, Scores
from pipeline.models.base import Model

# No side is ever certain not to score.
MIN_RATE = 0.01
RATINGS = [
    f"{side}_{rating}"
    for side in ("home", "away")
    for rating in ("attack", "defence", "attack_sd", "defence_sd")
]
NUMBERS = ["home_rate", "away_rate", "rho", "uncertainty", "p_home", "p_draw", "p_away", *RATINGS]
PRICES = pl.Schema(
    dict.fromkeys(("match_id", "country", "season"), pl.String) | dict.fromkeys(NUMBERS, pl.Float64)
)


def price(model: Model, history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
    rates = model.rates(history, fixtures)
    rates = pl.concat([PRICES.to_frame().drop("country", "season"), rates], how="diagonal_relaxed")
    rates = rates.with_columns(
        pl.col("home_rate", "away_rate").clip(MIN_RATE, MAX_RATE), pl.col("rho").fill_null(0.0)
    )
    scores = Scores.from_rates(*rates.select("home_rate", "away_rate", "rho").to_numpy().T)
    priced = rates.with_columns(**result_probabilities(scores))
    return priced.join(fixtures["match_id", "country", "season"], on="match_id").select(
        PRICES.names()
    )
