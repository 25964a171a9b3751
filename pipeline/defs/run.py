"""What the steps of one run share."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pipeline.alerts.sending import send_failure
from pipeline.core import clock
from pipeline.core.errors import XgbetError
from pipeline.core.home import Home
from pipeline.defs.build import Build
from pipeline.settings import Settings
from pipeline.storage.build import BuildDatabase
from pipeline.storage.damage import DamageError


class Options(NamedTuple):
    """`RunOptions` describes each, and lets Dagster set them."""

    offline: bool = False
    as_of: str | None = None
    record_bets: bool = False
    this_week_only: bool = False
    commentary: list[str] | None = None
    commentary_days: int | None = None
    fresh_odds: bool = False


@dataclass
class Run:
    """A run reads its settings once, and holds the build's lock from first use to its end."""

    options: Options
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
        return Build(db, self.home, settings, as_of, options.record_bets, options.this_week_only)

    @contextmanager
    def alerting_failure(self) -> Iterator[None]:
        """A live run that records bets may be unattended, so its failure is sent as an alert."""
        try:
            yield
        except Exception as error:
            is_live = self.options.record_bets and not self.options.as_of
            # Damage is mended by the next attempt.
            if is_live and not isinstance(error, DamageError):
                try:
                    settings = self.settings
                except XgbetError:
                    settings = Settings.alerts_alone(self.home)
                send_failure(self.home, settings, str(error) or repr(error))
            raise


def live_settings(home: Home) -> Settings:
    """For work that may be unattended, so that a mistake in the file is sent as an alert."""
    run = Run(Options(record_bets=True), home, ExitStack())
    with run.alerting_failure():
        return run.settings
