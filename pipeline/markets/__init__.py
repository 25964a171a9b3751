"""The score matrix, the markets priced from it, and odds as people write them."""
