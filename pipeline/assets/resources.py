"""What a Dagster run is told."""

from datetime import datetime

import dagster as dg

from pipeline import clock
from pipeline.settings import Settings
from pipeline.storage.home import Home


class RunOptions(dg.ConfigurableResource):  # type: ignore[type-arg]
    """The home is `XGBET_HOME`."""

    offline: bool = False
    as_of: str | None = None
    record_bets: bool = True
    commentary: list[str] | None = None

    def settings(self, home: Home) -> Settings:
        settings = Settings.load(home)
        if self.commentary is None:
            return settings
        return Settings.model_validate(settings.model_dump() | {"commentary": self.commentary})

    def time(self) -> datetime | None:
        return clock.parse_time(self.as_of) if self.as_of else None
