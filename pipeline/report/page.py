"""A page of the report, and its address."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple
from urllib.parse import quote

from pipeline.storage.warehouse import Row


class Page(NamedTuple):
    link: str
    title: str
    template: str
    context: dict[str, Any]


@cache
def link(section: str, *names: str) -> str:
    """Names are quoted, so an address holds nothing that HTML or a browser would change."""
    return "#/" + "/".join(quote(part, safe="") for part in (section, *names))


def club_link(country: str, team: str) -> str:
    return link("leagues", "club", country, team)


def grouped(rows: Iterable[Row], *columns: str) -> defaultdict[Any, list[Row]]:
    """Rows by the value of one column or a tuple of several, in their first order."""
    groups, key = defaultdict(list), itemgetter(*columns)
    for row in rows:
        groups[key(row)].append(row)
    return groups
