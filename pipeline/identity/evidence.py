"""Learn which club a name means from the matches that it played. Likeness alone never decides."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pipeline.core.competitions import COMPETITIONS
from pipeline.identity.names import Clubs, shortens
from pipeline.identity.register import Match, Register, Sighting

Name = tuple[str, str]
# With neither club known, a name needs this many matches that agree on day, venue and score.
MIN_COINCIDENCES = 4
MIN_AGREEMENT = 0.8


def learn_names(sightings: list[Sighting], register: Register, clubs: Clubs) -> None:
    """Each name learnt helps to place its opponents, so repeat until none is."""
    while True:
        sightings = [sighting for sighting in sightings if None in sides(sighting, clubs)]
        learnt = dict(_proven_names(sightings, register, clubs))
        if not learnt:
            return
        for (country, name), club in learnt.items():
            clubs.learn(country, name, club)


def located(sighting: Sighting, register: Register, clubs: Clubs) -> Sighting | None:
    """A sighting that names no competition, placed in the one match that fits it."""
    found = []
    for competition in COMPETITIONS:
        tried = sighting._replace(competition=competition)
        known = sides(tried, clubs)
        for match in _on_its_days(tried, register):
            if _fits(match, tried, known) and (any(known) or _names_agree(match, tried)):
                found.append(tried._replace(season=match.pairing.season, stage=match.pairing.stage))
    return found[0] if len(found) == 1 else None


def sides(sighting: Sighting, clubs: Clubs) -> list[str | None]:
    """The home and away clubs. A header and its commentary name the same two, however spelt."""
    country, find = sighting.country, clubs.find
    home_text, away_text = sighting.home_text_name, sighting.away_text_name
    return [
        find(country, sighting.home_name) or (find(country, home_text) if home_text else None),
        find(country, sighting.away_name) or (find(country, away_text) if away_text else None),
    ]


def _proven_names(
    sightings: list[Sighting], register: Register, clubs: Clubs
) -> Iterator[tuple[Name, str]]:
    proofs: dict[Name, Counter[str]] = defaultdict(Counter)
    coincidences: dict[Name, Counter[str]] = defaultdict(Counter)
    trials: Counter[Name] = Counter()
    for sighting in sightings:
        known = sides(sighting, clubs)
        options = [
            match for match in _on_its_days(sighting, register) if _fits(match, sighting, known)
        ]
        proven = [match for match in options if any(known) or _names_agree(match, sighting)]
        for side, names in enumerate(sighting.spellings):
            if known[side]:
                continue
            name = (sighting.country, names[0])
            if len(proven) == 1:
                proofs[name][proven[0].pairing.teams[side]] += 1
            if sighting.score and any(
                match.is_played for match in _on_its_days(sighting, register)
            ):
                trials[name] += 1
                coincidences[name].update(
                    {match.pairing.teams[side] for match in options if match.is_played}
                )
    for name, votes in proofs.items():
        [(club, count)] = votes.most_common(1)
        if count >= MIN_AGREEMENT * votes.total():
            yield name, club
    for name, votes in coincidences.items():
        needed = max(MIN_COINCIDENCES, MIN_AGREEMENT * trials[name])
        leaders = [club for club, count in votes.items() if count >= needed]
        if len(leaders) == 1 and name not in proofs:
            yield name, leaders[0]


def _on_its_days(sighting: Sighting, register: Register) -> Iterator[Match]:
    for day in sighting.possible_days:
        yield from register.by_day.get((sighting.competition, day), ())


def _fits(match: Match, sighting: Sighting, known: list[str | None]) -> bool:
    if any(club and club != other for club, other in zip(known, match.pairing.teams, strict=True)):
        return False
    if sighting.score and match.best.score:
        return sighting.score == match.best.score
    # Without a score, only the very day of a match that went ahead is evidence.
    return sighting.days_late == 0 and not sighting.is_off


def _names_agree(match: Match, sighting: Sighting) -> bool:
    return all(
        any(shortens(club, name) for name in names)
        for club, names in zip(match.pairing.teams, sighting.spellings, strict=True)
    )
