"""Run one of the SQL models again, over part of the warehouse."""

from pipeline.core.reference import SQL

IN_SCOPE = """
    competition in $competitions
    and season between $first_season and $last_season
    and match_date between $first_day and $last_day
"""
JUDGED_BETS = (
    "from ledger where book != 'backtest' or match_id in (select match_id from judged_matches)"
)


def model_sql(name: str) -> str:
    return (SQL / "marts" / f"{name}.sql").read_text(encoding="utf-8")


def narrowed(query: str, **tables: str) -> str:
    """The query, reading each named table from a query of its own."""
    replaced = ", ".join(f"{table} as ({select})" for table, select in tables.items())
    return f"with {replaced} from (\n{query}\n)"
