from math import log

import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipeline.betting.selection import select_bets
from pipeline.betting.strategy import Strategy
from pipeline.markets.registry import MARKETS

PRESTON = pl.DataFrame({"match_id": ["m"], "home_rate": 1.543, "away_rate": 1.358, "rho": 0.0})
# Half of these matches are goalless.
EVEN = PRESTON.with_columns(home_rate=log(2) / 2, away_rate=log(2) / 2)
OFFER = {
    "match_id": "m",
    "market": "match_odds",
    "selection": "away",
    "line": None,
    "side": "back",
    "bookmaker": "a",
    "odds": 3.75,
    "commission": 0.0,
    "average_odds": None,
}
A_GOAL = {"market": "total", "selection": "over", "line": 0.5}


def select(*offers, prices=PRESTON, **strategy):
    floats = dict.fromkeys(["line", "odds", "average_odds"], pl.Float64)
    frame = pl.DataFrame([OFFER | offer for offer in offers], schema_overrides=floats)
    choices = {"markets": tuple(MARKETS), "sides": ("back", "lay")} | strategy
    return select_bets(prices, frame, Strategy(**choices))


def test_the_published_example_backs_qpr():
    bets = select({"selection": "home", "odds": 2.1}, {"selection": "draw", "odds": 3.5}, {})
    assert bets["selection"].to_list() == ["away"]
    assert bets["margin"][0] == pytest.approx(0.069, abs=0.001)


def test_one_bet_a_market_at_the_largest_margin_and_the_best_net_price():
    exchange = {"bookmaker": "exchange", "odds": 3.85, "commission": 0.05}
    bets = select({"selection": "draw", "odds": 5.0}, {}, exchange, A_GOAL | {"odds": 1.2})
    assert set(bets["selection", "bookmaker"].rows()) == {("away", "a"), ("over", "a")}


@pytest.mark.parametrize("limit", [{"min_margin": 0.1}, {"min_edge": 0.25}])
def test_a_threshold_must_be_beaten_not_met(limit):
    assert select(A_GOAL | {"odds": 2.5}, prices=EVEN, **limit).is_empty()
    assert select(A_GOAL | {"odds": 2.6}, prices=EVEN, **limit)["limit_odds"].to_list() == [2.51]


def test_a_lay_is_judged_on_its_liability():
    lay = select(A_GOAL | {"odds": 1.5, "side": "lay", "commission": 0.1}, prices=EVEN)
    # One point risked wins two, less commission.
    assert lay["net_odds", "edge", "fair_odds"].row(0) == pytest.approx((2.8, 0.4, 2))


@pytest.mark.parametrize(
    ("strategy", "bets"),
    [
        ({"markets": ("total",)}, 0),
        ({"sides": ("lay",)}, 0),
        ({"max_odds": 3.7}, 0),
        ({"max_odds": 3.75}, 1),
        ({"max_above_average": 0.2}, 0),
        ({"max_above_average": 0.3}, 1),
    ],
)
def test_a_strategy_leaves_out_what_it_does_not_want(strategy, bets):
    assert len(select({"average_odds": 3.0}, **strategy)) == bets


def test_a_price_exactly_at_the_limit_above_the_average_is_kept():
    assert len(select({"odds": 4.4, "average_odds": 4.0}, max_above_average=0.1)) == 1


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(
    st.sampled_from([{"selection": "home"}, {"selection": "draw"}, A_GOAL | {"line": 2.25}]),
    st.sampled_from([("back", 50.0, -0.01), ("lay", 1.01, 0.01)]),
    st.floats(0, 0.1),
    st.floats(0, 0.15),
    st.floats(0, 0.3),
)
def test_limit_odds_are_the_last_price_worth_taking(offer, way, commission, margin, edge):
    side, generous, worse = way

    def at(odds):
        terms = offer | {"side": side, "odds": odds, "commission": commission}
        return select(terms, min_margin=margin, min_edge=edge)

    assume(len(at(generous)))
    limit = at(generous)["limit_odds"][0]
    assert len(at(limit)) == 1
    assert at(limit + worse).is_empty()
