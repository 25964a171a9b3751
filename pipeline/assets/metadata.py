"""What the Dagster UI shows of a table: its size, columns, lineage, first rows and a chart."""

import re
from collections.abc import Sequence
from typing import Any

import dagster as dg

from pipeline.assets.lineage import Source, column_sources
from pipeline.assets.step import Step, Table
from pipeline.caching import Cache
from pipeline.core.reference import data_rows
from pipeline.storage.warehouse import Database, Row

GLOSSARY = {row["column"]: row["description"] for row in data_rows("columns.csv")}
PREVIEW_ROWS = 5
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


def table_metadata(db: Database, table: Table, step: Step, cache: Cache) -> dict[str, Any]:
    types = {name: db.types(name) for name in (table.name, *step.reads)}
    if not types[table.name]:
        return {}
    sources = column_sources(
        table, step, {name: held for name, held in types.items() if held}, cache
    )
    columns = [
        dg.TableColumn(
            name, kind, f"{describe_column(name) or ''}{_origins(sources.get(name, []))}"
        )
        for name, kind in types[table.name].items()
    ]
    dependencies = {
        column: [dg.TableColumnDep(dg.AssetKey(source), name) for source, name in some]
        for column, some in sources.items()
    }
    chart = {"chart": _bars(db.rows(CHARTS[table.name]))} if table.name in CHARTS else {}
    return chart | {
        "dagster/row_count": db.column(f"select count(*) from {table.name}")[0],
        "dagster/column_schema": dg.TableSchema(columns),
        "dagster/column_lineage": dg.TableColumnLineage(dependencies),
        "preview": markdown_table(db.rows(f"from {table.name} limit {PREVIEW_ROWS}")),
    }


def markdown_table(rows: Sequence[Row]) -> dg.MarkdownMetadataValue:
    if not rows:
        return dg.MetadataValue.md("No rows.")
    lines = [
        list(rows[0]),
        ["---"] * len(rows[0]),
        *([_text(value) for value in row.values()] for row in rows),
    ]
    return dg.MetadataValue.md("\n".join(f"| {' | '.join(line)} |" for line in lines))


def _origins(sources: list[Source]) -> str:
    """As links, because only Dagster's paid UI draws the lineage of columns."""
    links = ", ".join(f"[{table}.{column}](/assets/{table})" for table, column in sources)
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
