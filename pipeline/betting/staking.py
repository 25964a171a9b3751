"""How much to risk on each bet."""

import polars as pl

from pipeline.betting.published import tier_shares
from pipeline.betting.settlement import RISK_PER_STAKE, settle
from pipeline.betting.strategy import Strategy


def bank_shares(bets: pl.DataFrame, strategy: Strategy, tiers: pl.DataFrame) -> pl.DataFrame:
    """Add `bank_share`, the share of the bank at risk, and `wanted_share`, the same before any cap.

    A round is the bets with one `cutoff`.
    """
    share = _share(bets, strategy, tiers)
    if strategy.full_stake_uncertainty is not None:
        sureness = strategy.full_stake_uncertainty / pl.col("uncertainty")
        share *= sureness.clip(upper_bound=1).fill_null(1)
    bets = bets.with_columns(wanted_share=share, bank_share=share).filter(pl.col("bank_share") > 0)
    return bets if strategy.round_cap is None else capped(bets, strategy.round_cap)


def stakes(bets: pl.DataFrame, bank: float) -> pl.DataFrame:
    """Add `stake`, from `bank_share` of a fixed bank."""
    return bets.with_columns(stake=(pl.col("bank_share") * bank / RISK_PER_STAKE).round(10))


def compounded_stakes(bets: pl.DataFrame, bank: float) -> pl.DataFrame:
    """Add `stake`, from the bank as it stood before each round. An empty bank stops the bets."""
    # A round cannot risk more than the bank holds.
    bets = capped(bets, 1.0)
    returns = (
        settle(stakes(bets, 1.0))
        .group_by("cutoff")
        .agg(growth=(1 + pl.col("profit").sum()).clip(lower_bound=0))
        .sort("cutoff")
        .with_columns(pl.col("growth").cum_prod().shift(fill_value=1))
    )
    grown = stakes(bets, bank).join(returns, on="cutoff")
    staked = grown.with_columns((pl.col("stake") * pl.col("growth")).round(10)).drop("growth")
    return staked.filter(pl.col("stake") > 0)


def capped(bets: pl.DataFrame, round_cap: float, by: str = "cutoff") -> pl.DataFrame:
    room = round_cap / pl.col("bank_share").sum().over(by)
    return bets.with_columns(pl.col("bank_share") * room.clip(upper_bound=1))


def _share(bets: pl.DataFrame, strategy: Strategy, tiers: pl.DataFrame) -> pl.Expr:
    if strategy.staking == "flat":
        return pl.lit(strategy.flat_share)
    if strategy.staking == "kelly":
        kelly = pl.col("edge") / (pl.col("net_odds") - 1)
        return (strategy.kelly_fraction * kelly).clip(0, strategy.kelly_cap)
    by_margin = tiers["margin_above", "bank_share"].rows()
    return pl.lit(pl.Series(tier_shares(bets["margin"].to_numpy(), by_margin)))
