"""One identity for each club and match."""

from pipeline.assets.step import Build, Table, step
from pipeline.identity.tables import identify

OTHER_NAMES = """
    select distinct country, club
    from parsed_attempts join source_sightings using (sighting_id)
    join competitions using (competition)
    where club is not null
    union
    select country, unnest([home_name, away_name])
    from own_scores join competitions using (competition)
    union
    select country, alias from club_aliases
"""


@step(
    Table(
        "match_links",
        "Which match each source's account is of, most trusted first.",
        ("source", "source_id"),
    ),
    Table("club_names", "Every spelling that is known to mean a club.", ("country", "name")),
    Table("unmatched", "Accounts and names that could not be matched, with what would mend them."),
    group="matches",
    reads=(
        "sightings",
        "club_aliases",
        "competitions",
        "own_scores",
        "parsed_attempts",
        "source_sightings",
    ),
    key=("match_id",),
)
def match_identities(build: Build) -> None:
    """Each match once, with an id from its competition, season, stage and clubs."""
    db = build.db
    found = identify(db.table("sightings"), db.table("club_aliases"), db.query(OTHER_NAMES))
    db.write("match_identities", found.matches)
    db.write("match_links", found.links)
    db.write("club_names", found.club_names)
    db.write("unmatched", found.unmatched)


STEPS = [match_identities]
