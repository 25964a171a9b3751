"""The append-only store of bets, and entering bets in it."""
