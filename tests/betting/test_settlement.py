import numpy as np
import polars as pl
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from pipeline.betting.settlement import settle, with_probability
from pipeline.markets.registry import MARKETS
from pipeline.markets.scores import GOALS, MAX_RATE, Scores
from pipeline.markets.selections import Selection

quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)
EVERY_SCORE = [(int(home), int(away)) for home in GOALS for away in GOALS]
rates = st.floats(0.05, MAX_RATE)


@st.composite
def selections(draw):
    market = draw(st.sampled_from(list(MARKETS)))
    name = draw(st.sampled_from(MARKETS[market].selections or ("0-0", "0-1", "1-0", "1-1", "4-2")))
    line = draw(st.integers(-24, 24)) / 4 if MARKETS[market].has_line else None
    return Selection(market, name, abs(line) if market == "total" else line)


def bet(selection, scores, odds=3.0, side="back", commission=0.0):
    market, name, line = Selection(*selection)
    goals = pl.DataFrame(scores, {"home_goals": pl.Int64, "away_goals": pl.Int64}, orient="row")
    return goals.with_columns(
        market=pl.lit(market),
        selection=pl.lit(name),
        line=pl.lit(line, pl.Float64),
        side=pl.lit(side),
        odds=odds,
        commission=commission,
        stake=10.0,
    )


@pytest.mark.parametrize(
    ("selection", "score", "status", "profit"),
    [
        (("total", "over", 2.25), (1, 1), "half_lost", -5),
        (("total", "under", 2.25), (1, 1), "half_won", 10),
        (("total", "over", 2.75), (2, 1), "half_won", 10),
        (("total", "over", 2.0), (2, 0), "push", 0),
        (("total", "over", 2.5), (2, 1), "won", 20),
        (("handicap", "home", -0.75), (1, 0), "half_won", 10),
        (("handicap", "home", -0.75), (2, 0), "won", 20),
        (("handicap", "away", 0.75), (1, 0), "half_lost", -5),
        (("handicap", "home", -0.25), (0, 0), "half_lost", -5),
        (("handicap", "away", -1.0), (1, 2), "push", 0),
        (("draw_no_bet", "away"), (2, 2), "push", 0),
        (("double_chance", "draw_away"), (2, 2), "won", 20),
        (("double_chance", "home_away"), (2, 2), "lost", -10),
        (("match_odds", "away"), (0, 1), "won", 20),
        (("both_score", "no"), (3, 0), "won", 20),
        (("correct_score", "2-1"), (1, 2), "lost", -10),
        (("match_odds", "home"), (None, None), "open", None),
        (("total", "over", 2.5), (None, None), "open", None),
    ],
)
def test_ten_points_at_two_to_one(selection, score, status, profit):
    assert settle(bet(selection, [score]))["status", "profit"].row(0) == (status, profit)


@pytest.mark.parametrize(
    ("side", "liability", "profits"), [("back", 10, [38, 19, -10]), ("lay", 40, [-40, -20, 9.5])]
)
def test_commission_comes_off_winnings_only(side, liability, profits):
    bets = bet(("handicap", "home", -0.75), [(2, 0), (1, 0), (0, 0)], 5.0, side, commission=0.05)
    settled = settle(bets)
    assert settled["liability"].to_list() == [liability] * 3
    assert settled["profit"].to_list() == pytest.approx(profits)


def test_mixed_bets_keep_their_order_and_none_is_no_error():
    kinds = [("total", "over", 2.5), ("match_odds", "draw"), ("total", "over", 1.5)] * 2
    bets = pl.concat([bet(kind, [(2, 0)]) for kind in kinds])
    assert settle(bets)["status"].to_list() == ["lost", "lost", "won"] * 2
    assert settle(bets.clear())["profit"].is_empty()


@quick
@given(selections(), rates, rates, st.floats(-1, 1), st.sampled_from(["back", "lay"]))
def test_fair_odds_have_no_expected_profit(selection, home, away, rho, side):
    scores = Scores.from_rates(home, away, rho)
    chance = selection.probability(scores)[0]
    assume(1e-6 < chance < 1 - 1e-6)
    bets = bet(selection, EVERY_SCORE, 1 / chance, side)
    assert settle(bets)["profit"].to_numpy() @ scores.matrix().ravel() == pytest.approx(0, abs=1e-7)
    priced = with_probability(bets.head(1).with_columns(home_rate=home, away_rate=away, rho=rho))
    assert priced["probability"][0] == pytest.approx(chance if side == "back" else 1 - chance)


@quick
@given(selections(), st.floats(1.01, 1000))
def test_the_layer_loses_what_the_backer_wins(selection, odds):
    back, lay = (settle(bet(selection, EVERY_SCORE, odds, side)) for side in ("back", "lay"))
    np.testing.assert_allclose(lay["profit"], -back["profit"])
    mirror = {"won": "lost", "half_won": "half_lost", "half_lost": "half_won", "lost": "won"}
    assert lay["status"].equals(back["status"].replace(mirror))
    assert (lay["profit"] >= -lay["liability"]).all()
