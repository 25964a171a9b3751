"""Clubs that football-data's results do not name, and whether anything else confirms them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pipeline.core.sources import FEED, TYPED_BY_THE_USER
from pipeline.identity.names import shortens
from pipeline.identity.register import Sighting


@dataclass
class Newcomer:
    name: str
    # Those that were placed in a match, starting with the one that made it a club.
    sightings: list[Sighting] = field(default_factory=list)
    is_confirmed: bool = False

    def add(self, sighting: Sighting, spellings: list[str]) -> None:
        """A result confirms the club, and so does a second publisher that names it."""
        self.sightings.append(sighting)
        is_second = sighting.source not in (self.sightings[0].source, FEED, *TYPED_BY_THE_USER)
        # A listing under quite another name shows a match, but not that this name is right.
        is_named = any(shortens(self.name, one) or shortens(one, self.name) for one in spellings)
        self.is_confirmed |= sighting.status == "played" or (is_second and is_named)

    def to_point_out(self) -> Iterator[tuple[Sighting, str]]:
        """Every sighting of an unconfirmed club, so that none of its matches is bet on."""
        if not self.is_confirmed:
            yield from ((one, self.name) for one in self.sightings)
        elif not self.sightings[0].is_unplayed:
            # It is a real club, but football-data may have it under another name. Its first season
            # gets the note, which then stays put when only later seasons are linked again.
            played = (one for one in self.sightings if not one.is_unplayed)
            yield min(played, key=lambda one: one.season), self.name
