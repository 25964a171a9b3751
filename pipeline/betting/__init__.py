"""Odds, markets, selection, staking and settlement."""
