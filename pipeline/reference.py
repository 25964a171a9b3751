"""The reference tables that ship with xgbet."""

import csv
from dataclasses import dataclass
from pathlib import Path

PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_ROOT = PACKAGE if (PACKAGE / "sql").is_dir() else PACKAGE.parent
DATA = _ROOT / "data"
SQL = _ROOT / "sql"


@dataclass(frozen=True)
class Competition:
    code: str
    name: str
    country: str
    tier: int | None
    # Whether one club can host another twice in a season, as in Scotland.
    pairings_repeat: bool
    bbc_slug: str
    espn_slug: str
    sporting_life_id: str

    @property
    def is_cup(self) -> bool:
        return self.tier is None


@dataclass(frozen=True)
class LeagueRules:
    competition: str
    # The year in which the first such season began.
    since: int
    # A club's matches, where that is not two against each rival.
    matches: int | None
    # Something is won or lost at each: 4 is under fourth place, and -3 is over the last three.
    lines: tuple[int, ...]


def data_rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader((DATA / name).read_text(encoding="utf-8").splitlines()))


COMPETITIONS = {
    row["competition"]: Competition(
        code=row["competition"],
        name=row["name"],
        country=row["country"],
        tier=int(row["tier"]) if row["tier"] else None,
        pairings_repeat=row["pairings_repeat"] == "true",
        bbc_slug=row["bbc_slug"],
        espn_slug=row["espn_slug"],
        sporting_life_id=row["sporting_life_id"],
    )
    for row in data_rows("competitions.csv")
}
# Each lower-case way of naming a competition, with its code.
COMPETITION_CODES = {
    spelling.lower(): competition.code
    for competition in COMPETITIONS.values()
    for spelling in (
        competition.code,
        competition.name,
        competition.bbc_slug,
        competition.espn_slug,
    )
    if spelling
}
_LEAGUE_RULES = [
    LeagueRules(
        competition=row["competition"],
        since=int(row["since"]),
        matches=int(row["matches"]) if row["matches"] else None,
        lines=tuple(map(int, row["lines"].split())),
    )
    for row in data_rows("league_rules.csv")
]
_BOOKMAKERS = data_rows("bookmakers.csv")
# Each lower-case code and name, with the name that the tables use.
BOOKMAKER_NAMES = {
    row[spelling].lower(): row["bookmaker"]
    for row in _BOOKMAKERS
    for spelling in ("code", "bookmaker")
}
UNNAMED_BOOKMAKER = "Own"
EXCHANGES = sorted({row["bookmaker"] for row in _BOOKMAKERS if row["kind"] == "exchange"})


def league_rules(competition: str, year: int) -> LeagueRules | None:
    """There are none for a league whose points carry on into a second stage."""
    begun = (one for one in _LEAGUE_RULES if one.competition == competition and one.since <= year)
    return max(begun, key=lambda one: one.since, default=None)


def bookmaker_name(spelling: str) -> str:
    return BOOKMAKER_NAMES.get(spelling.strip().lower(), spelling.strip().title())
