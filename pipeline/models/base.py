"""The interface that every model shares."""

from abc import abstractmethod
from typing import ClassVar, Self

import polars as pl
from pydantic import PrivateAttr

from pipeline.caching import Cache, no_cache
from pipeline.core.section import Section


class Model(Section):
    """A model's fields are its settings, and its docstring describes its asset."""

    # The table that `rates` receives as its history.
    reads: ClassVar[str] = "match_history"
    _cache: Cache = PrivateAttr(default_factory=lambda: no_cache)

    def with_cache(self, cache: Cache) -> Self:
        model = self.model_copy()
        model._cache = cache
        return model

    @abstractmethod
    def rates(self, history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
        """Price one country's fixtures, each from what was known before its `cutoff` day.

        `fixtures` has the columns of the `fixtures` table, so no results, and may pair any two
        clubs. A fixture's price must not depend on which others are asked for with it.

        The result has `match_id`, `home_rate` and `away_rate`, and may have `rho` and
        `uncertainty`. A fixture that the model declines is left out.
        """
