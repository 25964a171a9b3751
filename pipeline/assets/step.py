"""A step builds one or more tables from others. Each table is a Dagster asset."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from inspect import cleandoc

from pipeline.core.home import Home
from pipeline.settings import Settings
from pipeline.storage.build import BuildDatabase


@dataclass(frozen=True)
class Build:
    """What a step works with."""

    db: BuildDatabase
    home: Home
    settings: Settings
    # With `as_of`, the build sees only what was known then, and that is its `now`.
    as_of: datetime | None
    now: datetime
    records_bets: bool = False


@dataclass(frozen=True)
class Table:
    name: str
    description: str
    key: tuple[str, ...] = ()
    sql: str | None = None


@dataclass(frozen=True)
class Step:
    tables: Sequence[Table]
    group: str
    reads: Sequence[str]
    run: Callable[[Build], None] = field(repr=False)

    @property
    def name(self) -> str:
        return self.tables[0].name


def step(
    *also: Table, group: str, reads: Sequence[str] = (), key: tuple[str, ...] = ()
) -> Callable[[Callable[[Build], None]], Step]:
    """The function's name and docstring are those of its first table."""

    def define(run: Callable[[Build], None]) -> Step:
        return Step(
            [Table(run.__name__, cleandoc(run.__doc__ or ""), key), *also], group, reads, run
        )

    return define
