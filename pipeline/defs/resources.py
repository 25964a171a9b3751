"""What a Dagster run is told, and what its steps share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property

import dagster as dg
from pydantic import Field

from pipeline.core import clock
from pipeline.core.home import Home
from pipeline.defs.build import Build
from pipeline.defs.history import prune
from pipeline.defs.instance import alive, clear_dead_runs
from pipeline.settings import Settings
from pipeline.storage.build import BuildDatabase
from pipeline.storage.damage import clear_misplaced


class RunOptions(dg.ConfigurableResource):  # type: ignore[type-arg]
    """How to run. Where to run is `XGBET_HOME`."""

    offline: bool = Field(default=False, description="Download nothing.")
    as_of: str | None = Field(default=None, description="Hide everything after this time.")
    record_bets: bool = Field(default=False, description="Write new selections to the journal.")
    commentary: list[str] | None = Field(
        default=None, description="Publishers, in place of the settings'."
    )
    commentary_days: int | None = Field(
        default=None, description="Fetch only commentary this recent."
    )

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["Run"]:
        home = Home.find()
        clear_misplaced(home)
        with alive(home, context.run.run_id if context.run else "unnamed"), ExitStack() as stack:
            if context.instance:
                clear_dead_runs(context.instance, home)
                prune(context.instance, home)
            yield Run(self, home, stack)


@dataclass
class Run:
    """A run reads its settings once, and holds the build's lock from first use to its end."""

    options: RunOptions
    home: Home
    _stack: ExitStack
    # None if the run has no step that downloads.
    download_errors: list[str] | None = None

    @cached_property
    def settings(self) -> Settings:
        return Settings.load(self.home).with_commentary(self.options.commentary)

    @cached_property
    def build(self) -> Build:
        options, settings = self.options, self.settings
        as_of = clock.parse_time(options.as_of) if options.as_of else None
        db = self._stack.enter_context(BuildDatabase.open(self.home))
        return Build(db, self.home, settings, as_of, options.record_bets)
