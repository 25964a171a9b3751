"""From the archive's team sheets to one row for each player and match, and the user's news."""

from dataclasses import asdict

import polars as pl

from pipeline.defs.build import CHANGED, MATCH_CHANGED, Build, sql_asset
from pipeline.identity.player_names import players_called
from pipeline.identity.players import Spell, identify_players
from pipeline.storage.archive import Archive
from pipeline.storage.news import Filed, filed
from pipeline.storage.queries import query_file

SPELLS = """
    select *, country || '/' || team as club, season[:4]::integer as year from spells
    order by first_day, country, team, player, publisher, source_player_id
"""
PLAYER_NAMES = """
    select s.country, s.team, s.season, p.player_id, p.player, s.player as name,
        bool_or(s.is_played) as is_played
    from spells as s join spell_players as p using (spell) group by all order by all
"""
CLUBS = "select country, name, club from club_names"
SQUADS = "select distinct country, team, player_id, name from player_names"
FILED_NEWS = pl.Schema(
    dict.fromkeys(("news_id", "kind", "country", "team", "away_team", "competition"), pl.String())
    | dict.fromkeys(("player_id", "player", "note", "until"), pl.String())
    | dict.fromkeys(("known_at", "withdrawn_at"), pl.Datetime())
    | {"size": pl.Float64()}
)


def lineups(build: Build) -> None:
    db = build.db
    for helper in ("team_sheets", "sheet_rows", "spells"):
        db.stash(helper)
    spells = db.query(SPELLS)

    def stand_ins(careers: list[int]) -> list[tuple[int, int]]:
        numbered = spells.select("spell", career=pl.Series(careers, dtype=pl.Int64))
        db.stash("careers", numbered.with_row_index("place"))
        return db.query("from stand_ins").rows()

    rows = list(map(Spell._make, spells.select(Spell._fields).iter_rows()))
    columns = dict.fromkeys(("player_id", "player"), pl.String)
    players = pl.DataFrame(identify_players(rows, stand_ins), columns, orient="row")
    db.stash("spell_players", players.with_columns(spells["spell"]))
    with build.changed_seasons("lineups/seasons", "sheet_digests"):
        sheets = f"from temp.team_sheets where {CHANGED}"
        changed = db.expanded(query_file("lineups").sql, team_sheets=sheets)
        db.replace("lineups", changed, MATCH_CHANGED)
    db.write("player_names", PLAYER_NAMES)


def news(build: Build) -> None:
    db, items = build.db, filed(Archive(build.home.raw), build.as_of)
    clubs = {(country, name): club for country, name, club in db.query(CLUBS).iter_rows()}
    squads = db.query(SQUADS)
    rows = pl.DataFrame([_as_named_now(one, clubs, squads) for one in items], FILED_NEWS)
    db.stash("filed_news", rows.with_columns(pl.col("until").str.to_date("%Y-%m-%d")))
    db.write("news", query_file("news").sql)


def _as_named_now(
    one: Filed, clubs: dict[tuple[str, str | None], str], squads: pl.DataFrame
) -> dict[str, object]:
    """Clubs may have been renamed since the news was entered, and players numbered afresh."""
    item = one.item
    team, away_team = (
        clubs.get((item.country, name), name) for name in (item.team, item.away_team)
    )
    squad = squads.filter(country=item.country, team=team)["player_id", "name"]
    ids = players_called(item.player, squad.iter_rows()) if item.player else []
    player_id = ids[0] if len(ids) == 1 else item.player_id
    dates = {"news_id": one.news_id, "known_at": one.known_at, "withdrawn_at": one.withdrawn_at}
    return asdict(item) | dates | {"team": team, "away_team": away_team, "player_id": player_id}


ASSETS = [
    sql_asset("lineups", lineups, also=["player_names"]),
    sql_asset("news", news, queries=["from news_copies", CLUBS, SQUADS]),
]
