"""Rolling strengths, and the factors that carry them between divisions."""

from pipeline.defs.build import CHANGED, Build, sql_asset
from pipeline.storage.queries import query_file

# A club is rated for a season until the next one's results are in, so each result is filed
# under the year before its season began.
RESULTS = "select * replace ((season[:4]::integer - 1)::varchar as season) from club_matches"
ELSEWHERE = "select * exclude (is_member, is_own_division) from rolling_strengths"


def team_strengths(build: Build) -> None:
    db = build.db
    db.stash("rating_days")
    db.stash("results", RESULTS)
    with build.changed_seasons(
        "team_strengths/seasons", "rating_days", ["results", "division_factors"]
    ):
        db.execute(f"delete from rating_days where not {CHANGED}")
        db.stash("rolling_strengths")
        db.replace("team_strengths", query_file("team_strengths").sql, CHANGED)
        db.replace("strengths_elsewhere", f"{ELSEWHERE} where not is_own_division", CHANGED)


ASSETS = [
    sql_asset("division_steps"),
    sql_asset("division_factors"),
    sql_asset("team_strengths", team_strengths, also=["strengths_elsewhere"], is_traceable=True),
]
