"""The division estimates and newcomer form, against sums worked out here."""

from datetime import date, timedelta
from itertools import permutations
from math import exp, sqrt

import pytest
from pytest import approx

from pipeline.cli import jobs
from pipeline.core.home import Home
from tests.support import User, run_without_dagster

TOP, SECOND = [f"Top{n}" for n in range(6)], [f"Second{n}" for n in range(6)]


def division(code, year, clubs, xg):
    return [
        f"{code},{date(year, 8, 15) + timedelta(n)},{home},{away},1,1,{xg(home, 1.6)},{xg(away, 1.0)}"
        for n, (home, away) in enumerate(permutations(clubs, 2))
    ]


@pytest.fixture(scope="module")
def analyst(tmp_path_factory):
    """Second0 is promoted, and then makes half the xG that every other club does."""
    rows = [
        *division("E0", 2021, TOP, lambda _, usual: usual),
        *division("E1", 2021, SECOND, lambda _, usual: usual),
        *division(
            "E0", 2022, [*TOP[1:], "Second0"], lambda club, usual: usual / (1 + (club == "Second0"))
        ),
        "E0,2023-08-19,Top1,Newby,1,1,1,1",
    ]
    user = User(Home(tmp_path_factory.mktemp("strengths") / "home"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(jobs, "_run", run_without_dagster)
        user.imports("\n".join(["Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HxG,AxG", *rows, ""]))
    return user


def test_a_steps_estimate_is_shrunk_towards_the_published_factor(analyst):
    step = """select estimated, estimated_low, matches_after_a_move from division_steps
        where from_tier = 2 and to_tier = 1 and measure = 'home_xgf' and season = $season"""
    assert analyst.rows(step, season="2022-23") == [approx((0.704, 0.704 / exp(0.196), 0))]
    # Five home matches gave 4 xG where 8 were expected, so the log's variance is (4 / 2) / 4^2.
    weight = 0.01 / (0.01 + 0.125)
    estimate = 0.704 * (0.5 / 0.704) ** weight
    low = estimate / exp(1.96 * 0.1 * sqrt(1 - weight))
    assert analyst.rows(step, season="2023-24") == [approx((estimate, low, 5))]


def test_a_club_with_no_history_plays_like_earlier_newcomers(analyst):
    # The division's level is its last 365 days, with ten typical matches added.
    last_year = list(permutations([*TOP[1:], "Second0"], 2))[3:]
    home_xg = sum(0.8 if home == "Second0" else 1.6 for home, _ in last_year)
    level = (home_xg + 10 * 1.5) / (len(last_year) + 10)
    # The one newcomer made 0.65 a match in its ten, where the average club made 1.3 x 11 / 12.
    attack = (10 * 0.65 / (1.3 * 11 / 12) + 46) / (10 + 46)
    newby = (
        "select home_xgf, matches from team_strengths where team = 'Newby' and as_of = '2023-08-18'"
    )
    assert analyst.rows(newby) == [approx((attack * level, 0))]
