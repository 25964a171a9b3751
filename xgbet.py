"""xgbet for notebooks: its tables as polars frames, and its models to fit and price with."""

from datetime import date

import polars as pl

from pipeline.arrays import Floats
from pipeline.betting.board import board
from pipeline.betting.scores import Scores
from pipeline.clubs import find_club
from pipeline.errors import XgbetError
from pipeline.models.dixon_coles import DixonColes
from pipeline.models.maher import Fit
from pipeline.storage.home import Home
from pipeline.storage.warehouse import Warehouse
from pipeline.what_if import DEFAULT_MODEL, Rates, rates_for

__all__ = ["XgbetError", "fit", "markets", "price", "query", "rates", "score_matrix", "table"]


def table(name: str) -> pl.DataFrame:
    """One of the warehouse's tables, as of the latest run."""
    return Warehouse.open(Home.find()).table(name)


def query(sql: str, **parameters: object) -> pl.DataFrame:
    """Read-only DuckDB SQL, with `$name` parameters."""
    return Warehouse.open(Home.find()).query(sql, **parameters)


def rates(home: str, away: str, model: str = DEFAULT_MODEL, as_of: date | None = None) -> Rates:
    """Any model's goal rates for two clubs: now, or from the matches before `as_of`."""
    warehouse = Warehouse.open(Home.find())
    return rates_for(
        warehouse, find_club(warehouse, home), find_club(warehouse, away), model, as_of
    )


def price(
    home: str, away: str, model: str = DEFAULT_MODEL, as_of: date | None = None
) -> pl.DataFrame:
    """Every market's fair odds for two clubs."""
    return markets(*rates(home, away, model, as_of)[:3])


def markets(home_rate: float, away_rate: float, rho: float = 0.0) -> pl.DataFrame:
    """Every market's fair odds for two goal rates."""
    return pl.DataFrame(board(home_rate, away_rate, rho), infer_schema_length=None)


def score_matrix(home_rate: float, away_rate: float, rho: float = 0.0) -> Floats:
    """The probability of each [home goals, away goals]."""
    return Scores.from_rates(home_rate, away_rate, rho).matrix()


def fit(matches: pl.DataFrame, as_of: date | None = None, **settings: object) -> Fit:
    """Fit Dixon-Coles to any frame with `match_date`, two teams and their goals.

    `settings` are those of `[models.dixon_coles]`.
    """
    return DixonColes.model_validate(settings).fit(matches, as_of)
