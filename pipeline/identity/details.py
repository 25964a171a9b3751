"""Line-ups and xG add detail to a match that another source has shown. They never begin one."""

from collections.abc import Iterator

from pipeline.identity.evidence import learn_names, located, sides
from pipeline.identity.names import Clubs, shortens
from pipeline.identity.register import Match, Pairing, Register, Sighting

STAGES = ("league", "play-off", "cup")
NO_MATCH = "no known match has its clubs and day. football-data lists no play-offs or cup ties"


def attach_details(
    details: list[Sighting], register: Register, clubs: Clubs
) -> Iterator[tuple[Sighting, str]]:
    """Join each to its match. Those that have none are given back, with the reason."""
    placed = []
    for detail in details:
        if found := detail if detail.competition else located(detail, register, clubs):
            placed.append(found)
        else:
            yield detail, NO_MATCH
    learn_names(placed, register, clubs)
    for detail in placed:
        known = sides(detail, clubs)
        match = _between_its_clubs(detail, known, register) or _by_one_club(detail, known, register)
        if reason := _objection(detail, known, match):
            yield detail, reason
        elif match:
            match.sightings.append(detail)


def _between_its_clubs(
    detail: Sighting, known: list[str | None], register: Register
) -> Match | None:
    home, away = known
    if not (home and away):
        return None
    meetings = [
        match
        for stage in ([detail.stage] if detail.stage else STAGES)
        for match in register.meetings(
            Pairing(detail.competition, detail.season, stage, home, away)
        )
    ]
    for match in meetings:
        # Sources may still disagree on the day of a match that is to come.
        if any(map(detail.is_near, [match.best] if match.is_played else match.sightings)):
            return match
    # An estimated date is only when the sheet was saved, which can be long after the match.
    before = [match for match in meetings if match.best.match_date < detail.match_date]
    return before[0] if detail.days_late and len(before) == 1 else None


def _by_one_club(detail: Sighting, known: list[str | None], register: Register) -> Match | None:
    """A provider's name may be another club's too, as Wimbledon is for AFC Wimbledon.

    Or it may be one that a publisher gave the same club, in a league that has no results here.
    """
    for match in register.by_day.get((detail.competition, detail.match_date), ()):
        pairs = list(zip(known, detail.names, match.pairing.teams, strict=True))
        is_alike = all(
            club == team or shortens(name, team) or shortens(team, name)
            for club, name, team in pairs
        )
        if is_alike and not detail.days_late and any(club == team for club, _, team in pairs):
            return match
    return None


def _objection(detail: Sighting, known: list[str | None], match: Match | None) -> str | None:
    if match is None:
        for club, name in zip(known, detail.names, strict=True):
            if club is None:
                return f"'{name}' is not a known club. Import its results, or add it to aliases.csv"
        return NO_MATCH
    if detail.status != "played":
        return None
    if not (match.is_played and match.best.score):
        return "the match has no result"
    if detail.score not in (None, match.best.score):
        return f"its score is not the one that {match.best.source} gives"
    return None
