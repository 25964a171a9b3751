"""Steps and checks from the files in `sql/`.

A file is one SELECT under a comment. The comment describes it, and its `name: value` lines give a
model's `group` and `key`, or a check's `table` and `severity`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import sqlglot
from sqlglot import exp

from pipeline.assets.step import Step, Table
from pipeline.core.reference import SQL


@dataclass(frozen=True)
class Check:
    """`sql` returns the offending rows. A blocking check that finds any stops publication."""

    table: str
    name: str
    description: str
    sql: str
    blocking: bool = True


def sql_steps() -> list[Step]:
    return [
        _model(path)
        for folder in ("staging", "marts")
        for path in sorted((SQL / folder).glob("*.sql"))
    ]


def sql_checks() -> Iterator[Check]:
    for path in sorted((SQL / "checks").glob("*.sql")):
        sql, description, fields = _read(path)
        yield Check(fields["table"], path.stem, description, sql, fields.get("severity") != "warn")


def key_check(table: Table) -> Check:
    key = ", ".join(table.key)
    nulls = " or ".join(f"{column} is null" for column in table.key)
    sql = f"""select {key}, count(*) as copies from {table.name}
        group by {key} having copies > 1 or {nulls}"""
    return Check(table.name, "key", f"One row for each {key}.", sql)


def tables_read(sql: str) -> list[str]:
    query = sqlglot.parse_one(sql, dialect="duckdb")
    own = {cte.alias for cte in query.find_all(exp.CTE)}
    return sorted({table.name for table in query.find_all(exp.Table) if table.name} - own)


def _model(path: Path) -> Step:
    sql, description, fields = _read(path)
    key = tuple(fields["key"].split(", ")) if "key" in fields else ()
    table = Table(path.stem, description, key, sql)
    return Step(
        [table], fields["group"], tables_read(sql), lambda build: build.db.create(table.name, sql)
    )


def _read(path: Path) -> tuple[str, str, dict[str, str]]:
    sql = path.read_text(encoding="utf-8")
    comment = [
        line[3:] for line in takewhile(lambda line: line.startswith("-- "), sql.splitlines())
    ]
    is_field = re.compile(r"(group|key|table|severity): ").match
    fields = dict(line.split(": ", 1) for line in comment if is_field(line))
    return sql, " ".join(line for line in comment if not is_field(line)), fields
