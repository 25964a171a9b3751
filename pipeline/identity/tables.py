"""Identity's findings as frames."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from pipeline.core.competitions import COMPETITIONS
from pipeline.core.sources import SOURCES
from pipeline.identity.linking import Linker, alias_advice
from pipeline.identity.names import Clubs
from pipeline.identity.register import Pairing, Sighting

UNMATCHED = dict.fromkeys(("source", "source_id", "kind", "reason"), pl.String)
LINKS = {
    **dict.fromkeys(("source", "source_id", "match_id"), pl.String),
    "rank": pl.Int64,
    "is_on_the_day": pl.Boolean,
}


@dataclass(frozen=True)
class Identities:
    matches: pl.DataFrame
    links: pl.DataFrame
    club_names: pl.DataFrame
    unmatched: pl.DataFrame


def clubs_from(aliases: pl.DataFrame) -> Clubs:
    shipped, own = (
        aliases.filter(is_own=is_own).select("country", "alias", "club").rows()
        for is_own in (False, True)
    )
    return Clubs(shipped, own)


def identify(
    sightings: pl.DataFrame, aliases: pl.DataFrame, other_names: pl.DataFrame
) -> Identities:
    """`other_names` (country, name) join `club_names` if they turn out to be known."""
    ordered = sightings.sort("last_copy", "match_date", "source_id", descending=True)
    is_described = pl.all_horizontal(pl.col("home_name", "away_name").is_not_null())
    linker = Linker(clubs_from(aliases))
    linker.link(
        list(map(Sighting._make, ordered.filter(is_described).select(Sighting._fields).iter_rows()))
    )
    for country, name in other_names.iter_rows():
        linker.clubs.find(country, name)
    identified = list(linker.register.identified())
    links = [
        (
            one.source,
            one.source_id,
            match_id,
            SOURCES.index(one.source) * 1000 + place,
            one is match.best or one.is_near(match.best),
        )
        for match_id, match in identified
        for place, one in enumerate(match.sightings)
    ]
    undescribed = ordered.filter(~is_described, pl.col("status").ne_missing("postponed"))
    return Identities(
        matches=pl.DataFrame(
            [(match_id, *match.pairing) for match_id, match in identified],
            schema=dict.fromkeys(("match_id", *Pairing._fields), pl.String),
            orient="row",
        ),
        links=pl.DataFrame(links, schema=LINKS, orient="row"),
        club_names=pl.DataFrame(
            linker.clubs.spellings(),
            schema=dict.fromkeys(("country", "name", "club"), pl.String),
            orient="row",
        ),
        unmatched=pl.DataFrame(
            list(_unmatched(linker, undescribed)), schema=UNMATCHED, orient="row"
        ),
    )


def _unmatched(linker: Linker, undescribed: pl.DataFrame) -> Iterator[tuple[str, str, str, str]]:
    for sighting, reason in linker.unmatched:
        yield sighting.source, sighting.source_id, "match left out", reason
    left_out = {sighting for sighting, _ in linker.unmatched}
    for sighting, name in linker.strangers:
        advice = alias_advice(COMPETITIONS[sighting.competition].country, name)
        fate = "is not a known club" if sighting in left_out else "is kept as a club of its own"
        reason = f"'{name}' {fate}. If football-data knows it: {advice}"
        yield sighting.source, sighting.source_id, "new club", reason
    for source, source_id in undescribed["source", "source_id"].iter_rows():
        reason = "its clubs are not given. Import the listing that names it."
        yield source, source_id, "match left out", reason
