"""Attempts, their xG, and the player tables that add it up."""

import polars as pl

from pipeline.defs.build import Build, sql_asset
from pipeline.identity.names import club_key
from pipeline.identity.player_names import shooter_called
from pipeline.ingest.commentary import grammar, summary
from pipeline.models import xg
from pipeline.storage.build import BuildDatabase
from pipeline.storage.queries import query_file

NAMED = """
    select distinct sighting_id, club, country
    from parsed_attempts join commentated_matches using (sighting_id)
    where club is not null
"""
CLUB_NAMES = "select country, name, club from commentated_clubs"
SQUADS = "select team, season, list([player_id, name]) from squads group by all"


def attempts(build: Build) -> None:
    db = build.db
    _parse(build)
    db.stash("commentated_matches")
    _name_clubs(db)
    db.stash("commentary_sides")
    for table in ("commentary_quality", "own_goals"):
        db.write(table, query_file(table).sql)
    db.stash("match_attempts")
    _name_players(db)
    terms, modelled = xg.by_season(db.table("match_attempts"), db.table("published_xg"))
    db.write("xg_model", terms)
    db.stash("modelled_attempts", modelled)
    db.write("attempts", db.expanded(query_file("attempts").sql, attempts="from match_attempts"))


def match_xg(build: Build) -> None:
    for table in ("match_xg", "club_matches"):
        build.db.write(table, query_file(table).sql)


def _parse(build: Build) -> None:
    """Each copy of a commentary is parsed once."""
    db = build.db
    copies = db.column("select distinct sighting_id::varchar from commentary")
    with build.fingerprints.changed("attempts/copies", dict.fromkeys(copies, "")) as changed:
        db.stash_changed("id", changed)
        is_changed = "sighting_id in (select id::bigint from changed)"
        lines = db.query(f"from commentary where {is_changed} order by sighting_id, sequence")
        db.replace("private.parsed_attempts", grammar.attempts(lines), is_changed)
        db.replace("private.parsed_own_goals", summary.own_goals(lines), is_changed)


def _name_clubs(db: BuildDatabase) -> None:
    clubs = {(country, club_key(name)): club for country, name, club in db.query(CLUB_NAMES).rows()}
    named = db.query(NAMED)
    known = [clubs.get((country, club_key(name))) for _, name, country in named.iter_rows()]
    db.stash("named_clubs", named.with_columns(known_as=pl.Series(known, dtype=pl.String)))


def _name_players(db: BuildDatabase) -> None:
    squads = {(team, season): spellings for team, season, spellings in db.query(SQUADS).iter_rows()}
    found = [
        (team, season, name, player_id)
        for team, season, name, present in db.query("from shooter_names").iter_rows()
        if (player_id := shooter_called(name, squads[team, season], present))
    ]
    columns = dict.fromkeys(("team", "season", "name", "player_id"), pl.String)
    names = db.query("select distinct player_id, player from squads")
    db.stash("shooters", pl.DataFrame(found, columns, orient="row").join(names, on="player_id"))


ASSETS = [
    sql_asset(
        "attempts",
        attempts,
        queries=[
            "from commentary",
            CLUB_NAMES,
            "from shooter_names",
            query_file("commentary_quality").sql,
        ],
        also=["commentary_quality", "own_goals", "xg_model"],
    ),
    sql_asset("xg_calibration"),
    sql_asset("match_xg", match_xg, also=["club_matches"], is_traceable=True),
    sql_asset("player_xg"),
]
