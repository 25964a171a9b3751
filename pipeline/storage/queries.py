"""The files in `sql/`. Each is one SELECT under a comment that describes it.

A stage's folder holds its tables' queries, with `helpers/` and `checks/` beside them. A helper is
never stored: any query that names one gets it as a common table expression.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from graphlib import TopologicalSorter
from itertools import takewhile

from pipeline.core.reference import SQL

FILES = {path.stem: path for path in SQL.rglob("*.sql")}
HELPERS = {name for name, path in FILES.items() if path.parent.name == "helpers"}
FIELD = re.compile(r"(key|slice|table|severity): (.*)")


@dataclass(frozen=True)
class Query:
    sql: str
    description: str
    # The comment's `name: value` lines.
    fields: Mapping[str, str]


@cache
def query_file(name: str) -> Query:
    sql = FILES[name].read_text(encoding="utf-8")
    comment = [line[3:] for line in takewhile(lambda line: line[:3] == "-- ", sql.splitlines())]
    fields = {found[1]: found[2] for line in comment if (found := FIELD.fullmatch(line))}
    return Query(sql, " ".join(line for line in comment if not FIELD.fullmatch(line)), fields)


@lru_cache(maxsize=1024)
def names_read(sql: str) -> frozenset[str]:
    """Every name that follows `from` or `join`, apart from those that the query defines."""
    code = re.sub(r"--.*", "", sql)
    defined = re.findall(r"(\w+) as (?:not materialized ?)?\(", code)
    return frozenset(re.findall(r"\b(?:from|join)\s+(\w+)", code)).difference(defined)


def with_helpers(sql: str, stored: Collection[str] = (), **replaced: str) -> str:
    """The query with the helpers that it needs, unless they are stored as tables.

    Each keyword gives a query to read in place of the table or helper of that name.
    """
    known = HELPERS.difference(stored) | replaced.keys()
    texts: dict[str, str] = {}
    pending = sorted(names_read(sql) & known)
    while pending:
        if (name := pending.pop()) not in texts:
            texts[name] = replaced.get(name) or query_file(name).sql
            pending += sorted(names_read(texts[name]) & known)
    if not texts:
        return sql
    needs = {name: sorted(names_read(text) & known) for name, text in texts.items()}
    # A replacement is mostly a filter on a large table, which is quicker to repeat than to copy.
    steps = (
        f"{name} as {'not materialized ' * (name in replaced)}(\n{texts[name]}\n)"
        for name in TopologicalSorter(needs).static_order()
    )
    return f"with {', '.join(steps)}\nfrom (\n{sql}\n)"
