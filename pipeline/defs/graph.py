"""Every asset, the arrows between them, and bringing one up to date."""

from functools import cache
from typing import NamedTuple

from pipeline.alerts.sending import send_news
from pipeline.core.errors import XgbetError
from pipeline.core.files import write_atomically
from pipeline.defs import (
    bets,
    leagues,
    lineups,
    matches,
    odds,
    players,
    prices,
    strengths,
    summaries,
    xg,
)
from pipeline.defs.build import CLOCK, Asset, Build, asset
from pipeline.defs.checks import CheckError, Finding, run_checks
from pipeline.journal.real_book import publish_entries
from pipeline.journal.size import is_behind
from pipeline.report.document import document
from pipeline.storage.fingerprints import fingerprint
from pipeline.storage.queries import HELPERS, names_read, query_file
from pipeline.storage.warehouse import Warehouse

# The archive's rows, with the raw assets that they come from.
RAW_TABLES = {
    "documents": ("raw_results", "raw_odds", "raw_commentary", "raw_lineups", "raw_team_news"),
    "news_copies": ("raw_team_news",),
    "lineup_copies": ("raw_lineups", "raw_team_news"),
    "commentary_copies": ("raw_commentary",),
    "priced_copies": ("raw_results", "raw_odds"),
}
TABLES = [
    one
    for stage in (matches, lineups, xg, strengths, odds, leagues, players, prices, bets, summaries)
    for one in stage.ASSETS
]
OWNERS = {name: one.name for one in TABLES for name in (one.name, *one.also)}


class Outcome(NamedTuple):
    version: str
    was_computed: bool
    findings: list[Finding]


@cache
def tables_read(sql: str, *, or_slices: bool = False) -> frozenset[str]:
    """The tables that a query reads through its helpers.

    A slice is a helper that picks out part of its tables, such as the played matches. With
    `or_slices` it stands in for them, so that a change to the other rows is no change.
    """
    found = set()
    for name in names_read(sql):
        is_slice = name in HELPERS and "slice" in query_file(name).fields
        if name in OWNERS or name in RAW_TABLES or (or_slices and is_slice):
            found.add(name)
        elif name in HELPERS:
            found |= tables_read(query_file(name).sql, or_slices=or_slices)
    return frozenset(found)


def parents(one: Asset) -> list[str]:
    tables = {table for sql in one.queries for table in tables_read(sql)}
    owners = {name for table in tables for name in RAW_TABLES.get(table) or [OWNERS[table]]}
    return sorted({*owners, *one.follows} - {one.name})


@asset(
    "published",
    follows=sorted({one.name for one in TABLES}.difference(*map(parents, TABLES))),
    uses=["run_id"],
)
def warehouse(build: Build) -> None:
    """The read-only copy of every table that commands and notebooks open, replaced whole."""
    # DuckDB 1.0 cannot read a column of empty lists, and `all_settings` names the publishers too.
    build.db.write("public.settings", build.settings_row(list(build.facts)).drop("commentary"))
    build.db.publish(build.home)
    # A bet may have been entered since `ledger` was built.
    if is_behind(build.db, build.home):
        publish_entries(build.home)
    build.fingerprints.keep_digests(OWNERS)


@asset("published", follows=["warehouse"], uses=["run_id"])
def report(build: Build) -> None:
    """The static HTML report. `xgbet report` opens it."""
    write_atomically(build.home.report, document(Warehouse.open(build.home)))


@asset("published", follows=["warehouse"], uses=["run_id"])
def alerts(build: Build) -> None:
    """New selections, prices that have gone, settlements and stale data, sent to your addresses.

    Only `weekly` and `refresh` send any.
    """
    if build.records_bets:
        send_news(build.home, build.settings)


ASSETS = {one.name: one for one in (*TABLES, warehouse, alerts, report)}


def bring_up_to_date(build: Build, one: Asset) -> Outcome:
    """Compute an asset unless its inputs, settings and code are unchanged, and check it."""
    if stale := out_of_date_before(build, one):
        raise XgbetError(
            f"{stale} was not built from today's settings and inputs, so {one.name} would mix old "
            f"and new. Materialize {stale} and all that is downstream of it, or run the whole job."
        )
    wanted = _fingerprints(build, one)
    try:
        with build.fingerprints.changed(one.name, wanted) as changed:
            if changed:
                one.compute(build)
                build.fingerprints.rewritten([one.name, *one.also])
            findings = build.kept.once(
                f"{one.name}/checked", "", lambda _: run_checks(build.db, one), wanted
            )
    except CheckError:
        build.fingerprints.forget(one.name)
        raise
    build.current.add(one.name)
    return Outcome(fingerprint(wanted), bool(changed), findings)


def out_of_date_before(build: Build, one: Asset) -> str | None:
    """The first asset upstream that a run of only some assets cannot build on."""
    for name in parents(one):
        if name in ASSETS and name not in build.current:
            if stale := out_of_date_before(build, ASSETS[name]):
                return stale
            held = build.fingerprints.held(name).get("basis")
            if held is None or held != _fingerprints(build, ASSETS[name])["basis"]:
                return name
            build.current.add(name)
    return None


def _fingerprints(build: Build, one: Asset) -> dict[str, str]:
    """An asset is computed when either changes, but others may build on it until `basis` does."""
    read_by_sql = one.settings_read
    # SQL sees no other setting, so none can be left out of the fingerprint.
    build.db.clear_stash()
    build.db.stash("settings", build.settings_row(read_by_sql))
    facts = {name: build.facts[name] for name in (*read_by_sql, *one.uses)}
    # Hashing the tables takes a while, and they can differ only if an asset before this one does.
    versions = [
        fingerprint(build.fingerprints.held(name))
        if name in ASSETS
        else build.fingerprints.digests("documents")
        for name in parents(one)
    ]
    return build.kept.once(
        f"{one.name}/inputs", "", lambda _: _hashed(build, one, facts), fingerprint(facts, versions)
    )


def _hashed(build: Build, one: Asset, facts: dict[str, object]) -> dict[str, str]:
    tables = {table for sql in one.queries for table in tables_read(sql, or_slices=True)}
    # A setting that only a slice reads, such as the time, matters only if that slice has changed.
    used = (*one.settings_read_outside(tables), *one.uses)
    inputs = {name: facts[name] for name in used} | {
        table: build.fingerprints.digests(table)
        for table in sorted(tables)
        if OWNERS.get(table) != one.name
    }
    news = {name: inputs.pop(name) for name in (*CLOCK, *RAW_TABLES) if name in inputs}
    return {"basis": fingerprint(inputs), "news": fingerprint(news)}
