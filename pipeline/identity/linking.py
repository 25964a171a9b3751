"""Decide which match each source's account is of, or say why that cannot be told."""

import csv
import io
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby

from pipeline.identity.evidence import learn_names, located, sides
from pipeline.identity.names import Clubs
from pipeline.identity.register import Match, Pairing, Register, Sighting
from pipeline.reference import COMPETITIONS

# Most trusted first. The first two are football-data's, whose names the clubs take.
SOURCES = ("football-data", "fixtures", "bbc", "espn", "sportinglife", "page", "csv", "odds")
# Where pairings repeat, a later copy that shifts a result by no more than this has redated it.
REDATED_WITHIN_DAYS = 14
PLAY_OFF_MONTHS = range(4, 9)


@dataclass
class Linker:
    clubs: Clubs
    register: Register = field(default_factory=Register)
    unmatched: list[tuple[Sighting, str]] = field(default_factory=list)
    # Names that stand as clubs of their own, though football-data may know them by another.
    strangers: list[tuple[Sighting, str]] = field(default_factory=list)
    _members: dict[tuple[str, str], Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    _last_result: dict[tuple[str, str], date] = field(default_factory=dict)

    def link(self, sightings: list[Sighting]) -> None:
        """Sightings come newest copy first, so that a later copy corrects an earlier one."""
        placed = [sighting for sighting in sightings if sighting.competition]
        by_source = {
            source: list(group)
            for source, group in groupby(
                sorted(placed, key=lambda sighting: SOURCES.index(sighting.source)),
                key=lambda sighting: sighting.source,
            )
        }
        self._add_results(by_source.pop("football-data", []))
        for sighting in by_source.pop("fixtures", []):
            self._place(sighting, *self._football_data_clubs(sighting))
        learn_names(
            [one for group in by_source.values() for one in group], self.register, self.clubs
        )
        for group in by_source.values():
            learn_names(group, self.register, self.clubs)
            for sighting in sorted(group, key=lambda one: (one.status != "played", one.days_late)):
                self._add_other(sighting)
        for sighting in (one for one in sightings if not one.competition):
            self._add_unplaced(sighting)

    def _add_unplaced(self, sighting: Sighting) -> None:
        if placed := located(sighting, self.register, self.clubs):
            learn_names([placed], self.register, self.clubs)
            self._add_other(placed)
        else:
            reason = "it names no competition, and no known match has its clubs, day and score"
            self.unmatched.append((sighting, reason))

    def _football_data_clubs(self, sighting: Sighting) -> tuple[str, str]:
        country = sighting.country
        home, away = (
            self.clubs.add(country, sighting.home_name),
            self.clubs.add(country, sighting.away_name),
        )
        members = self._members[sighting.competition, sighting.season]
        members[home] += 1
        members[away] += 1
        return home, away

    def _add_results(self, results: list[Sighting]) -> None:
        playing: dict[tuple[str, date, str], Sighting] = {}
        for result in results:
            competition, season, day = result.competition, result.season, result.match_date
            home, away = self._football_data_clubs(result)
            pairing = Pairing(competition, season, result.stage or "league", home, away)
            meetings = self.register.by_pairing.get(pairing, ())
            same = next((match for match in meetings if _is_copy(result, match.best)), None)
            rival = playing.get((competition, day, home)) or playing.get((competition, day, away))
            if home == away:
                self.unmatched.append((result, f"both sides are {home}"))
            elif same:
                self.register.attach(same, result)
            elif rival and rival.first_copy > result.last_copy:
                reason = f"a later copy has {rival.home_name} v {rival.away_name} that day instead"
                self.unmatched.append((result, reason))
            else:
                self.register.add(pairing, result)
                playing[competition, day, home] = playing[competition, day, away] = result
                last = self._last_result.get((competition, season), day)
                self._last_result[competition, season] = max(day, last)

    def _add_other(self, sighting: Sighting) -> None:
        members = self._members.get((sighting.competition, sighting.season), Counter())
        # Until its clubs have played twice, a division's list of them may be incomplete.
        is_complete = (
            members.total() >= 2 * len(members) > 0
            and not COMPETITIONS[sighting.competition].is_cup
        )
        teams = []
        for club, names in zip(sides(sighting, self.clubs), sighting.spellings, strict=True):
            if (
                members
                and club not in members
                and (is_complete or (club is None and sighting.stage != "cup"))
            ):
                where = f"football-data's {sighting.competition} in {sighting.season}"
                advice = alias_advice(sighting.country, names[0])
                self.unmatched.append(
                    (sighting, f"'{names[0]}' is not a club of {where}. {advice}")
                )
                return
            teams.append(club or self._add_stranger(sighting, names))
        self._place(sighting, *teams)

    def _add_stranger(self, sighting: Sighting, names: list[str]) -> str:
        club = self.clubs.add(sighting.country, names[0])
        for name in names[1:]:
            self.clubs.learn(sighting.country, name, club)
        countries = {COMPETITIONS[competition].country for competition, _ in self._members}
        if sighting.country in countries and not self.clubs.is_aliased(sighting.country, names[0]):
            self.strangers.append((sighting, names[0]))
        return club

    def _place(self, sighting: Sighting, home: str, away: str) -> None:
        competition = COMPETITIONS[sighting.competition]
        stage = sighting.stage or ("cup" if competition.is_cup else "league")
        pairing = Pairing(sighting.competition, sighting.season, stage, home, away)
        play_off = pairing._replace(stage="play-off")
        meetings = self.register.meetings(pairing)
        near = [
            match
            for match in (*meetings, *self.register.meetings(play_off))
            if sighting.is_near(match.best)
        ]
        if home == away:
            self.unmatched.append((sighting, f"both sides are {home}"))
        elif match := near[0] if near else _moved(sighting, meetings):
            self.register.attach(match, sighting)
        elif not meetings or stage != "league" or competition.pairings_repeat:
            self.register.add(pairing, sighting)
        elif sighting.days_late and _ended_before(meetings[0], sighting):
            self.register.attach(meetings[0], sighting)
        elif self._is_after_the_season(sighting):
            self.register.add(play_off, sighting)
        else:
            played_on = meetings[0].best.match_date
            self.unmatched.append((sighting, f"this league match is dated {played_on} elsewhere"))

    def _is_after_the_season(self, sighting: Sighting) -> bool:
        last = self._last_result.get((sighting.competition, sighting.season), date.max)
        return sighting.match_date > last and sighting.match_date.month in PLAY_OFF_MONTHS


def alias_advice(country: str, name: str) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([country, name, "<football-data's name>"])
    return f"Add to aliases.csv: {line.getvalue()}"


def _is_copy(result: Sighting, newer: Sighting) -> bool:
    """Whether two results with one pairing are one match."""
    days_apart = abs((result.match_date - newer.match_date).days)
    replaced = newer.first_copy > result.last_copy
    if COMPETITIONS[result.competition].pairings_repeat:
        return days_apart == 0 or (replaced and days_apart <= REDATED_WITHIN_DAYS)
    return days_apart == 0 or newer.last_copy > result.last_copy or result.score == newer.score


def _moved(sighting: Sighting, meetings: list[Match]) -> Match | None:
    """The meeting that a match became, if it was not played on the day first given."""
    if sighting.status not in ("played", None):
        for match in meetings:
            if match.best.match_date > sighting.match_date:
                return match
    return next((match for match in meetings if not match.is_played), None)


def _ended_before(match: Match, sighting: Sighting) -> bool:
    """A commentary's own date is only when it was saved, which can be long after the match."""
    return match.best.match_date < sighting.match_date and match.best.score == sighting.score
