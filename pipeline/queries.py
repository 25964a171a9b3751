"""Run one of the SQL models again, over part of the warehouse."""

from collections.abc import Mapping

from pipeline.reference import SQL

IN_SCOPE = """
    competition in $competitions
    and season between $first_season and $last_season
    and match_date between $first_day and $last_day
"""


def narrowed(model: str, conditions: Mapping[str, str]) -> str:
    """The model's own query, with some of the tables that it reads cut down by a condition."""
    tables = ", ".join(
        f"{table} as (from main.{table} where {where})" for table, where in conditions.items()
    )
    return f"with {tables} from (\n{(SQL / 'marts' / f'{model}.sql').read_text(encoding='utf-8')})"
