"""From a model's goal rates to prices. The weekly run and the back-test both come this way."""

import polars as pl

from pipeline.markets.scores import MAX_RATE, RATES, Scores
from pipeline.markets.selections import CHANCES, Selection, result_probabilities
from pipeline.models.base import Model
from pipeline.models.neutral import rates_by_ground
from pipeline.models.typical import MIN_RATE

RATING = ("attack", "defence", "attack_sd", "defence_sd")
# What is stored of a price. The last four are null for a model that does not give them.
PRICES = pl.Schema(
    {"match_id": pl.String()}
    | dict.fromkeys((*RATES, "uncertainty", "p_home", "p_draw", "p_away", "p_over"), pl.Float64())
    | dict.fromkeys(("likeliest_home_goals", "likeliest_away_goals"), pl.Int64())
    | dict.fromkeys(("home_rating", "away_rating"), pl.Struct(dict.fromkeys(RATING, pl.Float64)))
    | dict.fromkeys(("steam", "surprise"), pl.Float64())
)


def price(model: Model, history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
    return from_rates(rates_by_ground(model, history, fixtures))


def from_rates(rates: pl.DataFrame) -> pl.DataFrame:
    """Chances of the three results that come with the rates stand, and price no other market."""
    rates = rates.with_columns(
        pl.col("home_rate", "away_rate").cast(pl.Float64).clip(MIN_RATE, MAX_RATE),
        rho="rho" if "rho" in rates else 0.0,
        narrowing="narrowing" if "narrowing" in rates else 0.0,
        **{
            f"{side}_rating": pl.struct(pl.col(f"{side}_{name}").alias(name) for name in RATING)
            for side in ("home", "away")
            if f"{side}_attack_sd" in rates
        },
    )
    if set(CHANCES) <= set(rates.columns):
        return rates.match_to_schema(PRICES, missing_columns="insert", extra_columns="ignore")
    scores = Scores.from_rates(*rates.select(RATES).to_numpy().T)
    over = Selection("total", "over", 2.5).win_chance(scores)
    home_goals, away_goals = scores.likeliest()
    priced = rates.with_columns(
        **result_probabilities(scores),
        p_over=over,
        likeliest_home_goals=home_goals,
        likeliest_away_goals=away_goals,
    )
    return priced.match_to_schema(PRICES, missing_columns="insert", extra_columns="ignore")
