"""A division's season: its table, and its players."""

from collections.abc import Collection, Iterator, Mapping

from pipeline.report.page import Page, club_link, grouped, link
from pipeline.storage.warehouse import Database

TOP_PLAYERS = 20
TABLES = """
    select t.*, c.country, c.name,
        goals_for - goals_against as goal_difference,
        points - xpts as surplus,
        xgf / played as xgf_a_match,
        xga / played as xga_a_match
    from league_tables as t join competitions as c using (competition)
    order by c.country != 'England', c.country, c.tier, season desc, venue, rank
"""
PLAYERS = """
    select *, goals - xg as surplus from player_xg
    qualify $top >= row_number() over (
        partition by competition, season order by xg desc, player, team
    )
    order by xg desc, player, team
"""
XG_SOURCES = """
    select competition, season, xg_source, count(*) as matches
    from club_matches where stage = 'league' and venue = 'home'
    group by all order by matches desc, xg_source
"""


def pages(db: Database) -> Iterator[Page]:
    rows = db.rows(TABLES)
    if not rows:
        yield Page(link("leagues"), "Leagues", "no_leagues.html", {})
    for row in rows:
        row["link"] = club_link(row["country"], row["team"])
    players = grouped(db.rows(PLAYERS, top=TOP_PLAYERS), "competition", "season")
    xg_sources = grouped(db.rows(XG_SOURCES), "competition", "season")
    divisions = {code: grouped(own, "season") for code, own in grouped(rows, "competition").items()}
    for code, seasons in divisions.items():
        for season, standings in seasons.items():
            context = {
                "code": code,
                "season": season,
                "divisions": _same_season(divisions, season),
                "seasons": list(seasons),
                "venues": grouped(standings, "venue"),
                "players": players[code, season],
                "xg_sources": xg_sources[code, season],
            }
            title = f"{standings[0]['name']} {season}"
            yield Page(link("leagues", code, season), title, "league.html", context)
            if standings[0] is rows[0]:
                yield Page(link("leagues"), title, "league.html", context)


def _same_season(divisions: Mapping[str, Collection[str]], season: str) -> dict[str, str]:
    """Each division's page for this season, or else for its latest."""
    return {
        code: link("leagues", code, season if season in seasons else max(seasons))
        for code, seasons in divisions.items()
    }
