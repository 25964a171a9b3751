"""What the home holds, how fresh it is, and what was set aside."""

from pipeline.views.rows import Database, Row

COVERAGE = """
    select
        competition,
        min(season) as first_season,
        max(match_date) as last_result,
        count(*) as matches,
        count(*) filter (xg_source = 'commentary') as commentary,
        count(*) filter (xg_source = 'provider') as provider,
        count(*) filter (xg_source = 'shots') as shots,
        count(*) filter (xg_source = 'goals') as goals
    from matches join match_xg using (match_id)
    group by competition order by count(*) desc, competition
"""
FRESHNESS = """
    select f.*, coalesce(s.name, 'Results') as name
    from source_freshness as f left join sources as s using (source) order by source
"""
NEWLY_UNPRICED = """
    select home_team, away_team from unpriced_matches join matches using (match_id), settings
    where starts_at > (
        select max(ran_at, 2)[2] from journal_runs as r
        where r.book = settings.book and ran_at <= coalesce(as_of, ran_at)
    )
    order by starts_at, match_id
"""


def coverage(db: Database) -> list[Row]:
    return db.rows(COVERAGE)


def freshness(db: Database) -> list[Row]:
    return db.rows(FRESHNESS)


def problems(db: Database) -> list[Row]:
    return db.rows("from problems")


def newly_unpriced(db: Database) -> list[Row]:
    """The matches that kicked off unpriced since the run before the latest."""
    return db.rows(NEWLY_UNPRICED)
