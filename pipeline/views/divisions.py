"""Divisions' seasons as they stood on a day, for the tables and the forecast."""

from collections.abc import Iterator
from datetime import date

import polars as pl

from pipeline.models.season.division import Division
from pipeline.views.rows import Database

KEY = ["competition", "season"]
WANTED = "competition in $codes and season in $seasons"
RESULTS = f"from league_results where {WANTED} and match_date < $day order by match_date, match_id"
DEDUCTIONS = f"from deductions where {WANTED} and date < $day order by all"


def divisions(db: Database, members: pl.DataFrame, before: date, today: date) -> Iterator[Division]:
    """`members` has each wanted `competition` and `season`, with its `team`s.

    Only the results and deductions from `before` that day count. `today` decides only whether a
    season has been stopped.
    """
    if members.is_empty():
        return
    codes, seasons = (members[column].unique().to_list() for column in KEY)
    results, deductions = (
        db.query(sql, codes=codes, seasons=seasons, day=before) for sql in (RESULTS, DEDUCTIONS)
    )
    played = results.partition_by(KEY, as_dict=True)
    for (code, season), own in members.sort(KEY).partition_by(KEY, as_dict=True).items():
        clubs = sorted(set(own["team"]))
        docked = deductions.filter(pl.col("team").is_in(clubs), competition=code, season=season)
        yield Division(
            code, season, clubs, played.get((code, season), results.clear()), docked, today
        )
