"""Nothing from a match's cut-off onwards can move its price or its bet, in any model."""

import shutil
from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
from polars.testing import assert_frame_equal

from pipeline.core.home import Home
from pipeline.models.registry import Models
from pipeline.models.state_space import kalman
from pipeline.simulate.files import write_files
from pipeline.simulate.seasons import Plan, simulate
from pipeline.storage.warehouse import Warehouse
from tests.support import User

PLAN = Plan(divisions=("E2", "E3"), clubs_per_division=8, seasons=3)
TODAY = date(2025, 10, 1)
# The Friday before a round in the middle of the second season.
CUTOFF = date(2024, 9, 20)
BY_SEASON = (
    "matches",
    "team_strengths",
    "team_ratings",
    "ledger",
    "ledger_splits",
    "strategy_records",
)
SETTINGS = """
strengths = {division_factors = "estimated"}
xg = {prior_weight = 0.001}
strategies.kelly = {model = "informed", staking = "kelly", compounding = true, markets = ["match_odds", "total"]}
"""


def build(user, world, edit=lambda frame: frame):
    folder = user.home.root.parent / f"{user.home.root.name}-files"
    write_files(world, folder)
    for path in folder.glob("football-data/*/*.csv"):
        edit(pl.read_csv(path)).write_csv(path)
    user.set("xgbet.toml", SETTINGS)
    user.types("import", folder)


def tables(user, until=date.max):
    warehouse = Warehouse.open(user.home)
    return [
        warehouse.query(
            f"select columns(lambda name: name != 'priced_at') from {table} semi join (from matches where cutoff <= $until) using (match_id) order by all",
            until=until,
        )
        for table in ("fixture_prices", "value_bets")
    ]


def with_another_future(world):
    """The same fixtures, but from the cut-off each side has the other's attempts, from close in."""
    later = pl.col("event").is_in(
        world.matches.filter(pl.col("match_date") >= CUTOFF)["event"].to_list()
    )
    swapped = {
        f"{a}_{count}": pl.when(later).then(f"{b}_{count}").otherwise(f"{a}_{count}")
        for count in ("goals", "shots", "on_target")
        for a, b in (("home", "away"), ("away", "home"))
    }
    attempts = world.attempts.with_columns(
        is_home=pl.col("is_home") ^ later,
        attempt_type=pl.when(later).then(pl.lit("shot_very_close_range")).otherwise("attempt_type"),
    )
    return replace(world, matches=world.matches.with_columns(**swapped), attempts=attempts)


def with_other_odds(season):
    day = pl.col("Date").str.to_date("%d/%m/%Y")
    closing = (
        pl.when(day >= CUTOFF)
        .then(pl.col("^.*C(H|>2.5)$") * 0.8 + 0.2)
        .otherwise(pl.col("^.*C(H|>2.5)$"))
    )
    early = (
        pl.when((day - CUTOFF).dt.total_days() > 3)
        .then(pl.col("AvgA") * 0.8 + 0.2)
        .otherwise("AvgA")
    )
    return season.with_columns(closing.name.keep(), AvgA=early)


def test_changing_the_future_changes_no_price_or_bet(user, tmp_path):
    world, other = simulate(PLAN, TODAY), User(Home(tmp_path / "other"))
    build(user, world)
    build(other, with_another_future(world), with_other_odds)
    for ours, theirs in zip(tables(user, CUTOFF), tables(other, CUTOFF), strict=True):
        assert ours["match_id"].str.contains("2024-25").sum() > 20
        assert_frame_equal(ours, theirs, rel_tol=1e-7)
    ours, theirs = tables(user)[0], tables(other)[0]
    moved = ours.join(theirs, on=["model", "match_id"]).filter(
        pl.col("p_home") != pl.col("p_home_right")
    )
    assert set(moved["model"]) == set(Models.model_fields), "every model must notice it afterwards"


def test_a_run_as_of_a_day_prices_it_as_the_back_test_does(user):
    build(user, simulate(PLAN, TODAY))
    afterwards = tables(user, CUTOFF)[0]
    round_ = pl.read_csv(user.home.root.parent / "home-files/football-data/2024-25/E3.csv")
    rounds = pl.concat(
        [round_, pl.read_csv(user.home.root.parent / "home-files/football-data/2024-25/E2.csv")]
    )
    upcoming = rounds.filter(Date="21/09/2024").drop(
        "FTHG", "FTAG", "HS", "AS", "HST", "AST", "^.*C[HDA<>].*$"
    )
    user.archives(upcoming.write_csv(), as_of=f"{CUTOFF} 18:00")
    user.runs(f"{CUTOFF} 18:00")
    assert user.rows("select count(*) from matches where status = 'scheduled'") == [(8,)]
    assert_frame_equal(tables(user)[0], afterwards, rel_tol=1e-5, abs_tol=1e-5)


def test_reused_seasons_equal_a_cold_build(user, monkeypatch):
    from pipeline.defs import prices

    world = simulate(PLAN, TODAY)
    days = world.matches.filter("is_played", competition="E2")["match_date"].unique().sort()
    for later in (days[-2:], days[-1:]):
        hidden = pl.col("Date").is_in(later.dt.strftime("%d/%m/%Y").to_list())
        build(user, world, lambda season, hidden=hidden: season.remove(hidden))
    asked, price, walked, walk = set(), prices.price, set(), kalman.Timeline.steps

    def spy(model, history, fixtures):
        asked.update(fixtures["season"])
        return price(model, history, fixtures)

    monkeypatch.setattr(prices, "price", spy)
    monkeypatch.setattr(
        kalman.Timeline, "steps", lambda own: walked.update(own.season.tolist()) or walk(own)
    )
    build(user, world)
    assert asked == {"2025-26"}
    assert walked == {2025}, "the filters walk through no finished season again"
    warm = [
        *tables(user),
        Warehouse.open(user.home).query("select * exclude (sighting_id) from attempts"),
        *(Warehouse.open(user.home).query(f"from {table} order by all") for table in BY_SEASON),
    ]
    shutil.rmtree(user.home.derived)
    user.runs()
    cold = [
        *tables(user),
        Warehouse.open(user.home).query("select * exclude (sighting_id) from attempts"),
        *(Warehouse.open(user.home).query(f"from {table} order by all") for table in BY_SEASON),
    ]
    for reused, rebuilt in zip(warm, cold, strict=True):
        assert_frame_equal(reused, rebuilt, rel_tol=1e-5, abs_tol=1e-6)
    asked.clear()
    user.set("xgbet.toml", SETTINGS + "models.maher.window_days = 100")
    user.runs()
    assert len(asked) == 3
    assert not np.allclose(
        tables(user)[0].filter(model="maher")["p_home"].head(200),
        cold[0].filter(model="maher")["p_home"].head(200),
    )
