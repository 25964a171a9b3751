-- The played matches that each strategy could have bet on.
-- slice: true
from strategy_games where is_played
