"""One name for each club, bookmaker and match, whichever sources give them."""
