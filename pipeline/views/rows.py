"""What every view works with."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from operator import itemgetter
from typing import Any

from pipeline.core.clock import UK
from pipeline.core.competitions import COMPETITIONS
from pipeline.markets.wording import describe
from pipeline.storage.warehouse import Database, Row

__all__ = ["Database", "Row", "describe", "epoch_ms", "grouped", "league"]


def grouped(rows: Iterable[Row], *columns: str) -> defaultdict[Any, list[Row]]:
    """Rows by the value of one column or a tuple of several, in their first order."""
    groups, key = defaultdict(list), itemgetter(*columns)
    for row in rows:
        groups[key(row)].append(row)
    return groups


def league(code: str) -> str:
    return COMPETITIONS[code].name if code in COMPETITIONS else code


def epoch_ms(when: datetime) -> str:
    return f"{when.replace(tzinfo=UK).timestamp() * 1000:.0f}"
