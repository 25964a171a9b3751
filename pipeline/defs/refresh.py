"""`xgbet refresh`: the steps of the `refresh` job, without waiting for Dagster to start."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack

from pipeline.core.home import Home
from pipeline.defs import raw
from pipeline.defs.graph import ASSETS, bring_up_to_date
from pipeline.defs.run import Options, Run, live_settings
from pipeline.ingest.downloads import lineups, odds_api
from pipeline.storage.damage import DamageError, clear_misplaced

# The raw assets that change by the hour.
SOURCES = [name for name, one in raw.RAW.items() if not one.by_season]


def is_due(home: Home) -> bool:
    """Whether the feed's plan wants a look, or the elevens of a match may be out."""
    settings = live_settings(home)
    return odds_api.is_due(home, settings) or (
        not home.is_offline
        and bool(lineups.elevens_due(home, settings, every=raw.bets_on_elevens(settings)))
    )


def refresh(home: Home, *, offline: bool, as_of: str | None, fresh_odds: bool) -> str | None:
    """It gives the message of any downloads that failed."""
    options = Options(offline, as_of, record_bets=True, this_week_only=True, fresh_odds=fresh_odds)
    try:
        errors, _ = download_and_build(home, options, SOURCES, seasons=())
    except DamageError:
        # The build databases start again when they are next opened.
        errors, _ = download_and_build(home, options, SOURCES, seasons=())
    return raw.advice(errors) if errors else None


def download_and_build(
    home: Home, options: Options, sources: Iterable[str], seasons: Sequence[str]
) -> tuple[list[str], list[str]]:
    """The downloads' errors, and the assets computed. The report waits until it is asked for."""
    clear_misplaced(home)
    with ExitStack() as stack:
        run = Run(options, home, stack)
        stack.enter_context(run.alerting_failure())
        errors = [one for name in sources for one in raw.download(run, raw.RAW[name], seasons)[0]]
        return errors, [
            name
            for name, one in ASSETS.items()
            if name != "report" and bring_up_to_date(run.build, one).was_computed
        ]
