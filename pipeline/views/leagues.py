"""A division's season: its table, and its players."""

from pipeline.views.rows import Database, Row

TABLES = """
    select t.*, c.country, c.name,
        goals_for - goals_against as goal_difference,
        points - xpts as surplus,
        xgf / played as xgf_a_match,
        xga / played as xga_a_match
    from league_tables as t join competitions as c using (competition)
    where competition = coalesce($code, competition) and season = coalesce($season, season)
    order by c.country != 'England', c.country, c.tier, season desc, venue, rank
"""
PLAYERS = """
    select *, goals - xg as surplus from player_xg
    where competition = coalesce($code, competition) and season = coalesce($season, season)
        and team = coalesce($team, team)
    qualify row_number() over (partition by competition, season order by xg desc, player, team)
        <= coalesce($most, 1e9)
    order by xg desc, player, team, competition
"""
XG_SOURCES = """
    select competition, season, xg_source, count(*) as matches
    from club_matches where stage = 'league' and venue = 'home'
    group by all order by matches desc, xg_source
"""


def tables(db: Database, code: str | None = None, season: str | None = None) -> list[Row]:
    return db.rows(TABLES, code=code, season=season)


def players(
    db: Database,
    most: int | None,
    code: str | None = None,
    season: str | None = None,
    team: str | None = None,
) -> list[Row]:
    """The `most` with the highest xG in each competition and season."""
    return db.rows(PLAYERS, most=most, code=code, season=season, team=team)


def xg_sources(db: Database) -> list[Row]:
    return db.rows(XG_SOURCES)
