"""The yardstick for any model: back whatever has a best price well above the fair average."""

import polars as pl

from pipeline.betting.closing import market_probability, with_closing_value
from pipeline.betting.selection import OFFER_KEY

EDGES = (0.02, 0.2)


def no_model_bets(best: pl.DataFrame, own: pl.DataFrame, prices: pl.DataFrame) -> pl.DataFrame:
    """Each such bet's closing-line value at the `best` price, and at the user's `own` offers."""
    edge = pl.col("odds") * market_probability("early") - 1
    early = prices.select("match_id", "^early_.*$")
    bets = best.join(early, on="match_id").filter(edge.is_between(*EDGES)).select(best.columns)
    own = own.join(bets, on=OFFER_KEY, how="semi", nulls_equal=True)
    at_own = with_closing_value(own, prices).group_by(OFFER_KEY).agg(pl.col("clv").max())
    return (
        with_closing_value(bets, prices)
        .select(*OFFER_KEY, clv_at_best_price="clv")
        .drop_nulls("clv_at_best_price")
        .join(at_own, on=OFFER_KEY, how="left", nulls_equal=True)
    )
