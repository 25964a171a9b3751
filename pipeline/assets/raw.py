"""The raw archive as assets. They never touch the warehouse, so any launcher can spread them."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from datetime import timedelta
from functools import partial

import dagster as dg

from pipeline.assets.resources import RunOptions
from pipeline.core import clock
from pipeline.core.home import Home
from pipeline.ingest.downloads import commentary, football_data
from pipeline.ingest.downloads.session import Session
from pipeline.orchestration.instance import PARTITIONS

# Dynamic, because a fixed list of keys would run out in July.
SEASONS = dg.DynamicPartitionsDefinition(name=PARTITIONS)
Results = Iterator[dg.MaterializeResult[None]]
Fetch = Callable[[Session], None]


def _raw(name: str, *, by_season: bool) -> Callable[[Callable[..., Results]], dg.AssetsDefinition]:
    with warnings.catch_warnings(action="ignore", category=dg.BetaWarning):
        return dg.asset(
            group_name="raw",
            partitions_def=SEASONS if by_season else None,
            backfill_policy=dg.BackfillPolicy.single_run() if by_season else None,
            check_specs=[
                dg.AssetCheckSpec("downloaded", asset=name, description="No download failed.")
            ],
            freshness_policy=dg.FreshnessPolicy.time_window(fail_window=timedelta(days=8)),
        )


@_raw("raw_results", by_season=True)
def raw_results(context: dg.AssetExecutionContext, options: RunOptions) -> Results:
    """football-data's season files, downloaded or imported: results, shots and odds."""
    yield from _download(
        options, {"results": partial(football_data.fetch_results, seasons=context.partition_keys)}
    )


@_raw("raw_fixtures", by_season=False)
def raw_fixtures(options: RunOptions) -> Results:
    """football-data's upcoming fixtures with their odds, and any odds of the user's own."""
    yield from _download(options, {"fixtures": football_data.fetch_fixtures})


@_raw("raw_commentary", by_season=True)
def raw_commentary(context: dg.AssetExecutionContext, options: RunOptions) -> Results:
    """Live-text commentary, downloaded or imported, with the listings that name its matches."""
    first, last = clock.days_of(min(context.partition_keys), max(context.partition_keys))
    if options.commentary_days is not None:
        first = max(first, clock.now().date() - timedelta(options.commentary_days))
    publishers = options.settings(Home.find()).commentary
    yield from _download(
        options,
        {name: partial(commentary.fetch, name=name, first=first, last=last) for name in publishers},
    )


def _download(options: RunOptions, sources: Mapping[str, Fetch]) -> Results:
    """A source's failure fails the check, and the run goes on with what the archive holds."""
    home = Home.find()
    archived, errors = 0, []
    for source, fetch in sources.items() if options.downloads(home) else ():
        with Session.open(home, options.settings(home), source) as session:
            fetch(session)
        archived += session.archived
        errors += session.errors
    check = dg.AssetCheckResult(passed=not errors, metadata={"errors": "\n".join(errors[:20])})
    yield dg.MaterializeResult(metadata={"new_files": archived}, check_results=[check])
