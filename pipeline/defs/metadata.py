"""What the Dagster UI shows of a table: its size, columns, lineage, latest rows and a chart."""

import re
from collections.abc import Sequence
from typing import Any

import dagster as dg
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.lineage import lineage

from pipeline.core.reference import data_rows
from pipeline.defs.build import Asset, Build
from pipeline.defs.graph import OWNERS
from pipeline.storage.queries import names_read, with_helpers
from pipeline.storage.warehouse import Database, Row

GLOSSARY = {row["column"]: row["description"] for row in data_rows("columns.csv")}
PREVIEW_ROWS = 8
BAR_WIDTH = 30
# Each ends with the value to draw.
CHARTS = {
    "xg_calibration": """select attempt_type, xg from xg_calibration
        qualify season = max(season) over () order by xg desc""",
    "match_xg": "select xg_source, count(*) as matches from match_xg group by 1 order by 2 desc",
    "attempts": "select outcome, count(*) as attempts from attempts group by 1 order by 2 desc",
    "model_scores": "select model, gap from model_scores where split = 'all' order by gap",
    "ledger": "select book, strategy, sum(profit) as profit from ledger group by all order by all",
    "problems": "select kind, count(*) as problems from problems group by 1 order by 2 desc",
}


def describe_column(name: str) -> str | None:
    if name in GLOSSARY:
        return GLOSSARY[name]
    side, _, quantity = name.partition("_")
    return (
        f"{side.title()}: {GLOSSARY[quantity]}"
        if side in ("home", "away") and quantity in GLOSSARY
        else None
    )


def table_metadata(build: Build, one: Asset, version: str) -> dict[str, Any]:
    if one.name not in OWNERS:
        return {}
    return build.kept.once(one.name + "/shown", "", lambda _: _metadata(build, one), version)


def column_sources(db: Database, one: Asset) -> dict[str, list[tuple[str, str]]]:
    """The table and column that each column is worked out from. Only SQL can be traced."""
    sql = with_helpers(one.queries[0])
    tables = {name: db.types(name) for name in (*names_read(sql), "settings") if db.types(name)}
    schema = {name: dict.fromkeys(columns, "unknown") for name, columns in tables.items()}
    try:
        nodes = lineage(None, sql, schema=schema, dialect="duckdb", trim_selects=False)
    except SqlglotError:
        return {}
    return {
        column: sorted(
            {
                (leaf.expression.name, name)
                for leaf in node.walk()
                if isinstance(leaf.expression, exp.Table)
                and leaf.expression.name in OWNERS
                and (name := leaf.name.rsplit(".", 1)[-1].strip('"'))
                in tables[leaf.expression.name]
            }
        )
        for column, node in nodes.items()
    }


def _metadata(build: Build, one: Asset) -> dict[str, Any]:
    db, types = build.db, build.db.types(one.name)
    sources = {}
    if one.is_traceable:
        sources = build.kept.once(one.name + "/traced", "", lambda: column_sources(db, one))
    columns = [
        dg.TableColumn(name, kind, (describe_column(name) or "") + _origins(sources.get(name, [])))
        for name, kind in types.items()
    ]
    metadata = {
        "dagster/row_count": db.column(f"select count(*) from {one.name}")[0],
        "dagster/column_schema": dg.TableSchema(columns),
        "preview": markdown_table(db.rows(_preview(one.name, types))),
    }
    if sources:
        metadata["dagster/column_lineage"] = dg.TableColumnLineage(
            {
                column: [dg.TableColumnDep(t, name) for t, name in some if OWNERS[t] == t]
                for column, some in sources.items()
            }
        )
    if one.name in CHARTS:
        metadata["chart"] = _bars(db.rows(CHARTS[one.name]))
    return metadata


def _preview(table: str, types: dict[str, str]) -> str:
    """A row for each of the latest matches, or else some of the latest rows."""
    shown = ", ".join(f't."{name}"' for name, kind in types.items() if "STRUCT" not in kind)
    if "match_id" not in types or "reason" in types:
        times = [f"{name} desc" for name in ("as_of", "season", "sighting_id") if name in types]
        order = ", ".join([*times, "hash(t)"])
        return f"select {shown} from {table} as t order by {order} limit {PREVIEW_ROWS}"
    return f"""
        select distinct on (match_id) {shown} from {table} as t join (
            select match_id, match_date as day from matches as m
            where match_id in (select own.match_id from {table} as own)
            order by day desc, match_id limit {PREVIEW_ROWS}
        ) using (match_id)
        order by day desc, match_id, hash(t)
    """


def markdown_table(rows: Sequence[Row]) -> dg.MarkdownMetadataValue:
    if not rows:
        return dg.MetadataValue.md("No rows.")
    lines = [
        list(rows[0]),
        ["---"] * len(rows[0]),
        *([_text(value) for value in row.values()] for row in rows),
    ]
    return dg.MetadataValue.md("\n".join(f"| {' | '.join(line)} |" for line in lines))


def _origins(sources: list[tuple[str, str]]) -> str:
    """As links, because only Dagster's paid UI draws the lineage of columns."""
    links = ", ".join(f"[{table}.{column}](/assets/{OWNERS[table]})" for table, column in sources)
    return f" From {links}." if sources else ""


def _bars(rows: list[Row]) -> dg.MarkdownMetadataValue:
    sizes = [abs(list(row.values())[-1] or 0) for row in rows]
    scale = BAR_WIDTH / (max(sizes, default=0) or 1)
    return markdown_table(
        [
            row | {" ": "\N{FULL BLOCK}" * round(size * scale)}
            for row, size in zip(rows, sizes, strict=True)
        ]
    )


def _text(value: object) -> str:
    """Escaped, so that a name can never become a link or an image."""
    text = (
        ""
        if value is None
        else f"{round(value, 4):.10g}"
        if isinstance(value, float)
        else " ".join(str(value).split())[:160]
    )
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", text)
