"""Judge one fixture's match odds by the published rule, through the weekly run's own code."""

import numpy as np
import polars as pl

from pipeline.betting.margins import METHODS, fair_probabilities
from pipeline.betting.selection import value_margin
from pipeline.betting.strategy import Strategy
from pipeline.betting.value import value_bets
from pipeline.errors import XgbetError
from pipeline.reference import DATA
from pipeline.settings import Settings
from pipeline.storage.home import Home
from pipeline.storage.warehouse import Row
from pipeline.what_if import Rates

JUDGED = ("odds", "implied", "market_probability", "margin", "stake")


def against_odds(board: list[Row], rates: Rates, odds: list[float], method: str) -> list[Row]:
    """The board with JUDGED added to its first three rows, which are home, draw and away."""
    if method not in METHODS:
        raise XgbetError(
            f"'{method}' is not a way to remove a margin. Choose from {', '.join(METHODS)}."
        )
    settings = Settings.load(Home.find())
    offers = pl.DataFrame(board[:3], schema_overrides={"line": pl.Float64}).with_columns(
        match_id=0,
        side=pl.lit("back"),
        bookmaker=pl.lit(""),
        commission=0.0,
        odds=pl.Series(odds),
        average_odds=pl.Series(odds),
        market_probability=fair_probabilities(np.array(odds), method),
    )
    prices = pl.DataFrame(
        [rates._asdict()], schema=dict.fromkeys(Rates._fields, pl.Float64)
    ).with_columns(
        match_id=0, cutoff=0, home_goals=pl.lit(None, pl.Int32), away_goals=pl.lit(None, pl.Int32)
    )
    tiers = pl.read_csv(DATA / "published" / "stake_tiers.csv")
    bets = value_bets(
        prices, offers.drop("home_rate", "away_rate"), Strategy(), tiers, settings.bank
    )
    judged = offers.join(
        bets["selection", "stake"], on="selection", how="left", maintain_order="left"
    )
    figures = (
        judged.with_columns(implied=1 / pl.col("odds"), margin=value_margin())
        .select(JUDGED)
        .to_dicts()
    )
    return [
        row | (figures[n] if n < len(figures) else dict.fromkeys(JUDGED))
        for n, row in enumerate(board)
    ]
