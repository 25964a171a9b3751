"""The jobs, and the schedule and sensors that start them."""

import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from datetime import datetime
from itertools import takewhile

import dagster as dg

from pipeline.alerts.memory import undelivered
from pipeline.core import clock
from pipeline.core.home import Home
from pipeline.core.sources import FEED
from pipeline.defs import raw
from pipeline.defs.instance import UNFINISHED, clear_dead_runs, register_seasons
from pipeline.defs.refresh import SOURCES
from pipeline.defs.run import Options, Run, live_settings
from pipeline.ingest.downloads import commentary, football_data, lineups, odds_api
from pipeline.ingest.downloads.session import Session
from pipeline.settings import Settings
from pipeline.storage.archive import Archive
from pipeline.storage.warehouse import Warehouse

JOB_OPTIONS: dict[str, dict[str, object]] = {
    "weekly": {"record_bets": True, "commentary_days": commentary.RECENT_DAYS},
    "refresh": {"record_bets": True, "this_week_only": True},
}
FAILED = dg.DagsterRunStatus.FAILURE
UNDER_WAY = [dg.DagsterRunStatus.QUEUED, *UNFINISHED]
TICK_SECONDS = 2 * 3600
# The feed's last look falls in the twenty minutes before kick-off.
REFRESH_TICK_SECONDS = 5 * 60
LAST_RUN = "select max(ran_at) from journal_runs where book = 'paper'"
MOST_TICKS_BETWEEN_TRIES = 12
# Selections that the last run could not record, and that are still worth waiting for.
WAITING = f"""
    select ({LAST_RUN}) as last_run
    from selections
    where bet_id is null and paper_stake > 0 and least(starts_at, price_expires_at) > $now
    limit 1
"""


def run_config(job: str, options: Mapping[str, object] | None = None) -> dict[str, object]:
    """`options` are fields of `RunOptions`, over the job's own."""
    chosen = {**JOB_OPTIONS.get(job, {}), **(options or {})}
    return {"resources": {"options": {"config": chosen}}}


weekly = dg.define_asset_job(
    "weekly",
    description="Download, rebuild, settle, and record new bets.",
    config=run_config("weekly"),
)
backfill = dg.define_asset_job(
    "backfill", description="Download the chosen seasons, then rebuild once."
)
refresh = dg.define_asset_job(
    "refresh",
    dg.AssetSelection.all() - dg.AssetSelection.assets(*(raw.RAW.keys() - SOURCES)),
    description="This week only: new odds, prices, selections and alerts.",
    config=run_config("refresh"),
)


@dg.schedule(
    job=weekly,
    cron_schedule="0 18 * * 5",
    execution_timezone=clock.UK.key,
    default_status=dg.DefaultScheduleStatus.RUNNING,
)
def friday_evening(context: dg.ScheduleEvaluationContext) -> dg.RunRequest:
    """Once the weekend's odds are up. A Friday missed in sleep is run on waking."""
    return _weekly_run(context.instance, Home.find())


