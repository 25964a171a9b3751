"""From the raw archive to typed rows, and from commentary lines to attempts."""

from pipeline.assets.step import Build, Table, step
from pipeline.ingest.commentary import grammar, summary
from pipeline.ingest.importing import JUST_READ
from pipeline.ingest.loading import load
from pipeline.storage.archive import Archive

PARSERS = {
    "parsed_attempts": grammar.attempts,
    "own_goals": summary.own_goals,
    "commentaries": summary.summaries,
}


@step(
    Table(
        "source_sightings",
        "Every account of a match in every archived file, as its source gave it.",
    ),
    Table("source_odds", "The prices in the archived files, less those that a later copy repeats."),
    Table("commentary_lines", "Every line of live text in every archived file, oldest first."),
    group="parsed",
    reads=("raw_results", "raw_fixtures", "raw_commentary"),
    key=("document",),
)
def documents(build: Build) -> None:
    """Every file in the raw archive, with when it became known and what was left out of it."""
    load(build.db, Archive(build.home.raw), JUST_READ)


@step(
    Table("own_goals", "Each own goal in a commentary: a goal, and no attempt."),
    Table(
        "commentaries",
        "What each commentary says of its clubs, score and ending.",
        ("sighting_id",),
    ),
    group="parsed",
    reads=("commentary_lines",),
)
def parsed_attempts(build: Build) -> None:
    """The attempts that the grammar finds in every commentary. Each is parsed only once."""
    db = build.db
    parsed = db.column("select sighting_id from commentaries") if db.has("commentaries") else []
    lines = grammar.in_play(
        db.query(
            "from commentary_lines where sighting_id not in (select unnest($parsed::bigint[]))",
            parsed=parsed,
        )
    )
    with db.transaction():
        for table, parse in PARSERS.items():
            db.append(table, parse(lines))
            db.execute(
                f"delete from {table} "
                "where sighting_id not in (select sighting_id from source_sightings)"
            )


STEPS = [documents, parsed_attempts]
