"""From the raw archive to commentary and matches."""

import polars as pl

from pipeline.core.reference import DATA
from pipeline.defs.build import CHANGED, Build, sql_asset
from pipeline.identity.names import Alias, Clubs
from pipeline.identity.register import Sighting
from pipeline.identity.tables import Identities, identify
from pipeline.ingest.readers.user_tables import read_aliases, read_corrections, read_deductions
from pipeline.storage.fingerprints import fingerprint
from pipeline.storage.queries import query_file

MERGED = "merged_sightings"
# A season is linked together with the one before, which shows who its clubs are.
TO_LINK = f"""
    select {", ".join(Sighting._fields)} from merged_sightings
    where season[:4]::integer in (select season[:4]::integer - unnest([0, 1]) from changed)
"""
# Clubs take football-data's spelling in every season, even if only its fixtures have it.
FIXTURE_NAMES = """
    select name from (select source, unnest([home_name, away_name]) as name from merged_sightings)
    where source in ('fixtures', 'football-data')
    group by name having bool_and(source = 'fixtures') order by name
"""
KEPT_NAMES = f"""
    select country, name, club, bool_or(status = 'played') as has_played
    from club_names join (
        select country, unnest([home_team, away_team]) as club, status
        from matches where not {CHANGED}
    ) using (country, club)
    group by all order by all
"""
TYPED_NAMES = """
    select country, unnest([home_name, away_name])
    from own_scores join competitions using (competition)
    union all
    select country, d.name from listed_deductions as d join competitions using (competition)
"""


def commentary(build: Build) -> None:
    build.db.write("commentary", query_file("commentary").sql)
    build.db.write("commentaries", "from commentary_copies")


def matches(build: Build) -> None:
    db, home = build.db, build.home
    aliases = read_aliases(DATA / "club_aliases.csv").rows(), read_aliases(home.aliases).rows()
    scores = read_corrections(home.corrections).filter(_is_known(build, "match_date"))
    db.stash("own_scores", scores)
    deductions = pl.concat(
        read_deductions(path).with_columns(is_own=path == home.deductions)
        for path in (DATA / "points_deductions.csv", home.deductions)
    ).filter(_is_known(build, "date"))
    db.stash("listed_deductions", deductions)
    db.stash(MERGED)
    evidence = build.fingerprints.digests("name_evidence"), db.column(FIXTURE_NAMES)
    inputs = aliases, scores.rows(), deductions["name"].to_list(), evidence
    with build.changed_seasons("matches/seasons", MERGED, [MERGED], inputs) as changed:
        linked, found = _link(build, changed, aliases)
        unmatched = found.unmatched.filter(pl.col("season").is_in(linked))
        db.replace("private.unmatched", unmatched, CHANGED)
        db.write("club_names", found.club_names)
        db.stash("links", found.links)
        # A correction finds its match by its clubs' names.
        corrections = (scores.rows(), found.club_names.rows()) if len(scores) else None
        _write_seasons_that_differ(build, linked, corrections)
    db.stash("named_deductions")
    db.write("deductions", query_file("deductions").sql)
    db.write("private.file_notes", "from unread")


def _link(
    build: Build, seasons: list[str], aliases: tuple[list[Alias], list[Alias]]
) -> tuple[list[str], Identities]:
    """Link these seasons, or all if that changes what a name means. Say which were linked."""
    db = build.db
    kept = db.rows(KEPT_NAMES) if db.has("matches") else []
    other_names = db.query(TYPED_NAMES).rows() + [row[:2] for some in aliases for row in some]
    found = identify(db.query(TO_LINK), Clubs(*aliases), kept, other_names)
    others = build.fingerprints.digests(MERGED).keys() - seasons
    if not others or set(found.club_names.rows()) == set(db.table("club_names").rows()):
        return seasons, found
    # If this run is stopped, the next must link them all too.
    build.fingerprints.forget("matches")
    db.stash_changed("season", every := [*seasons, *others])
    return _link(build, every, aliases)


def _write_seasons_that_differ(build: Build, linked: list[str], corrections: object) -> None:
    """A new result has every season linked again, but nearly all come out as they were."""
    db, work = build.db, "matches/written"
    held, digests = build.fingerprints.held(work), build.fingerprints.digests("linked_sightings")
    wanted = {season: held[season] for season in held.keys() - linked}
    wanted |= {season: fingerprint(digests.get(season), corrections) for season in linked}
    with build.fingerprints.changed(work, wanted) as seasons:
        db.stash_changed("season", seasons)
        db.replace("sightings", f"from linked_sightings where {CHANGED}", CHANGED)
        changed = f"from main.sightings where {CHANGED}"
        db.replace("matches", db.expanded(query_file("matches").sql, sightings=changed), CHANGED)


def _is_known(build: Build, day: str) -> pl.Expr:
    """As of a past time, that day's matches may not have ended, nor its rulings been made."""
    as_of = build.facts["results_as_of"]
    return pl.col(day).lt(as_of.date()) if as_of else pl.col(day).le(build.facts["today"])


ASSETS = [
    sql_asset("commentary", commentary, also=["commentaries"]),
    sql_asset(
        "matches",
        matches,
        queries=["from merged_sightings"],
        also=["sightings", "club_names", "deductions", "unmatched", "file_notes"],
        uses=["own_files", "today"],
    ),
]
