"""The matches known so far, and the sightings that sources give of them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from operator import attrgetter
from typing import NamedTuple

from pipeline.core.competitions import COMPETITIONS
from pipeline.identity.names import club_key

DAY = attrgetter("best.match_date")


class Sighting(NamedTuple):
    """What one source says of one match: a row of the `sightings` table."""

    source: str
    source_id: str
    competition: str
    season: str
    stage: str | None
    status: str | None
    match_date: date
    days_late: int
    home_name: str
    away_name: str
    home_text_name: str | None
    away_text_name: str | None
    home_goals: int | None
    away_goals: int | None
    first_copy: int
    last_copy: int

    @property
    def country(self) -> str:
        return COMPETITIONS[self.competition].country

    @property
    def names(self) -> tuple[str, str]:
        return self.home_name, self.away_name

    @property
    def spellings(self) -> tuple[list[str], list[str]]:
        """Each side's names, the header's before the commentary's."""
        return (
            [name for name in (self.home_name, self.home_text_name) if name],
            [name for name in (self.away_name, self.away_text_name) if name],
        )

    @property
    def score(self) -> tuple[int, int] | None:
        if self.home_goals is None or self.away_goals is None:
            return None
        return self.home_goals, self.away_goals

    @property
    def is_unplayed(self) -> bool:
        """A commentary that does not say how it ended is still of a match that took place."""
        return self.status not in ("played", None)

    @property
    def is_off(self) -> bool:
        return self.status in ("postponed", "abandoned")

    @property
    def possible_days(self) -> Iterator[date]:
        return (self.match_date - timedelta(days) for days in range(self.days_late + 1))

    def is_near(self, other: "Sighting") -> bool:
        """Whether the two can be of one day, allowing a day for time zones."""
        return (
            -other.days_late - 1 <= (self.match_date - other.match_date).days <= self.days_late + 1
        )


class Pairing(NamedTuple):
    competition: str
    season: str
    stage: str
    home_team: str
    away_team: str

    @property
    def teams(self) -> tuple[str, str]:
        return self.home_team, self.away_team

    @property
    def may_repeat(self) -> bool:
        return self.stage != "league" or COMPETITIONS[self.competition].pairings_repeat


@dataclass(eq=False, slots=True)
class Match:
    """`best` is the first sighting that says it was played, or else the first of all."""

    pairing: Pairing
    best: Sighting
    sightings: list[Sighting] = field(default_factory=list)

    @property
    def is_played(self) -> bool:
        return self.best.status == "played"

    @property
    def is_off(self) -> bool:
        return not self.is_played and any(
            one.is_off and one.is_near(self.best) for one in self.sightings
        )


class Register:
    def __init__(self) -> None:
        self.by_pairing: dict[Pairing, list[Match]] = {}
        self.by_day: dict[tuple[str, date], list[Match]] = defaultdict(list)
        self._by_club_day: dict[tuple[str, str, date], Match] = {}

    def meetings(self, pairing: Pairing) -> list[Match]:
        matches = self.by_pairing.get(pairing, [])
        return sorted(matches, key=DAY) if len(matches) > 1 else matches[:]

    def rival(self, pairing: Pairing, sighting: Sighting) -> Match | None:
        """A match that either club already has on the sighting's day, if both days are exact."""
        day = sighting.match_date
        for club in () if sighting.days_late else (pairing.home_team, pairing.away_team):
            match = self._by_club_day.get((sighting.country, club, day))
            if match and match.best.match_date == day:
                return match
        return None

    def add(self, pairing: Pairing, sighting: Sighting) -> None:
        match = Match(pairing, sighting, [sighting])
        self.by_pairing.setdefault(pairing, []).append(match)
        self._file_by_day(match)

    def attach(self, match: Match, sighting: Sighting) -> None:
        match.sightings.append(sighting)
        if sighting.status == "played" and not match.is_played:
            self.by_day[match.pairing.competition, match.best.match_date].remove(match)
            match.best = sighting
            self._file_by_day(match)

    def identified(self) -> Iterator[tuple[str, Match]]:
        """Each match with its id, which holds no date and so survives a postponement."""
        for pairing in self.by_pairing:
            competition, season, stage, home, away = pairing
            stem = f"{competition}_{season}_{club_key(home)}_v_{club_key(away)}"
            stem += "_play-off" if stage == "play-off" else ""
            for number, match in enumerate(self.meetings(pairing), 1):
                yield (stem if number == 1 else f"{stem}_{number}"), match

    def _file_by_day(self, match: Match) -> None:
        pairing, day = match.pairing, match.best.match_date
        self.by_day[pairing.competition, day].append(match)
        if not (match.best.days_late or match.best.is_off):
            country = match.best.country
            self._by_club_day[country, pairing.home_team, day] = match
            self._by_club_day[country, pairing.away_team, day] = match
