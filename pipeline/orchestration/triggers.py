"""The jobs, and the schedule and sensor that start them."""

from collections.abc import Iterator, Mapping
from datetime import datetime

import dagster as dg

from pipeline.core import clock
from pipeline.core.home import Home
from pipeline.ingest.downloads import commentary, football_data
from pipeline.ingest.downloads.session import Session
from pipeline.orchestration.instance import clear_dead_runs, register_seasons
from pipeline.settings import Settings
from pipeline.storage.archive import Archive
from pipeline.storage.warehouse import Warehouse

WEEKLY_OPTIONS = {"record_bets": True, "commentary_days": commentary.RECENT_DAYS}
# Selections that the last run could not record, and that are still worth waiting for.
WAITING = """
    select (select max(ran_at) from journal_runs where book = 'paper') as last_run
    from selections
    where bet_id is null and stake > 0 and least(starts_at, price_expires_at) > $now
    limit 1
"""


def run_config(job: str, options: Mapping[str, object] | None = None) -> dict[str, object]:
    """`options` are fields of `RunOptions`, over the job's own."""
    chosen = {**(WEEKLY_OPTIONS if job == "weekly" else {}), **(options or {})}
    return {"resources": {"options": {"config": chosen}}}


weekly = dg.define_asset_job(
    "weekly",
    description="Download, rebuild, settle, and record new bets.",
    config=run_config("weekly"),
)
backfill = dg.define_asset_job(
    "backfill", description="Download the chosen seasons, then rebuild once."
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
    minimum_interval_seconds=2 * 3600,
    default_status=dg.DefaultSensorStatus.RUNNING,
)
def fixtures_changed(
    context: dg.SensorEvaluationContext,
) -> Iterator[dg.RunRequest | dg.SkipReason]:
    """Runs when the fixtures file has changed, which catches midweek and holiday rounds.

    It also runs when results come while a selection is held back, and once a day it goes on
    with any commentary that is still to be fetched.
    """
    home = Home.find()
    clear_dead_runs(context.instance, home)
    register_seasons(context.instance, home, *clock.last_seasons(1))
    if home.is_offline:
        yield dg.SkipReason("xgbet is offline.")
        return
    settings = Settings.load(home)
    with Session.open(home, settings, "fixtures") as session:
        football_data.fetch_fixtures(session)
    copies = Archive(home.raw).entries(football_data.KIND, label=football_data.FIXTURES)
    latest = copies[-1].name if copies else "none"
    if latest != context.cursor:
        context.update_cursor(latest)
        yield _weekly_run(context.instance, home)
    elif _late_results_came(home, settings):
        yield _weekly_run(context.instance, home)
    elif commentary.has_backlog(home, settings):
        tags = register_seasons(
            context.instance, home, *clock.last_seasons(settings.downloads.commentary_seasons)
        )
        yield dg.RunRequest(f"commentary-{clock.now():%F}", tags=tags, job_name=backfill.name)
    else:
        yield dg.SkipReason(" ".join(session.errors) or "The fixtures have not changed.")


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
    return any(
        copy.known_at > last_run for copy in Archive(home.raw).entries(football_data.KIND, season)
    )


def _weekly_run(instance: dg.DagsterInstance, home: Home) -> dg.RunRequest:
    seasons = clock.last_seasons(Settings.load(home).downloads.history_seasons)
    return dg.RunRequest(
        run_config=run_config(weekly.name),
        tags=register_seasons(instance, home, *seasons),
        job_name=weekly.name,
    )
