"""Scores and counts that no match can have, whichever source gives them."""

from datetime import datetime

import polars as pl

from pipeline.ingest.commentary.grammar import SCORELINE
from pipeline.ingest.readers.records import SIDES, Records

# For one side. In the real files tried, the most are 13 goals, 45 shots, 27 on target and
# 26 corners.
MAX_GOALS = 20
# By column, the most that one side can have, and what a note calls it.
MAX_COUNTS: dict[str, tuple[int | str, str]] = {
    "half_time_goals": ("{side}_goals", "the half-time score"),
    "shots": (60, "shots"),
    "on_target": (40, "shots on target"),
    "corners": (40, "corners"),
    "reds": (11, "red cards"),
    "provider_xg": (15, "xG"),
}
STARTS_AT = pl.coalesce("kickoff", pl.col("match_date") - pl.duration(days="days_late"))
FINAL_SCORE = f"^(?:Second Half|Match) ends, ?{SCORELINE}"


def is_impossible(column: str, most: int | str) -> pl.Expr:
    """Whether either side's count is below zero, or above a number or another of its columns."""
    sides = (
        (pl.col(f"{side}_{column}"), most if isinstance(most, int) else most.format(side=side))
        for side in SIDES
    )
    return pl.any_horizontal(~count.is_between(0, top) for count, top in sides).fill_null(False)


IMPOSSIBLE_SCORE = is_impossible("goals", MAX_GOALS)
ANY_IMPOSSIBLE_COUNT = pl.any_horizontal(
    is_impossible(column, most) for column, (most, _) in MAX_COUNTS.items()
)


def set_aside(records: Records, received_at: datetime) -> Records:
    """An impossible score costs its match. An impossible count costs only that count."""
    sightings = records.sightings
    scores = sightings["sighting_id", "home_goals", "away_goals"]
    if not records.lines.is_empty():
        scores = pl.concat([scores, _final_scores(records.lines)])
    scores = scores.drop_nulls("home_goals")
    to_come = sightings.filter(STARTS_AT.gt(received_at), pl.col("status").ne_missing("scheduled"))
    faults = {
        "the score cannot be {}, so the match was set aside": scores.filter(IMPOSSIBLE_SCORE),
        "it has a score of {} before its kick-off, so it was set aside": scores.join(
            to_come, on="sighting_id", how="semi"
        ),
    }
    false_ids = [id_ for rows in faults.values() for id_ in rows["sighting_id"]]
    if not false_ids and sightings.filter(ANY_IMPOSSIBLE_COUNT).is_empty():
        return records
    notes = [
        note
        for cause, rows in faults.items()
        for note in _notes(
            sightings.update(rows.unique("sighting_id"), on="sighting_id", how="inner"),
            "goals",
            cause,
        )
    ]
    is_kept = ~pl.col("sighting_id").is_in(false_ids)
    sightings = sightings.filter(is_kept)
    for column, (most, name) in MAX_COUNTS.items():
        is_false = is_impossible(column, most)
        if not (rows := sightings.filter(is_false)).is_empty():
            notes += _notes(rows, column, f"{name} cannot be {{}}, so that was left out")
            pair = pl.col(f"home_{column}", f"away_{column}")
            sightings = sightings.with_columns(pl.when(~is_false).then(pair).name.keep())
    lines, odds = records.lines.filter(is_kept), records.odds.filter(is_kept)
    return Records(
        sightings, lines, odds, (*notes, *records.notes), records.players.filter(is_kept)
    )


def _final_scores(lines: pl.DataFrame) -> pl.DataFrame:
    """A commentary gives its score in words, and can be a match's only source."""
    text = pl.col("text")
    goals = pl.col("score").struct.field("home_goals", "away_goals").cast(pl.Int32, strict=False)
    return (
        lines.filter(text.str.contains(" ends,", literal=True))
        .with_columns(score=text.str.extract_groups(FINAL_SCORE))
        .select("sighting_id", goals)
    )


def _notes(sightings: pl.DataFrame, column: str, cause: str) -> list[str]:
    notes = []
    for row in sightings.iter_rows(named=True):
        match = f"{row['home_name']} v {row['away_name']}" if row["home_name"] else "the match"
        counts = (row[f"{side}_{column}"] for side in SIDES)
        pair = "-".join("?" if count is None else str(count) for count in counts)
        notes.append(f"{match} on {row['match_date']}: {cause.format(pair)}")
    return notes
