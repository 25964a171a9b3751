"""The commands that build. They import what they need late, so that the others start quickly."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from pipeline.cli import summary
from pipeline.core import clock
from pipeline.core.errors import XgbetError
from pipeline.core.home import HOME_VARIABLE, OFFLINE_VARIABLE, Home
from pipeline.core.progress import say

OfflineOption = Annotated[bool, typer.Option("--offline", help="Download nothing.")]
CommentaryOption = Annotated[
    list[str] | None,
    typer.Option(help="bbc, espn or sportinglife. Repeat it, in order of preference."),
]
ReplayOption = Annotated[
    str | None, typer.Option(help="Hide everything later, and write to the replay book.")
]
NOTES_SHOWN = 5


def import_files(
    paths: Annotated[list[Path], typer.Argument(help="Files, folders or zips.", readable=False)],
    as_of: Annotated[
        str | None, typer.Option(help="When their fixtures and odds became known.")
    ] = None,
    build: Annotated[bool, typer.Option(help="Rebuild the warehouse afterwards.")] = True,
) -> None:
    """Archive files, recognised by their content, and rebuild.

    It reads football-data's season and fixture files; ESPN's bulk archive; replies of ESPN, the BBC
    and The Odds API; saved commentary pages; and a CSV of competition,date,home_team,away_team and
    then minute,text or market,selection,odds or team,player,status or home_xg,away_xg.

    Example: xgbet import E0.csv fixtures.csv
    """
    from pipeline.ingest.importing import import_paths
    from pipeline.storage.archive import Archive

    home = Home.find()
    home.require_real()
    known_at = clock.parse_time(as_of) if as_of else None
    _check_own_files(home)
    result = import_paths(paths, Archive(home.raw), known_at)
    for note in result.notes[:NOTES_SHOWN]:
        say(note)
    if len(result.notes) > NOTES_SHOWN:
        say(
            f"There are {len(result.notes) - NOTES_SHOWN} more such notes. "
            "`xgbet status` has those on archived files."
        )
    say(f"Archived {summary.count(result.new, 'new file')}, and had {result.unchanged} already.")
    if build and home.raw.exists():
        seasons = list(map(clock.partition_of, result.seasons or clock.last_seasons(1)))
        _run(home, "backfill", (min(seasons), max(seasons)), offline=True)
        summary.built(home)
        if known_at:
            say(f"To bet as of then: xgbet run --offline --as-of '{known_at:%Y-%m-%d %H:%M}'")


def run(
    offline: OfflineOption = False,
    as_of: ReplayOption = None,
    commentary: CommentaryOption = None,
) -> None:
    """The weekly job: download, rebuild, settle, and record new bets.

    Example: xgbet run --commentary bbc
    """
    from pipeline.defs.run import live_settings
    from pipeline.ingest.downloads.commentary import has_backlog
    from pipeline.settings import Settings

    home = Home.find()
    settings = (Settings.load if as_of else live_settings)(home).with_commentary(commentary)
    offline = offline or home.is_offline
    if offline and not home.raw.exists():
        raise XgbetError(
            "There is nothing to build from. Run without --offline, or `xgbet import` files."
        )
    if not offline and not settings.commentary:
        say("No commentary publisher is named, so new matches take their xG from shot counts.")
    options = {
        "offline": offline,
        "as_of": as_of and clock.parse_time(as_of).isoformat(),
        "commentary": commentary,
    }
    stale = _run(
        home,
        "weekly",
        clock.last_seasons(2 if offline else settings.downloads.history_seasons),
        **options,
    )
    summary.built(home)
    summary.recorded(home)
    publishers_answer = not any(f"\n{name}: " in (stale or "") for name in settings.commentary)
    if not offline and publishers_answer and has_backlog(home, settings):
        say(
            "This week is priced. Now working back through commentary. "
            "Stop at any time, and the next run goes on."
        )
        seasons = clock.last_seasons(settings.downloads.commentary_seasons)
        stale = "\n".join(filter(None, (stale, _run(home, "backfill", seasons, **options))))
    if stale:
        raise XgbetError(stale)


def refresh(
    offline: OfflineOption = False,
    as_of: ReplayOption = None,
    if_due: Annotated[
        bool, typer.Option("--if-due", help="For a timer: only if odds or elevens are due.")
    ] = False,
) -> None:
    """This week only: new odds, prices, selections and alerts. `run` brings the results.

    Example: xgbet refresh
    """
    from pipeline.defs import refresh

    home = Home.find()
    if not home.raw.exists():
        raise XgbetError("There is nothing to refresh yet. Start with `xgbet run`.")
    if if_due and not refresh.is_due(home):
        return
    as_of = as_of and clock.parse_time(as_of).isoformat()
    stale = refresh.refresh(home, offline=offline, as_of=as_of, fresh_odds=not if_due)
    summary.recorded(home)
    if stale:
        raise XgbetError(stale)


def backfill(
    first: Annotated[str, typer.Argument(help="The first season.")],
    last: Annotated[str | None, typer.Argument(help="The last season, if not the same.")] = None,
    commentary: CommentaryOption = None,
) -> None:
    """Download past seasons, then rebuild once. Stopped, it resumes where it was.

    Example: xgbet backfill 2019-20 2025-26
    """
    home = Home.find()
    home.require_real()
    first, last = sorted(
        clock.partition_of(clock.parse_season(one)) for one in (first, last or first)
    )
    if first < clock.FIRST_SEASON or last > clock.last_seasons(1)[1]:
        raise XgbetError(
            f"The seasons run from {clock.FIRST_SEASON} to {clock.last_seasons(1)[1]}."
        )
    _check_own_files(home)
    stale = _run(home, "backfill", (first, last), commentary=commentary)
    summary.built(home)
    if stale:
        raise XgbetError(stale)


def demo(
    seed: Annotated[int, typer.Option(min=1, help="Another number gives other seasons.")] = 1,
) -> None:
    """Run the whole job on simulated seasons, offline, in a home of its own.

    Example: xgbet demo
    """
    from pipeline.cli.bets import bets
    from pipeline.simulate.demo import fill
    from pipeline.simulate.seasons import Plan

    home = Home.demo()
    say("Simulating four seasons of four invented divisions and a cup.")
    fill(home, Plan(seed=seed))
    _run(home, "weekly", clock.last_seasons(Plan().seasons), offline=True)
    summary.built(home)
    bets()
    say("Look around with `xgbet --demo` and then report, table, ledger, bank, backtest or ui.")


def ui(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 3000, offline: OfflineOption = False
) -> None:
    """Start the Dagster UI on this machine, with the weekly schedule and the fixtures sensor on.

    Example: xgbet ui --port 3000
    """
    from pipeline.defs.history import in_use, mend
    from pipeline.defs.instance import configure, open_instance, register_seasons
    from pipeline.ingest.downloads.terms import tell_terms
    from pipeline.settings import Settings

    home = Home.find()
    settings = Settings.load(home)
    mend(home)
    # The sensor starts to download as soon as the UI is up.
    if not offline:
        tell_terms(home, settings)
    with in_use(home), open_instance(home) as instance:
        register_seasons(instance, home, *clock.last_seasons(settings.downloads.history_seasons))
    variables = {HOME_VARIABLE: str(home.root), "DAGSTER_HOME": str(configure(home))}
    variables |= {OFFLINE_VARIABLE: "1"} if offline else {}
    # Dagster ends a sensor that takes a minute, and a stalled download can take longer.
    variables |= {"DAGSTER_SENSOR_GRPC_TIMEOUT_SECONDS": "600", "PYTHONWARNINGS": "ignore"}
    say(f"The Dagster UI is starting at http://127.0.0.1:{port}. Ctrl-C stops it.")
    command = [
        sys.executable,
        "-m",
        "dagster_dg_cli.cli",
        "dev",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
    ]
    # Dagster looks for a project and settings where it starts, so that folder is an empty one.
    (start := home.dagster / "ui").mkdir(exist_ok=True)
    os.chdir(start)
    os.execve(
        sys.executable,
        [*command, "--module-name", "pipeline.definitions", "--log-level", "warning"],
        os.environ | variables,
    )


def update_prices(home: Home) -> None:
    """After news is entered or withdrawn. Nothing is downloaded, and no bet is recorded."""
    from pipeline.defs.refresh import download_and_build
    from pipeline.defs.run import Options

    download_and_build(home, Options(offline=True), sources=(), seasons=())


def _run(home: Home, job: str, seasons: tuple[str, str], **options: object) -> str | None:
    from pipeline.defs.launch import run_job

    return run_job(home, job, seasons, options)


def _check_own_files(home: Home) -> None:
    """A mistake in these would stop the build, so find it before anything is changed."""
    from pipeline.ingest.readers.user_tables import read_aliases, read_corrections, read_deductions
    from pipeline.settings import Settings

    Settings.load(home)
    read_aliases(home.aliases)
    read_corrections(home.corrections)
    read_deductions(home.deductions)
