"""A build with other settings, in memory. It redoes only what one model's back-test needs."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from typing import Any, Self

import polars as pl

from pipeline.core.home import Home
from pipeline.defs.build import CLOCK, Build, facts_of
from pipeline.defs.prices import Order, priced
from pipeline.models.base import Model
from pipeline.research.scope import Scope
from pipeline.settings import Settings
from pipeline.storage.fingerprints import Fingerprints
from pipeline.storage.kept import Kept, Result
from pipeline.storage.scratch import Scratch
from pipeline.storage.warehouse import Warehouse

# These stay as the warehouse has them, since a trial reads no new files.
AS_BUILT = (*CLOCK, "as_of", "results_as_of", "book", "own_files")
IS_TESTED = "match_id in (select match_id from tested_matches)"
IN_ITS_COUNTRIES = "not is_what_if and country in (select country from tested_matches)"


class Trial(Build):
    db: Scratch

    def __init__(self, db: Scratch, home: Home, settings: Settings, scope: Scope) -> None:
        self.db, self.home, self.settings = db, home, settings
        self.fingerprints, self.kept = Fingerprints(db), Kept(None)
        stored = db.settings()
        self._built_with = Settings.model_validate_json(stored["all_settings"])
        before, now = (facts_of(home, one, stored["as_of"]) for one in (self._built_with, settings))
        self._changed = {name for name in now.keys() - set(AS_BUILT) if now[name] != before[name]}
        # Players are rated with the settings of `informed`, and with no other model's.
        if settings.models.informed == self._built_with.models.informed:
            self._changed.discard("model_settings")
        self.facts = now | {name: stored[name] for name in AS_BUILT}
        self.facts["bet_on"] = list(scope.competitions or settings.bet_on)
        self._rebuilt: dict[str, bool] = {}
        db.show("settings", self.settings_row(list(self.facts)))
        self._matches_key = stored["run_id"], scope, *self.facts["bet_on"]
        tested = self.remembered("tested_matches", lambda: scope.matches(db))
        db.show("tested_matches", tested)
        self.seasons: list[str] = tested["season"].unique().sort().to_list()
        # Read now, since the prices under test will hide the stored ones.
        leads = partial(db.arrow, f"from informed_leads where {IS_TESTED}")
        db.show("informed_leads", self.remembered("informed_leads", leads))
        self._clear_stash()

    @classmethod
    @contextmanager
    def open(cls, home: Home, settings: Settings, scope: Scope) -> Iterator[Self]:
        db = Scratch(Warehouse.open(home))
        with closing(db.connection):
            yield cls(db, home, settings, scope)

    @contextmanager
    def changed_seasons(
        self, name: str, work: str, so_far: Sequence[str] = (), inputs: object = None
    ) -> Iterator[list[str]]:
        """The tested seasons alone. That suits `team_strengths`, which no later season reads."""
        yield self.seasons

    def remembered(self, name: Hashable, read: Callable[[], Result]) -> Result:
        """Facts of the tested matches that no idea changes, which the next trial can use again."""
        held = _facts_of_matches(self._matches_key)
        if name not in held:
            held[name] = read()
        facts: Result = held[name]
        return facts

    def price(self, name: str, model: Model) -> None:
        """Leave in `fixture_prices` this model's prices, and those that it is built on."""
        earlier = model.adjusts or model.learns_from
        names = [name, *(self.settings.models.behind(earlier) if earlier else ())]
        self.db.stash("needed", pl.DataFrame({"model": names}))
        self.db.write("fixture_prices", "from fixture_prices semi join needed using (model)")
        stored = self.db.column("select distinct model from fixture_prices")
        is_stale = False
        for one in reversed(names):
            own = model if one == name else getattr(self.settings.models, one)
            is_stale |= self._rebuild_inputs(own)
            is_stale |= own != getattr(self._built_with.models, one, None)
            # A model that was set aside is run again, which shows why.
            if is_stale or one not in stored:
                where = IS_TESTED if one == name else IN_ITS_COUNTRIES
                prices = priced(self, [Order(one, own, where)])
                self.db.replace("fixture_prices", prices, f"model = '{one}'")
        self.db.execute(f"delete from fixture_prices where model != '{name}'")

    def _rebuild_inputs(self, model: Model) -> bool:
        """Whether any table that the model reads differs under these settings."""
        if not self._changed:
            return False
        from pipeline.defs.graph import OWNERS, tables_read

        read = (model.reads, model.fixtures_from, *["lineup_effects"] * model.sees_lineups)
        tables = {table for name in read for table in tables_read(f"from {name}")}
        assets = sorted({OWNERS[table] for table in tables} - {"fixture_prices"})
        return True in [self._rebuild(name) for name in assets]

    def _rebuild(self, name: str) -> bool:
        """Compute an asset again if it, or any before it, reads a setting that has changed."""
        from pipeline.defs.graph import ASSETS, parents

        if name in ASSETS and name not in self._rebuilt:
            one = ASSETS[name]
            follows_a_change = True in [self._rebuild(parent) for parent in parents(one)]
            reads_a_change = not self._changed.isdisjoint((*one.settings_read, *one.uses))
            self._rebuilt[name] = follows_a_change or reads_a_change
            if self._rebuilt[name]:
                one.compute(self)
                self._clear_stash()
        return self._rebuilt.get(name, False)

    def _clear_stash(self) -> None:
        self.db.clear_stash()
        self.db.stash_changed("season", self.seasons)


@lru_cache(maxsize=1)
def _facts_of_matches(_build_and_scope: Hashable) -> dict[Hashable, Any]:
    return {}
