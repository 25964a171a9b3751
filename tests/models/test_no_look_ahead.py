"""Nothing from a match's cut-off onwards can move its price or its bet, in any model."""

import shutil
from dataclasses import replace
from datetime import date, datetime, time

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from pipeline.core import clock
from pipeline.core.home import Home
from pipeline.models.registry import Models
from pipeline.models.state_space import kalman
from pipeline.simulate.files import write_files
from pipeline.simulate.seasons import Plan, simulate
from pipeline.storage import fingerprints, news
from pipeline.storage.archive import Archive
from pipeline.storage.warehouse import Warehouse
from tests.elevens import invented_lineups
from tests.support import User

PLAN = Plan(divisions=("E2", "E3"), clubs_per_division=8, seasons=3)
TODAY = date(2025, 10, 1)
# The Friday before a round in the middle of the second season.
CUTOFF = date(2024, 9, 20)
BY_SEASON = (
    "matches",
    "team_strengths",
    "team_ratings",
    "player_ratings",
    "lineup_effects",
    "ledger",
    "ledger_splits",
    "strategy_records",
)
KEEPER = """
    select any_value(country), team, any_value(player_id) from lineups join matches using (match_id)
    where season = '2024-25' and position = 'goalkeeper' and lineups.status = 'starter'
    group by team order by team limit 1
"""
SETTINGS = """
strengths = {division_factors = "estimated"}
xg = {prior_weight = 0.001}
strategies.kelly = {model = "informed", staking = "kelly", compounding = true, markets = ["match_odds", "total"]}
"""


def sheets(world, other_from=date.max):
    """The line-ups of one division since the second season. From a day on, they may be others."""
    matches = world.matches.filter("is_played", pl.col("season") > "2024", competition="E2")
    matches = matches.with_columns(match_id="event", date="match_date")
    ours, others = (invented_lineups(matches, seed).join(matches, on="match_id") for seed in (1, 2))
    rows = pl.concat(
        [ours.filter(pl.col("date") < other_from), others.filter(pl.col("date") >= other_from)]
    )
    columns = "competition", "date", "home_team", "away_team", "team", "status", "position"
    return rows.select(*columns, "player_id", player="player_id").write_csv()


def build(user, world, edit=lambda frame: frame, other_sheets_from=date.max):
    folder = user.home.root.parent / f"{user.home.root.name}-files"
    write_files(world, folder)
    for path in folder.glob("football-data/*/*.csv"):
        edit(pl.read_csv(path)).write_csv(path)
    (folder / "lineups.csv").write_text(sheets(world, other_sheets_from))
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


@pytest.mark.builds("fixture_prices", "value_bets")
def test_changing_the_future_changes_no_price_or_bet(user, tmp_path, monkeypatch):
    world, other = simulate(PLAN, TODAY), User(Home(tmp_path / "other"))
    build(user, world)
    [(country, club, keeper)] = user.rows(KEEPER)
    about = {"country": country, "team": club, "until": "2025-01-01"}
    with monkeypatch.context() as patched:
        patched.setattr(clock, "now", lambda: datetime.combine(CUTOFF, time(0, 1)))
        absence = news.Item("absence", player=keeper, player_id=keeper, **about)
        news.add(Archive(other.home.raw), [absence, news.Item("adjustment", size=-0.3, **about)])
    build(other, with_another_future(world), with_other_odds, other_sheets_from=CUTOFF)
    assert other.rows("select count(distinct kind) from match_news") == [(2,)]

    (ours, our_bets), (theirs, their_bets) = tables(user, CUTOFF), tables(other, CUTOFF)
    assert our_bets["match_id"].str.contains("2024-25").sum() > 20
    assert_frame_equal(our_bets, their_bets, rel_tol=1e-7)
    # The round's own sheets are known an hour before its kick-offs, and only to `confirmed`.
    round_ = [
        one for (one,) in user.rows("select match_id from matches where cutoff = $day", day=CUTOFF)
    ]
    sees_sheet = (pl.col("model") == "confirmed") & pl.col("match_id").is_in(round_)
    assert_frame_equal(ours.remove(sees_sheet), theirs.remove(sees_sheet), rel_tol=1e-7)
    assert (ours.filter(sees_sheet)["p_home"] != theirs.filter(sees_sheet)["p_home"]).sum() == 4
    ours, theirs = tables(user)[0], tables(other)[0]
    moved = ours.join(theirs, on=["model", "match_id"]).filter(
        pl.col("p_home") != pl.col("p_home_right")
    )
    assert set(moved["model"]) == set(Models.model_fields), "every model must notice it afterwards"


@pytest.mark.builds("fixture_prices", "value_bets")
def test_a_run_as_of_a_day_prices_it_as_the_back_test_does(user):
    build(user, simulate(PLAN, TODAY))
    afterwards = tables(user, CUTOFF)[0]
    [(home, away, stored)] = user.rows(
        """select home_team, away_team, p_home from fixture_prices join matches using (match_id)
        where model = 'informed' and competition = 'E2' and cutoff = $day order by all limit 1""",
        day=CUTOFF,
    )
    shown = user.sees("price", home, away, "--as-of", CUTOFF)[0]
    assert shown["probability"] == pytest.approx(stored, abs=1e-5)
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
    # The elevens of the round to come have not been named.
    named = user.rows("select match_id from matches where status = 'played'")
    is_named = pl.col("match_id").is_in([one for (one,) in named])
    afterwards = afterwards.filter(is_named | (pl.col("model") != "confirmed"))
    assert_frame_equal(tables(user)[0], afterwards, rel_tol=1e-5, abs_tol=1e-5)


@pytest.mark.builds("fixture_prices", "team_ratings", "ledger_splits", "strategy_records")
def test_reused_seasons_equal_a_cold_build(user, monkeypatch):
    from pipeline.defs import bets, prices

    world = simulate(PLAN, TODAY)
    days = world.matches.filter("is_played", competition="E2")["match_date"].unique().sort()
    hidden = pl.col("Date") == f"{days[-1]:%d/%m/%Y}"
    build(user, world, lambda season: season.remove(hidden))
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
    monkeypatch.setattr(bets, "SEASONS_AT_ONCE", 2)
    monkeypatch.setattr(fingerprints, "ROWS_PER_BATCH", 150)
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