@dg.sensor(
    jobs=[weekly, backfill],
    minimum_interval_seconds=TICK_SECONDS,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def fixtures_changed(
    context: dg.SensorEvaluationContext,
) -> Iterator[dg.RunRequest | dg.SkipReason]:
    """Runs when the fixtures file has changed, which catches midweek and holiday rounds.

    It also tries a failed run again, runs when results come while a selection is held back, and
    once a day goes on with any commentary that is still to be fetched.
    """
    home = Home.find()
    clear_dead_runs(context.instance, home)
    register_seasons(context.instance, home, *clock.last_seasons(1))
    if home.is_offline:
        yield dg.SkipReason("xgbet is offline.")
        return
    settings = live_settings(home)
    with Session.open(home, settings, "fixtures") as session:
        football_data.fetch_fixtures(session)
    copies = Archive(home.raw).entries(football_data.ANY_KIND, label=football_data.FIXTURES)
    latest = copies[-1].name if copies else "none"
    failures, wait = _failures_in_a_row(context.instance)
    if latest != context.cursor:
        context.update_cursor(latest)
        yield _weekly_run(context.instance, home)
    elif failures and wait > 0:
        yield dg.SkipReason(
            f"The last {failures} weekly runs failed. The next try is in about {wait / 3600:.0f} h."
        )
    elif failures or _late_results_came(home, settings):
        yield _weekly_run(context.instance, home)
    elif commentary.has_backlog(home, settings):
        tags = register_seasons(
            context.instance, home, *clock.last_seasons(settings.downloads.commentary_seasons)
        )
        yield dg.RunRequest(f"commentary-{clock.now():%F}", tags=tags, job_name=backfill.name)
    else:
        yield dg.SkipReason(" ".join(session.errors) or "The fixtures have not changed.")


@dg.sensor(
    job=refresh,
    minimum_interval_seconds=REFRESH_TICK_SECONDS,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def odds_due(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Refreshes when the live feed's plan wants a look, or odds have been imported.

    It also tries undelivered alerts again, once an hour.
    """
    home = Home.find()
    if not home.warehouse.exists() or home.is_simulated:
        return dg.SkipReason("There is nothing to refresh.")
    clear_dead_runs(context.instance, home)
    if context.instance.get_run_records(dg.RunsFilter(statuses=UNDER_WAY), limit=1):
        return dg.SkipReason("Another run is under way.")
    if odds_api.is_due(home, live_settings(home)):
        return dg.RunRequest()
    if Warehouse.open(home).settings()["as_of"]:
        return dg.SkipReason("The warehouse holds a replay.")
    [last_run] = Warehouse.open(home).column(LAST_RUN)
    copies = [one for kind in ("own-odds", FEED) for one in Archive(home.raw).entries(kind)]
    # Dagster starts one run for each key.
    if copies and max(copies).known_at > (last_run or datetime.min):
        return dg.RunRequest(max(copies).name)
    if undelivered(home):
        return dg.RunRequest(f"alerts-{clock.now():%F-%H}")
    return dg.SkipReason("No new odds are due.")


@dg.sensor(
    job=refresh,
    minimum_interval_seconds=REFRESH_TICK_SECONDS,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def elevens_named(context: dg.SensorEvaluationContext) -> dg.RunRequest | dg.SkipReason:
    """Shortly before a match with a selection, asks for its elevens, and refreshes once they come.

    It asks only a publisher that the user has named.
    """
    home = Home.find()
    with ExitStack() as stack:
        run = Run(Options(), home, stack)
        errors, _ = raw.download(run, raw.RAW["raw_team_news"], seasons=())
    latest = lineups.latest_elevens(Archive(home.raw))
    if latest in (None, context.cursor):
        return dg.SkipReason(" ".join(errors) or "No new eleven has been named.")
    context.update_cursor(latest)
    options = {"fresh_odds": raw.bets_on_elevens(run.settings)}
    return dg.RunRequest(run_config=run_config(refresh.name, options))


def _failures_in_a_row(instance: dg.DagsterInstance) -> tuple[int, float]:
    """With the seconds until the next try. The wait doubles each time, from one tick."""
    latest = instance.get_run_records(dg.RunsFilter(job_name=weekly.name), limit=50)
    failed = list(takewhile(lambda record: record.dagster_run.status == FAILED, latest))
    if not failed:
        return 0, 0
    ticks_missed = min(2 ** (len(failed) - 1), MOST_TICKS_BETWEEN_TRIES) - 1
    since = time.time() - failed[0].create_timestamp.timestamp()
    return len(failed), ticks_missed * TICK_SECONDS - since


def _late_results_came(home: Home, settings: Settings) -> bool:
    """Results are asked for only while a selection is waiting, to spare the publisher."""
    if not home.warehouse.exists():
        return False
    waiting = Warehouse.open(home).column(WAITING, now=clock.now())
    if not waiting:
        return False
    season, _ = clock.last_seasons(1)
    with Session.open(home, settings, "results") as session:
        football_data.fetch_results(session, [season])
    last_run = waiting[0] or datetime.min
    copies = Archive(home.raw).entries(football_data.ANY_KIND)
    return any(copy.known_at > last_run for copy in copies)


def _weekly_run(instance: dg.DagsterInstance, home: Home) -> dg.RunRequest:
    seasons = clock.last_seasons(live_settings(home).downloads.history_seasons)
    return dg.RunRequest(
        run_config=run_config(weekly.name),
        tags=register_seasons(instance, home, *seasons),
        job_name=weekly.name,
    )
