"""Decide which match each source's sighting is of, or say why that cannot be told."""

import csv
import io
from collections import defaultdict
from dataclasses import dataclass, field

from pipeline.core import clock
from pipeline.core.competitions import COMPETITIONS
from pipeline.core.sources import SOURCES, TYPED_BY_THE_USER
from pipeline.identity.divisions import Division
from pipeline.identity.evidence import learn_names, located, sides
from pipeline.identity.meetings import is_another, is_copy, moved, nearest, saved_late
from pipeline.identity.names import Clubs
from pipeline.identity.register import Match, Pairing, Register, Sighting


@dataclass
class Linker:
    clubs: Clubs
    register: Register = field(default_factory=Register)
    unmatched: list[tuple[Sighting, str]] = field(default_factory=list)
    # Names that stand as clubs of their own, though football-data may know them by another.
    strangers: list[tuple[Sighting, str]] = field(default_factory=list)
    _divisions: dict[tuple[str, str], Division] = field(
        default_factory=lambda: defaultdict(Division)
    )

    def link(self, sightings: list[Sighting]) -> None:
        """Sightings come newest copy first, so that a later copy corrects an earlier one."""
        by_source: dict[str, list[Sighting]] = {source: [] for source in SOURCES}
        for sighting in (one for one in sightings if one.competition):
            by_source[sighting.source].append(sighting)
        self._add_results(by_source.pop("football-data"))
        self._add_fixtures(by_source.pop("fixtures"))
        learn_names(
            [one for group in by_source.values() for one in group], self.register, self.clubs
        )
        for group in by_source.values():
            learn_names(group, self.register, self.clubs)
            for sighting in sorted(group, key=lambda one: (one.status != "played", one.days_late)):
                self._add_other(sighting)
        for sighting in (one for one in sightings if not one.competition):
            self._add_unplaced(sighting)

    def _division(self, sighting: Sighting) -> Division:
        return self._divisions[sighting.competition, sighting.season]

    def _football_data_pairing(self, sighting: Sighting) -> Pairing:
        country = sighting.country
        home = self.clubs.add(country, sighting.home_name)
        away = self.clubs.add(country, sighting.away_name)
        members = self._division(sighting).members
        members[home] += 1
        members[away] += 1
        return _pairing(sighting, home, away)

    def _add_results(self, results: list[Sighting]) -> None:
        for result in results:
            self._division(result).add_result(result)
        for result in results:
            pairing, division = self._football_data_pairing(result), self._division(result)
            meetings = self.register.by_pairing.get(pairing, ())
            copies = (one for one in meetings if is_copy(result, one.best, pairing, division))
            if same := next(copies, None):
                self.register.attach(same, result)
            elif reason := self._clash(result, pairing):
                self.unmatched.append((result, reason))
            else:
                self.register.add(pairing, result)

    def _add_fixtures(self, fixtures: list[Sighting]) -> None:
        """A name that the results lack may be a second spelling, which its own result shows."""
        learn_names(fixtures, self.register, self.clubs)
        followed = {
            (competition, clock.start_year(season) + years_on)
            for competition, season in self._divisions
            for years_on in (0, 1)
            if self._divisions[competition, season].is_complete
        }
        for fixture in fixtures:
            is_followed = (fixture.competition, clock.start_year(fixture.season)) in followed
            for name in (fixture.home_name, fixture.away_name):
                if is_followed and not self.clubs.find(fixture.country, name):
                    self._add_stranger(fixture, name)
            if reason := self._place(fixture, self._football_data_pairing(fixture)):
                self.unmatched.append((fixture, reason))

    def _add_unplaced(self, sighting: Sighting) -> None:
        if placed := located(sighting, self.register, self.clubs):
            learn_names([placed], self.register, self.clubs)
            self._add_other(placed)
        else:
            reason = "it names no competition, and no known match has its clubs, day and score"
            self.unmatched.append((sighting, reason))

    def _add_other(self, sighting: Sighting) -> None:
        division, country = self._division(sighting), sighting.country
        is_complete = division.is_complete and not COMPETITIONS[sighting.competition].is_cup
        teams = []
        for club, names in zip(sides(sighting, self.clubs), sighting.spellings, strict=True):
            if (
                division.members
                and club not in division.members
                and (is_complete or (club is None and sighting.stage != "cup"))
            ):
                where = f"football-data's {sighting.competition} in {sighting.season}"
                advice = alias_advice(country, names[0])
                self.unmatched.append(
                    (sighting, f"'{names[0]}' is not a club of {where}. {advice}")
                )
                return
            teams.append(club or self._add_stranger(sighting, names[0]))
        if reason := self._place(sighting, _pairing(sighting, *teams)):
            self.unmatched.append((sighting, reason))
            return
        # Only now, since a sighting that is left out may have its sides the wrong way round.
        for club, names in zip(teams, sighting.spellings, strict=True):
            for name in (one for one in names if not self.clubs.find(country, one)):
                self.clubs.learn(country, name, club)

    def _add_stranger(self, sighting: Sighting, name: str) -> str:
        country = sighting.country
        has_football_data = any(
            division.members and COMPETITIONS[competition].country == country
            for (competition, _), division in self._divisions.items()
        )
        if has_football_data and not self.clubs.is_aliased(country, name):
            self.strangers.append((sighting, name))
        return self.clubs.add(country, name)

    def _place(self, sighting: Sighting, pairing: Pairing) -> str | None:
        """Join the sighting to a match or begin one, or else say why not."""
        division, play_off = self._division(sighting), pairing._replace(stage="play-off")
        meetings = self.register.meetings(pairing)
        near = [
            match
            for match in (*meetings, *self.register.meetings(play_off))
            if sighting.is_near(match.best)
        ]
        became, clash = moved(sighting, meetings, division), self._clash(sighting, pairing)
        if near:
            self.register.attach(near[0], sighting)
        elif became and (sighting.is_unplayed or not clash):
            self.register.attach(became, sighting)
        elif clash:
            return clash
        elif not meetings or (pairing.may_repeat and is_another(sighting, meetings, division)):
            self.register.add(pairing, sighting)
        elif match := saved_late(sighting, meetings):
            self.register.attach(match, sighting)
        elif division.has_ended_by(sighting.match_date) and not pairing.may_repeat:
            self.register.add(play_off, sighting)
        else:
            day = nearest(sighting, meetings).best.match_date
            return f"this {pairing.stage} match is dated {day} elsewhere"
        return None

    def _clash(self, sighting: Sighting, pairing: Pairing) -> str | None:
        """Why a sighting cannot begin a match. A club plays once a day, so a second is a slip."""
        if pairing.home_team == pairing.away_team:
            return f"both sides are {pairing.home_team}"
        host = sighting.home_text_name
        if host and self.clubs.find(sighting.country, host) == pairing.away_team:
            return f"its own lines have {host} at home"
        rival = self.register.rival(pairing, sighting)
        if not (rival and _overrules(rival, sighting, pairing)):
            return None
        other = rival.best
        source = "football-data" if other.source == "fixtures" else other.source
        who = "a later copy" if other.source == sighting.source else source
        where = "" if other.competition == sighting.competition else f" in {other.competition}"
        return f"{who} has {other.home_name} v {other.away_name}{where} that day instead"


def alias_advice(country: str, name: str) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow([country, name, "<football-data's name>"])
    return f"Add to aliases.csv: {line.getvalue()}"


def _pairing(sighting: Sighting, home: str, away: str) -> Pairing:
    stage = sighting.stage or ("cup" if COMPETITIONS[sighting.competition].is_cup else "league")
    return Pairing(sighting.competition, sighting.season, stage, home, away)


def _overrules(rival: Match, sighting: Sighting, pairing: Pairing) -> bool:
    other = rival.best
    if sighting.is_off or rival.is_off:
        return False
    if other.source != sighting.source:
        # A league fixture can give way to a cup tie without any source saying so.
        is_typed = sighting.source in TYPED_BY_THE_USER
        return rival.is_played or (is_typed and rival.pairing.stage == pairing.stage)
    # Matches that were first listed together both stand, even if a truncated copy has lost one.
    is_respelt = other.first_copy != sighting.first_copy and other.score == sighting.score
    return (
        other.competition == sighting.competition
        and other.last_copy > sighting.last_copy
        and (other.first_copy > sighting.last_copy or is_respelt)
        and (rival.is_played or sighting.status != "played")
    )
