"""What a Dagster run is told."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Self

import dagster as dg
from pydantic import Field

from pipeline.core import clock
from pipeline.core.home import Home
from pipeline.orchestration.instance import alive, clear_dead_runs
from pipeline.settings import Settings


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
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Self]:
        home = Home.find()
        with alive(home, context.run.run_id if context.run else "unnamed"):
            if context.instance:
                clear_dead_runs(context.instance, home)
            yield self

    def settings(self, home: Home) -> Settings:
        return Settings.load(home).with_commentary(self.commentary)

    def downloads(self, home: Home) -> bool:
        return not (self.offline or home.is_offline)

    def time(self) -> datetime | None:
        return clock.parse_time(self.as_of) if self.as_of else None
