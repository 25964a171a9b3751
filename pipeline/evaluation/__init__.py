"""How good the prices and the bets were."""
