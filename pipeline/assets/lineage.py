"""Which columns each column is made from: read from a model's SQL, or declared for Python's."""

from collections.abc import Collection, Mapping

from sqlglot import exp
from sqlglot.lineage import lineage

from pipeline.assets.step import Step, Table
from pipeline.caching import Cache, no_cache

Columns = Mapping[str, Collection[str]]
Source = tuple[str, str]

_RATES = "home_rate away_rate rho"
_PLAY = "home_goals away_goals home_xg away_xg home_attack home_defence away_attack away_defence"
_SELECTION = f"{_RATES} odds market selection line"
_SETTLED = "odds stake side commission market selection line home_goals away_goals verdict"
# For a Python step: the columns of its inputs that each new column is worked out from. A column
# that is not here comes from any input's column of the same name.
MADE_FROM = {
    "parsed_attempts": {"*": "text clock"},
    "own_goals": {"*": "text clock"},
    "commentaries": {"*": "text"},
    "match_identities": {"*": "home_name away_name competition season stage club"},
    "match_links": {"*": "home_name away_name match_date"},
    "club_names": {"*": "home_name away_name alias club"},
    "unmatched": {"*": "home_name away_name"},
    "xg_model": {"*": "attempt_type assist_kind preceded_by goal_lead is_goal"},
    "modelled_attempts": {"*": "attempt_type assist_kind preceded_by goal_lead"},
    "market_prices": {"*": "first_odds draw_odds last_odds line"},
    "prices": {"*": f"{_PLAY} {_RATES}"},
    "value_bets": {"*": _SELECTION},
    "ledger": {
        "closing_odds": "close_home close_draw close_away",
        "clv": "odds close_home close_draw close_away",
        "margin": "probability odds",
        "*": _SETTLED,
    },
    "strategy_records": {"*": "profit liability odds clv"},
    "recent_records": {"*": "profit liability odds clv"},
}
# Names that an input shares with a column that is not a copy of it.
_NOT_COPIES = {
    "value_bets": ("bank_share", "commission"),
    "ledger": ("bank",),
    "strategy_records": ("profit", "clv"),
}


def column_sources(
    table: Table, step: Step, columns: Columns, cache: Cache = no_cache
) -> dict[str, list[Source]]:
    """`columns` has the columns of the table and of everything that it reads."""
    inputs = {name: columns[name] for name in step.reads if name in columns}
    if table.sql:
        traced: dict[str, list[Source]] = cache(_from_sql)(table.sql, inputs)
        return traced

    def named(names: Collection[str]) -> list[Source]:
        return [
            (name, column) for name, held in inputs.items() for column in held if column in names
        ]

    declared = MADE_FROM.get("prices" if table.name.startswith("prices_") else table.name, {})
    return {
        column: (column not in _NOT_COPIES.get(table.name, ()) and named([column]))
        or named(declared.get(column, declared.get("*", "")).split())
        for column in columns[table.name]
    }


def _from_sql(sql: str, inputs: Columns) -> dict[str, list[Source]]:
    schema = {name: dict.fromkeys(held, "unknown") for name, held in inputs.items()}
    nodes = lineage(None, sql, schema=schema, dialect="duckdb", trim_selects=False)
    return {
        column: sorted(
            {
                (leaf.expression.name, name)
                for leaf in node.walk()
                if isinstance(leaf.expression, exp.Table)
                and (name := leaf.name.rsplit(".", 1)[-1].strip('"'))
                in inputs.get(leaf.expression.name, ())
            }
        )
        for column, node in nodes.items()
    }
