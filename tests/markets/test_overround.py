import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import brentq

from pipeline.markets.overround import METHODS, book, fair_probabilities

quick = settings(derandomize=True, database=None, deadline=None, max_examples=100)
PRESTON = np.array([2.1, 3.5, 3.75])
chances = st.lists(st.floats(0.02, 1), min_size=2, max_size=6).map(lambda x: np.divide(x, sum(x)))


def test_the_book_of_the_published_example():
    assert book(PRESTON) == pytest.approx(1.029, abs=0.0005)


def test_proportional_scales_every_outcome_alike():
    assert fair_probabilities(PRESTON, "proportional") == pytest.approx([25 / 54, 15 / 54, 14 / 54])


@pytest.mark.parametrize("odds", [PRESTON, [1.02, 21, 67], [1.9, 1.9], [2.2, 3.9, 4.1]])
def test_power_agrees_with_a_root_finder(odds):
    implied = 1 / np.array(odds)
    power = brentq(lambda k: (implied**k).sum() - 1, 0.1, 10)
    assert fair_probabilities(np.array(odds), "power") == pytest.approx(implied**power)


@quick
@given(chances, st.floats(0.001, 0.15))
def test_shin_recovers_the_chances_behind_a_shin_bookmakers_odds(true, insiders):
    roots = np.sqrt(insiders * true + (1 - insiders) * true**2)
    assert fair_probabilities(1 / (roots * roots.sum()), "shin") == pytest.approx(true)


def test_shin_on_two_outcomes_takes_the_same_from_each():
    excess = (1 / 1.25 + 1 / 4 - 1) / 2
    assert fair_probabilities(np.array([1.25, 4]), "shin") == pytest.approx(
        [0.8 - excess, 0.25 - excess]
    )


@pytest.mark.parametrize("method", METHODS)
@quick
@given(st.lists(st.floats(1.01, 1000), min_size=2, max_size=8))
def test_any_book_gives_probabilities_in_the_order_of_its_odds(method, odds):
    fair = fair_probabilities(np.sort(odds), method)
    assert fair.sum() == pytest.approx(1)
    assert fair.min() >= 0
    assert np.diff(fair).max() <= 1e-12


@pytest.mark.parametrize("method", METHODS)
@quick
@given(chances)
def test_fair_odds_are_left_alone(method, true):
    assert fair_probabilities(1 / true, method) == pytest.approx(true)


@pytest.mark.parametrize("method", METHODS)
def test_a_book_with_a_missing_price_spoils_no_other(method):
    fair = fair_probabilities(np.array([PRESTON, [2.0, np.nan, 3.0]]), method)
    assert fair[0] == pytest.approx(fair_probabilities(PRESTON, method))
    assert np.isnan(fair[1]).all()
