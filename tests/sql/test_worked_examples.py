"""The published method's own examples, through import and the pipeline's steps."""

from datetime import date, timedelta
from itertools import permutations

import polars as pl
import pytest
from pytest import approx

from pipeline.cli import jobs
from pipeline.core.home import Home
from pipeline.core.reference import DATA
from tests.support import User, fixture, fixtures, result, results, run_without_dagster, season

PUBLISHED = pl.read_csv(DATA / "published" / "championship_2018_19.csv")
PRESTON, QPR, ROTHERHAM = "Preston North End", "Queens Park Rangers", "Rotherham United"


def championship():
    """A season whose match xG adds up to each club's published home and away totals."""
    clubs = PUBLISHED.to_dicts()

    def shares(scored, conceded):
        # With x(i, j) = a(i) + b(j) for i != j, the row and column sums fix a and b.
        rows, columns = PUBLISHED[scored].to_numpy(), PUBLISHED[conceded].to_numpy()
        columns = columns * rows.sum() / columns.sum()
        mean = rows.sum() / 552
        rows, columns = rows - 23 * mean, columns - 23 * mean
        return lambda i, j: mean + (23 * rows[i] + columns[i] + 23 * columns[j] + rows[j]) / 528

    home_xg, away_xg = shares("home_xgf", "away_xga"), shares("home_xga", "away_xgf")
    rows = [
        f"E1,{date(2018, 8, 4) + timedelta(n // 2)},{clubs[i]['team']},{clubs[j]['team']},1,1,{home_xg(i, j)},{away_xg(i, j)}"
        for n, (i, j) in enumerate(permutations(range(24), 2))
    ]
    return "\n".join(["Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HxG,AxG", *rows, ""])


@pytest.fixture(scope="module")
def analyst(tmp_path_factory):
    user = User(Home(tmp_path_factory.mktemp("examples") / "home"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs, "_run", run_without_dagster)
        user.archives(championship())
        # The example prices the next season's match among last season's clubs.
        user.archives(
            fixtures(fixture("2019-08-17", PRESTON, QPR, (2.1, 3.5, 3.75), "E1")),
            as_of="2019-08-16 18:00",
        )
        user.runs("2019-08-16 18:00")
    return user


def test_preston_v_qpr(analyst):
    strengths = "from team_strengths where as_of = '2019-08-16' and team = $team"
    [preston] = analyst.rows(f"select home_attack, home_defence {strengths}", team="Preston")
    [qpr] = analyst.rows(f"select away_attack, away_defence {strengths}", team="QPR")
    assert sorted(preston + qpr) == approx(sorted([1.031, 0.964, 0.969, 1.128]), abs=0.0006)
    [price] = analyst.rows(
        "select home_rate, away_rate, p_home, p_draw, p_away from fixture_prices where model = 'rolling' and match_id like 'E1_2019-20%'"
    )
    assert price == approx((1.543, 1.358, 0.418, 0.247, 0.335), abs=0.001)
    scores = {
        row["selection"]: row["probability"]
        for row in analyst.sees("price", PRESTON, QPR, "--model", "rolling")
    }
    assert (scores["0-0"], scores["1-1"]) == approx((0.055, 0.115), abs=0.0005)


def test_the_bet_on_it(analyst):
    judged = analyst.sees(
        "price", "Preston", "QPR", "--model", "rolling", "--odds", "11/10", "5/2", "11/4"
    )[:3]
    assert sum(row["implied"] for row in judged) == approx(1.029, abs=0.0005)
    assert [100 * row["margin"] for row in judged] == approx([-5.8, -3.9, 6.9], abs=0.06)
    assert [row["stake"] for row in judged] == [None, None, 0.4]
    [bet] = analyst.sees("bets", "--strategy", "published")
    assert (bet["selection"], bet["odds"], bet["stake"], bet["commentary_share"]) == (
        "away",
        3.75,
        0.4,
        0,
    )
    assert (bet["fair_odds"], bet["limit_odds"]) == approx((1 / 0.3353, 3.28), abs=0.005)


@pytest.mark.builds("value_bets")
def test_rotherham_moved_to_league_one_and_two_steps_multiply(user):
    moves = (
        fixture("2019-08-17", ROTHERHAM, "Northby", division="E2"),
        fixture("2019-08-17", "Ipswich Town", "Southam", division="E3"),
    )
    user.imports(championship(), fixtures(*moves), options=["--as-of", "2019-08-16 18:00"])
    totals = "select 23 * home_xgf, 23 * home_xga, 23 * away_xgf, 23 * away_xga from team_strengths where as_of = '2019-08-16' and team = $team"
    assert user.rows(totals, team="Rotherham") == [approx((48.48, 28.52, 34.18, 26.38), abs=0.011)]
    assert user.rows(totals, team="Ipswich")[0][0] == approx(25.63 * 1.296 * 1.236, abs=0.01)
    assert user.rows(
        "select count(*) from fixture_prices where model = 'rolling' and match_id like '%2019-20%'"
    ) == [(2,)]


@pytest.mark.builds("team_strengths")
def test_the_window_holds_the_last_matches_and_the_adjustment_fades(user):
    def row(n, division, xg):
        day = date(2023, 8, 5) + timedelta(7 * n + 350 * (division == "E0"))
        clubs = ("Northby", f"Rival{n}")[:: -1 if n % 2 else 1]
        return f"{division},{day},{','.join(clubs)},0,0,{xg},{xg}"

    rows = [row(n, "E1", 1 + n) for n in range(4)] + [row(n, "E0", 2) for n in range(4, 10)]
    user.set("xgbet.toml", "[strengths]\nwindow = 4\nmin_matches_per_venue = 1")
    user.imports("\n".join(["Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HxG,AxG", *rows, ""]))
    form = user.rows(
        "select home_xgf, adjusted_matches from team_strengths where team = 'Northby' and competition = 'E0' order by as_of"
    )
    assert form[:4] == [
        (approx(2 * 0.704), 4),
        (approx((3 * 0.704 + 2) / 2), 3),
        (approx((3 * 0.704 + 2) / 2), 2),
        (approx(2), 1),
    ]


@pytest.mark.builds("ledger_splits")
def test_the_record_and_its_splits(user):
    long_odds = (
        result("2025-08-30", "Northby", "Southam", (2, 0), odds=(11, 4, 1.3)),
        result("2025-09-06", "Eastwick", "Westmere", (1, 0), odds=(1.2, 4, 21)),
    )
    no_value = result("2025-09-20", "Southam", "Northby", odds=(1.5, 2.5, 2.5))
    user.imports(results(*season(), *long_odds, no_value))
    scope = ("--strategy", "published", "--from", "2025-26")
    [record] = user.sees("ledger", "--by", "all", *scope)
    expected = {
        "games": 3,
        "bets": 2,
        "share_bet": approx(2 / 3),
        "wins": 1,
        "strike_rate": 0.5,
        "staked": 4,
        "returned": 22,
        "profit": 18,
        "roi": 4.5,
        "bank": 118,
        "flat_profit": 9,
    }
    assert {name: record[name] for name in expected} == expected
    splits = {
        by: [(row["bucket"], row["profit"]) for row in user.sees("ledger", "--by", by, *scope)]
        for by in ("month", "selection", "odds", "tier")
    }
    assert splits == {
        "month": [("2025-08", 20), ("2025-09", -2)],
        "selection": [("home", 20), ("away", -2)],
        "odds": [("3/1 and over", 18)],
        "tier": [("over 15 points", 18)],
    }
