from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from pipeline.simulate.files import write_files
from pipeline.simulate.seasons import ATTEMPT_TYPES, Plan, simulate
from pipeline.storage.warehouse import Warehouse
from tests.support import User, results, season


@pytest.mark.builds("value_bets")
def test_the_calibration_table_and_the_strengths_recover_the_truth(user, tmp_path):
    world = simulate(Plan(divisions=("E1", "E2"), clubs_per_division=24), date(2025, 11, 5))
    write_files(world, tmp_path / "files")
    user.set("xgbet.toml", "xg.prior_weight = 0.001")
    user.types("import", tmp_path / "files")
    table = {
        row[0]: row[1:]
        for row in user.rows(
            "select attempt_type, xg, attempts_seen from xg_calibration where season = '2025-26'"
        )
    }
    for attempt_type, (_, truth) in ATTEMPT_TYPES.items():
        xg, seen = table[attempt_type]
        assert xg == pytest.approx(truth, abs=3.3 * np.sqrt(truth * (1 - truth) / seen))

    rated = (
        Warehouse.open(user.home)
        .query("from team_strengths qualify as_of = max(as_of) over ()")
        .join(world.clubs, on="team")
    )
    for _, clubs in rated.group_by("competition"):
        assert (
            np.corrcoef(np.log(clubs["home_attack"] * clubs["away_attack"]), clubs["attack"])[0, 1]
            > 0.75
        )
        assert (
            np.corrcoef(np.log(clubs["home_defence"] * clubs["away_defence"]), clubs["defence"])[
                0, 1
            ]
            < -0.75
        )
    prices = Warehouse.open(user.home).query(
        "from fixture_prices join matches using (match_id) where model = 'rolling' and season = '2025-26'"
    )
    both = prices.join(world.matches, on=["match_date", "home_team"], suffix="_true")
    error = both.select((pl.col("home_rate") / pl.col("home_rate_true")).log()).to_series()
    assert abs(error.mean()) < 0.04
    assert error.std() < 0.14


@pytest.mark.parametrize("days", range(0, 366, 26))
def test_there_is_always_a_round_to_come(days):
    today = date(2027, 6, 27) + timedelta(days)
    matches = simulate(Plan(divisions=("E0",), clubs_per_division=6, seasons=2), today).matches
    upcoming = matches.filter(is_played=False)
    assert len(upcoming) == 3
    assert today < upcoming["match_date"].min() <= today + timedelta(7)
    assert not matches.filter(competition="E0")["season", "home", "away"].is_duplicated().any()


def test_the_demo_goes_the_whole_way_and_says_what_it_is(demo_home):
    user = User(demo_home)
    assert user.sees("status") == []
    assert user.sees("ledger", "--book", "paper")
    assert user.rows("select distinct competition from matches order by 1") == [
        ("E0",),
        ("E1",),
        ("E2",),
        ("E3",),
        ("FAC",),
    ]
    assert user.rows(
        "select count(distinct competition) > 1 from team_strengths group by team order by 1 desc limit 1"
    ) == [(True,)]
    assert "SIMULATED" in user.types("bets", "--format", "csv").stderr


def test_simulated_and_real_data_never_mix(demo_home, user):
    assert "simulated" in User(demo_home).is_refused(
        "import", user.write("E0.csv", results(*season()))
    )
    assert "simulated" in user.is_refused("import", demo_home.root / "simulated-files")
    assert "simulated" in user.is_refused("import", demo_home.root.parent)
    assert not (demo_home.root.parent / "raw").exists()
    (user.home.root / "demo").mkdir(parents=True)
    (user.home.root / "demo" / "mine.txt").touch()
    assert "did not make" in user.is_refused("demo")
