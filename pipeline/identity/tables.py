"""Identity's findings as frames."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from pipeline.core.competitions import COMPETITIONS
from pipeline.core.sources import SOURCES
from pipeline.identity.linking import Linker, alias_advice
from pipeline.identity.names import Clubs
from pipeline.identity.register import Pairing, Sighting

KEY = ["source", "source_id"]
UNMATCHED = dict.fromkeys((*KEY, "kind", "reason"), pl.String)
LINKS = dict.fromkeys((*KEY, "match_id", *Pairing._fields), pl.String()) | {
    "rank": pl.Int64(),
    "is_on_the_day": pl.Boolean(),
}


class Identities(NamedTuple):
    # The match of each sighting that has one.
    links: pl.DataFrame
    club_names: pl.DataFrame
    unmatched: pl.DataFrame


def identify(
    sightings: pl.DataFrame,
    clubs: Clubs,
    known_names: Sequence[Mapping[str, Any]],
    other_names: Iterable[tuple[str, str]],
) -> Identities:
    """`known_names` come from other seasons. `other_names` are kept if they mean a known club."""
    for known in known_names:
        if known["has_played"]:
            clubs.learn(known["country"], known["name"], known["club"])
    ordered = sightings.sort("last_copy", "match_date", "source_id", descending=True)
    is_described = pl.all_horizontal(pl.col("home_name", "away_name").is_not_null())
    linker = Linker(clubs)
    columns = (column.to_list() for column in ordered.filter(is_described).select(Sighting._fields))
    linker.link(list(map(Sighting._make, zip(*columns, strict=True))))
    for known in known_names:
        if not clubs.find(known["country"], known["name"]):
            clubs.learn(known["country"], known["name"], known["club"])
    for country, name in other_names:
        clubs.find(country, name)
    links = [
        (
            one.source,
            one.source_id,
            match_id,
            *match.pairing,
            SOURCES.index(one.source) * 1000 + place,
            one is match.best or one.is_near(match.best),
        )
        for match_id, match in linker.register.identified()
        for place, one in enumerate(match.sightings)
    ]
    undescribed = ordered.filter(~is_described, pl.col("status").ne_missing("postponed"))
    unmatched = pl.DataFrame(list(_unmatched(linker, undescribed)), UNMATCHED, orient="row")
    names = dict.fromkeys(("country", "name", "club"), pl.String)
    return Identities(
        pl.DataFrame(links, LINKS, orient="row"),
        pl.DataFrame(sorted(clubs.spellings()), names, orient="row"),
        unmatched.join(sightings, on=KEY).select(
            "kind",
            "competition",
            "season",
            "match_date",
            subject=pl.coalesce(pl.col("home_name") + " v " + pl.col("away_name"), "source_id"),
            reason=pl.col("source") + ": " + pl.col("reason"),
        ),
    )


def _unused(linker: Linker) -> Iterator[tuple[str, str, str, str]]:
    """A file may cover whole seasons that have no results here, so each cause is given once."""
    groups = defaultdict(list)
    for one, reason in linker.unused:
        groups[one.source, one.competition, one.season, reason].append(one)
    for (source, *_, reason), (latest, *others) in groups.items():
        more = f". So it is with {len(others):,} more that season" if others else ""
        kind = "xG unused" if source == "xg" else "line-up unused"
        yield source, latest.source_id, kind, reason + more


def _unmatched(linker: Linker, undescribed: pl.DataFrame) -> Iterator[tuple[str, str, str, str]]:
    for sighting, reason in linker.unmatched:
        yield sighting.source, sighting.source_id, "match left out", reason
    yield from _unused(linker)
    left_out = {sighting for sighting, _ in linker.unmatched}
    for sighting, name in linker.strangers:
        advice = alias_advice(COMPETITIONS[sighting.competition].country, name)
        fate = "is not a known club" if sighting in left_out else "is kept as a club of its own"
        reason = f"'{name}' {fate}. If football-data knows it: {advice}"
        yield sighting.source, sighting.source_id, "new club", reason
    for source, source_id in undescribed["source", "source_id"].iter_rows():
        reason = "its clubs are not given. Import the listing that names it."
        yield source, source_id, "match left out", reason
