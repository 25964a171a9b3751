"""The registry of bookmakers and exchanges."""

from pipeline.core.reference import data_rows

_BOOKMAKERS = data_rows("bookmakers.csv")
# Each lower-case code and name, with the name that the tables use.
BOOKMAKER_NAMES = {
    row[spelling].lower(): row["bookmaker"]
    for row in _BOOKMAKERS
    for spelling in ("code", "bookmaker")
}
UNNAMED_BOOKMAKER = "Own"
EXCHANGES = sorted({row["bookmaker"] for row in _BOOKMAKERS if row["kind"] == "exchange"})


def bookmaker_name(spelling: str) -> str:
    return BOOKMAKER_NAMES.get(spelling.strip().lower(), spelling.strip().title())
