"""An exchange's commission, which is on a market's net winnings and not on each bet's."""

import polars as pl

from pipeline.betting.closing import HOME_LINE

# Each line of a total or a handicap is a market of its own, and each strategy has its own bank.
ONE_MARKET = (
    "book",
    "strategy",
    "bookmaker",
    pl.coalesce("match_id", pl.concat_str("match_date", "home_team", "away_team", separator="|")),
    "market",
    pl.when(pl.col("market") == "handicap").then(HOME_LINE).otherwise("line").alias("line"),
)


def with_net_commission(settled: pl.DataFrame) -> pl.DataFrame:
    """Hand back the commission that `settle` took on winnings which the market's losses offset.

    The winning bets share the net winnings in proportion, and each pays its own rate on its part.
    """
    profit, rate, gross = pl.col("profit"), pl.col("commission"), pl.col("gross")
    won, net = gross.clip(lower_bound=0).sum(), gross.sum().clip(lower_bound=0)
    charged_share = (net / won).over(ONE_MARKET)
    return (
        settled.with_columns(gross=pl.when(profit > 0).then(profit / (1 - rate)).otherwise(profit))
        .with_columns(
            profit=pl.when(profit > 0).then(gross * (1 - rate * charged_share)).otherwise(profit)
        )
        .drop("gross")
    )
