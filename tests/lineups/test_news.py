"""The commands of team news, and what the user's own news does and may not do."""

import math

import pytest

import xgbet
from tests import sheets
from tests.support import fixture, fixtures, report_text, result, results

MATCH = "E0_2024-25_westmere_v_eastwick"
STAR = "Jed Jedwestm"
SETTINGS = "[strategies.mine]\nmodel = 'informed'\n"
PRICES = "select match_id, model, home_rate, away_rate from fixture_prices order by all"


def rates(user, *words):
    row = user.sees("price", "Westmere", "Eastwick", "--model", "informed", *words)[0]
    return row["home_rate"], row["away_rate"]


@pytest.mark.builds("fixture_prices", "selections", "player_xg", "strategy_records", "problems")
def test_news_moves_this_weeks_prices_and_never_the_past(user, at):
    at("2024-11-01 09:00")
    user.set("xgbet.toml", SETTINGS)
    played, lineups = sheets.history()
    lineups = lineups.replace("Bo Boeastw", "Bo Twin").replace("Cy Cywestm", "Cy Twin")
    user.imports(
        played, lineups, fixtures(fixture("2024-11-02", "Westmere", "Eastwick", (4, 4, 1.8)))
    )
    first_prices, before = user.rows(PRICES), rates(user)

    squad = {row["player"]: row for row in user.sees("lineup", "westmere")}
    assert squad[STAR]["start_chance"] > 0.8 > squad["Max Maxwestm"]["start_chance"]
    starts = {row["player"]: row["starts"] for row in user.sees("players", "--team", "Westmere")}
    assert (starts[STAR], len(starts)) == (5, 11)

    after = rates(user, "--out", "jedwestm")
    assert after[0] < before[0]
    assert after[1] > before[1]
    home = xgbet.price("Westmere", "Eastwick", "informed", out="Jedwestm").row(0, named=True)
    assert (home["home_rate_before"], home["away_rate_before"]) == before
    assert home["probability"] < home["probability_before"]
    assert xgbet.rates("Westmere", "Eastwick", "informed", out=[STAR])[:2] == after
    shown = user.types("price", "Westmere", "Eastwick", "--model=informed", "--out", STAR).stdout
    assert f"{home['probability_before']:.1%}" in shown
    assert f"Without {STAR}" in shown
    checked = user.sees(
        "check", "Westmere", "Eastwick", "home", "--odds", "4", "--strategy", "mine", "--out", STAR
    )[0]
    assert checked["probability"] == pytest.approx(home["probability"])
    assert checked["probability_before"] == pytest.approx(home["probability_before"])

    price, add = ("price", "Westmere", "Eastwick", "--out"), ("news", "add", "Westmere")
    for words, message in {
        (
            *price,
            "Jedwestn",
        ): f"No player of Westmere or Eastwick is called 'Jedwestn'. The nearest: {STAR}",
        (*price, "Twin"): "fits 2 players: Bo Twin of Eastwick (bo-twin), Cy Twin of Westmere",
        (*price, STAR, "--as-of", "2024-10-01"): "--out cannot go with --as-of",
        (*add, "--out", "Bo Twin"): "No player of Westmere",
        (*add, "--out", STAR, "--until", "2024-10-31"): "news never changes the past",
        (*add, "--adjust", "0.1"): "Write one such as -10%",
        (*add, "--adjust", "-10%", "--skip"): "Give one of",
        (*add, "Northby", "--skip"): "No coming Westmere v Northby is listed",
        ("news", "withdraw", "news-1"): "There is no news-1",
    }.items():
        assert message in user.is_refused(*words)

    at("2024-11-01 10:00")
    user.types(*add, "--out", STAR, "--until", "2024-12-01", "--note", "<b>knee</b>")
    assert rates(user) == pytest.approx(after)
    assert rates(user, "--out", STAR) == pytest.approx(after)
    assert user.sees("lineup", "Westmere")[-1]["note"] == "out until 2024-12-01"
    assert "You have that already" in user.is_refused(*add, "--out", STAR, "--until", "2024-12-01")
    assert f"{STAR} is out for Westmere" in user.sees("bets", "--strategy", "mine")[0]["news"]
    report = report_text(user.home, "fixtures", MATCH)
    assert f"Your news: {STAR} is out for Westmere" in report
    assert f"{STAR}: out until 2024-12-01" in report
    # Read as a tag, it would have been stripped with the rest.
    assert "<b>knee</b>" in report

    at("2024-11-01 11:00")
    user.types("news", "add", "Eastwick", "--adjust", "-19%")
    assert rates(user) == pytest.approx((after[0] / 0.9, after[1] * 0.9))
    at("2024-11-01 12:00")
    user.types(*add, "Eastwick", "--skip", "--note", "a derby")
    assert "you skip it (news-3: a derby)" in user.runs().stderr
    assert user.sees("ledger", "--book", "paper") == []
    at("2024-11-01 13:00")
    user.types("news", "withdraw", "news-1")
    assert [row["news_id"] for row in user.sees("news", "list")] == ["news-2", "news-3"]
    assert math.isclose(rates(user)[0], before[0] / 0.9)
    changed = set(user.rows(PRICES)) - set(first_prices)
    assert {row[:2] for row in changed} == {(MATCH, "informed"), (MATCH, "blend")}

    user.runs(as_of="2024-11-01 10:30")
    assert rates(user) == pytest.approx(after)
    assert user.rows("select news_id, withdrawn_at from news") == [("news-1", None)]

    # The news came after the match's cut-off, so the back-test does not know it.
    at("2024-11-03 09:00")
    user.imports(results(result("2024-11-02", "Westmere", "Eastwick")))
    kept = [row[2:] for row in user.rows(PRICES) if row[:2] == (MATCH, "informed")]
    assert kept == [pytest.approx(before)]
