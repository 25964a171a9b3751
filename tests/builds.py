"""Builds without Dagster, which leave out the assets that a test never reads.

`@pytest.mark.builds("selections", "problems")` keeps those assets and all that they are made from.
The rest stay empty. Only the models that a strategy uses are priced, unless `fixture_prices` is
named. The mark nearest to a test applies, and a test with none builds everything.
A run through Dagster follows the mark only in its choice of models.
"""

import shutil

from pipeline.defs import graph, prices, refresh
from pipeline.defs.refresh import download_and_build
from tests.support import User

# Each of these assets is empty if the archive has none of these rows.
LINES, PLAYERS, NEWS = "source_lines", "source_players", "documents where kind = 'own-news'"
EMPTY_WITHOUT = {
    "commentary": [LINES],
    "attempts": [LINES],
    "lineups": [PLAYERS],
    "news": [NEWS],
    "player_ratings": [PLAYERS, NEWS],
}


def needed_for(names):
    found = set(names)
    for name in names:
        parents = {one for one in graph.parents(graph.ASSETS[name]) if one in graph.ASSETS}
        # A test of the problems with files does not need those of models and bets.
        found |= needed_for(
            parents - {"fixture_prices", "ledger"} if name == "problems" else parents
        )
    return found


def build_only(monkeypatch, names):
    unbuilt = {one.name for one in graph.TABLES} - needed_for(names)
    bring_up_to_date, reprice = refresh.bring_up_to_date, prices._reprice

    def if_needed(build, one):
        # After damage there may be no empty table to leave in its place.
        if build.db.has(one.name) and (one.name in unbuilt or stays_empty(build.db, one.name)):
            build.current.add(one.name)
            return graph.Outcome("", False, [])
        return bring_up_to_date(build, one)

    def if_used(build, models):
        strategies = build.settings.strategies.values()
        used = {name for one in strategies for name in build.settings.models.behind(one.model)}
        reprice(build, {name: model for name, model in models.items() if name in used})

    monkeypatch.setattr(refresh, "bring_up_to_date", if_needed)
    monkeypatch.setattr(User, "unbuilt", frozenset(unbuilt))
    if "fixture_prices" not in names:
        monkeypatch.setattr(prices, "_reprice", if_used)


def stays_empty(db, name):
    return name in EMPTY_WITHOUT and not any(
        db.column(f"select 1 from {table} limit 1") for table in (*EMPTY_WITHOUT[name], name)
    )


def build_from(empty_build, home, *job, **options):
    """A first build starts from empty tables, which spares it the assets that have no input."""
    if not (home.derived / "build.checksums").exists():
        shutil.copytree(empty_build / "build", home.derived / "build", dirs_exist_ok=True)
        shutil.copy(empty_build / "build.checksums", home.derived)
    return download_and_build(home, *job, **options)
