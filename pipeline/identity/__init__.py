"""One identity for each club and match, whichever sources report them."""
