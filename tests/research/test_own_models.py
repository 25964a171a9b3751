import polars as pl
import pytest

import xgbet
from pipeline.betting.selection import select_bets
from pipeline.betting.strategy import Strategy
from pipeline.models.own.forecasts import ModelError
from pipeline.models.own.process import running
from pipeline.models.own.walk import packed
from pipeline.settings import Settings
from pipeline.views import prices
from tests.support import fixture, fixtures, report_text


def test_a_model_in_a_file_is_priced_scored_and_bet_on(inventor):
    assert inventor.rows(
        "select distinct p_home, p_draw from fixture_prices where model = 'mine'"
    ) == [(0.5, 0.3)]
    [(rps,)] = inventor.rows(
        """select avg(case sign(home_goals - away_goals) when 1 then 0.145 when 0 then 0.145 else 0.445 end)
        from matches where cutoff > (select min(match_date) from matches)"""
    )
    assert inventor.rows("select rps from model_scores where model = 'mine' and split = 'all'") == [
        (pytest.approx(rps),)
    ]
    bets = inventor.rows(
        "select selection, min(odds) >= 2.5 from ledger where strategy = 'mine' group by 1 order by 1"
    )
    assert bets == [("draw", True), ("home", True)]
    assert inventor.sees("price", "Deal", "Looe", "--model", "mine")[0][
        "probability"
    ] == pytest.approx(0.5, abs=0.002)


def test_a_model_that_fails_is_set_aside_with_its_cause_and_the_run_goes_on(inventor):
    assert inventor.problems("model set aside") == [
        "broken.py, line 2: ZeroDivisionError: division by zero"
    ]
    assert inventor.rows("select count(*) from ledger where strategy = 'broken'") == [(0,)]


@pytest.mark.builds("fixture_prices", "selections", "strategy_records", "problems")
def test_the_report_explains_a_bet_by_the_users_own_model(researcher, at):
    at("2025-08-08 12:00")
    researcher.imports(fixtures(fixture("2025-08-09", "Deal", "Looe", (2.6, 3.2, 3.0))))
    [bet] = researcher.sees("bets", "--strategy", "mine")
    page = report_text(researcher.home, "fixtures", bet["match_id"])
    assert "mine gives Deal a 50.0% chance, so 2.60 at Bet365 has an edge of +30.0%" in page
    assert "mine50.0%30.0%20.0% Your own model, from mine.py." in page


def test_a_strategy_keeps_to_its_competitions():
    prices = pl.DataFrame({"match_id": ["a", "b"], "competition": ["E0", "E1"]}).with_columns(
        home_rate=3.0, away_rate=0.5, rho=0.0
    )
    offer = {
        "market": "match_odds",
        "selection": "home",
        "line": None,
        "side": "back",
        "bookmaker": "Bet365",
        "odds": 2.0,
        "commission": 0.0,
        "average_odds": 2.0,
    }
    offers = prices.select("match_id").join(
        pl.DataFrame([offer], schema_overrides={"line": pl.Float64}), how="cross"
    )
    assert len(select_bets(prices, offers, Strategy())) == 2
    assert select_bets(prices, offers, Strategy(competitions="Championship"))[
        "match_id"
    ].to_list() == ["b"]


def test_a_file_that_hangs_cannot_stop_a_run(tmp_path):
    (file := tmp_path / "model.py").write_text("import time\npredict = lambda *_: time.sleep(60)")
    rows = packed(pl.DataFrame({"match_id": ["a"]}))
    with pytest.raises(ModelError, match="took over 1 s"), running(file, "predict", 1) as step:
        step(rows, rows)


def test_a_past_matchs_stored_price_is_what_the_model_gives_afresh(inventor, monkeypatch):
    monkeypatch.setenv("XGBET_HOME", str(inventor.home.root))
    [match] = inventor.rows(
        "select home_team, away_team, match_date from matches order by 3 desc, 1 limit 1"
    )
    stored = xgbet.rates(*match[:2], "blend", as_of=match[2])
    monkeypatch.setattr(prices, "BY_ROUND", ())
    assert xgbet.rates(*match[:2], "blend", as_of=match[2]) == pytest.approx(stored)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[models.mine]\nwindow = 3", "needs `like` or `file`"),
        ("[models.mine]\nlike = 'confirmed'", "is not one of"),
        ("[models.mine]\nlike = 'rolling'\nwindw = 3", "Did you mean window"),
        ("[models.\"it's\"]\nlike = 'elo'", "small letters"),
        ("[strategies.mine]\nmin_odds = 3\nmax_odds = 2", "min_odds is above max_odds"),
        ("competitions = 'E0'\n[strategies.mine]\ncompetitions = 'E1'", "add E1"),
    ],
)
def test_slips_in_the_settings_are_named(user, text, message):
    user.set("xgbet.toml", text)
    with pytest.raises(xgbet.XgbetError, match=message):
        Settings.load(user.home)
