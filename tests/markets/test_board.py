from math import exp

import pytest

from pipeline.markets.board import boards


def test_each_fixture_has_its_own_prices_and_handicaps():
    rates = [(1.5, 1.0, 0.0), (0.5, 2.5, -0.1), (3.0, 0.25, 0.05)]
    for (home, away, rho), rows in zip(rates, boards(rates), strict=True):
        (goalless,) = (row for row in rows if row["selection"] == "0-0")
        assert goalless["probability"] == pytest.approx(exp(-home - away) * (1 - home * away * rho))
        lines = [r["line"] for r in rows if (r["market"], r["selection"]) == ("handicap", "home")]
        assert (min(lines), max(lines)) == (away - home - 1, away - home + 1)


def test_no_fixtures_have_no_boards():
    assert list(boards([])) == []
