"""The report's figures, against sums worked out here."""

from math import exp, factorial, sqrt

import pytest

from pipeline.report.pages import link
from pipeline.views.fixtures import heat_map
from pipeline.views.reasons import reasons
from tests.support import write_report


def number(text):
    return float(text.replace("\N{MINUS SIGN}", "-").replace(",", "").rstrip("%"))


def test_the_heat_map_has_home_goals_down_and_loses_no_score():
    def poisson(rate, goals):
        return exp(-rate) * rate**goals / factorial(goals)

    cells = heat_map(2.5, 0.8, 0)
    assert cells[3][1] == pytest.approx(poisson(2.5, 3) * poisson(0.8, 1))
    five_or_more = 1 - sum(poisson(2.5, goals) for goals in range(5))
    assert cells[5][0] == pytest.approx(five_or_more * poisson(0.8, 0))
    assert sum(map(sum, cells)) == pytest.approx(1)


def test_the_matches_shown_add_up_to_the_rolling_price(demo):
    # Early in a season, when promoted and relegated clubs' matches are adjusted.
    prices = demo.rows(
        "from fixture_prices join matches using (match_id) where model = 'rolling' "
        "and stage = 'league' order by season desc, match_date, match_id limit 60"
    )
    found = reasons(demo, [price["match_id"] for price in prices])
    adjusted = 0
    for price in prices:
        home, away = (found[price["match_id"]][side] for side in ("home", "away"))
        rate = home["home_attack"] * away["away_defence"] * home["mean_home_xg"]
        assert rate == pytest.approx(price["home_rate"])
        assert len(home["window"]) == home["matches"]
        assert sum(factor["matches"] for factor in home["factors"]) == home["adjusted_matches"]
        at_home = [match["counted_xgf"] for match in home["window"] if match["venue"] == "home"]
        if len(at_home) >= 10:
            assert sum(at_home) / len(at_home) == pytest.approx(home["home_xgf"])
            adjusted += home["adjusted_matches"]
    assert adjusted


def test_a_timeline_ends_on_the_match_xg_and_marks_own_goals(read, demo, altered_report):
    [match] = demo.rows(
        "from matches join match_xg using (match_id) join commentary_quality using (match_id) "
        "where is_used and home_goals > 0 order by match_date desc, match_id limit 1"
    )
    report = altered_report(
        f"insert into own_goals by name select '{match['match_id']}' as match_id, 0 as sequence, "
        "50 as minute, false as is_extra_time, 'away' as scoring_side"
    )
    reader = read(report)
    assert "Own goal" in reader.go(link("matches", match["match_id"]))
    home, home_goals, away, away_goals = reader.traces("timeline")
    assert (home["y"][-1], away["y"][-1]) == pytest.approx(
        (match["home_xg"], match["away_xg"]), abs=1e-4
    )
    assert len(home_goals["x"]) == match["home_goals"]
    assert len(away_goals["x"]) == match["away_goals"] + 1


def test_a_record_covers_the_judged_matches_of_one_book(read, demo, altered_report):
    [first] = demo.column("select min(season) from matches")
    bets = demo.rows(
        "from ledger where book = 'backtest' and strategy = 'published' and season > $first "
        "and status in ('won', 'lost')",
        first=first,
    )
    report = altered_report(
        f"update settings set first_reporting_season = (select min(season) from matches where season > '{first}')",
        "update ledger set status = 'won', profit = 1000 where book = 'paper'",
    )
    reader = read(report)
    reader.go("#/record/backtest/published")
    profit = sum(bet["profit"] for bet in bets)
    luck = 1.96 * sqrt(sum(bet["stake"] ** 2 * (bet["odds"] - 1) for bet in bets))
    ends = [trace["y"][-1] for trace in reader.traces("bank")]
    assert ends == pytest.approx([100 + luck, 100 - luck, 100 + profit], abs=1e-3)
    clv = sum(bet["stake"] * bet["clv"] for bet in bets) / sum(bet["stake"] for bet in bets)
    assert reader.traces("clv")[0]["y"][-1] == pytest.approx(clv, abs=1e-5)
    reader.open_everything()
    seasons = reader.table("By Season")
    assert first not in seasons["Season"]
    assert number(seasons["Bank"][-1]) == pytest.approx(100 + profit, abs=0.051)
    for split in ("Season", "Month", "League", "Selection", "Odds", "Margin"):
        assert sum(map(number, reader.table(f"By {split}")["Bets"])) == len(bets)


def test_all_the_real_data_fits_in_ten_megabytes(real_warehouse, tmp_path):
    assert write_report(real_warehouse, tmp_path).stat().st_size < 10_000_000
