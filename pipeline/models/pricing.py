"""From a model's goal rates to prices. The weekly run and the back-test both come this way."""

import polars as pl

from pipeline.markets.scores import MAX_RATE, Scores
from pipeline.markets.selections import Selection, result_probabilities
from pipeline.models.base import Model
from pipeline.models.typical import MIN_RATE

RATES = ("home_rate", "away_rate", "rho")
# What every model's prices hold. Any further columns of its own are kept too.
PRICES = (
    "match_id",
    *RATES,
    "uncertainty",
    "p_home",
    "p_draw",
    "p_away",
    "p_over",
    "likeliest_home_goals",
    "likeliest_away_goals",
)


def price(model: Model, history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
    rates = model.rates(history, fixtures)
    defaults = {"rho": pl.lit(0.0), "uncertainty": pl.lit(None, pl.Float64)}
    rates = rates.with_columns(
        pl.col("home_rate", "away_rate").cast(pl.Float64).clip(MIN_RATE, MAX_RATE),
        **{name: default for name, default in defaults.items() if name not in rates},
    )
    scores = Scores.from_rates(*rates.select(RATES).to_numpy().T)
    over = Selection("total", "over", 2.5).chances(scores)[0]
    home_goals, away_goals = scores.likeliest()
    priced = rates.with_columns(
        **result_probabilities(scores),
        p_over=over,
        likeliest_home_goals=home_goals,
        likeliest_away_goals=away_goals,
    )
    return priced.join(fixtures["match_id", "country", "season"], on="match_id")
