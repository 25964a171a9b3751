"""Line-ups from a publisher on loopback, and what the elevens do to a bet."""

import dagster as dg
import pytest

from pipeline.defs import raw
from pipeline.defs.run import Options, Run
from pipeline.defs.triggers import elevens_named
from pipeline.storage.archive import Archive
from tests import replies, sheets
from tests.replies import Event
from tests.sheets import squad
from tests.support import fixture, fixtures, report_text, result, results

SHEETS = "/summary|match-lineups"
OWN_ODDS = "competition,date,home_team,away_team,market,selection,odds\nE0,2024-11-02,Westmere,Eastwick,match_odds,away,{}\n"
ODDS, AWAY = (2.6, 3.3, 2.9), 3.75
STRATEGIES = "[strategies.early]\nmodel = 'informed'\n[strategies.late]\nmodel = 'confirmed'\n"


def download(user):
    run = Run(Options(), user.home, None)
    sources = [raw.RAW[name] for name in ("raw_commentary", "raw_lineups")]
    return [error for one in sources for error in raw.download(run, one, ["2024-25"])[0]]


@pytest.mark.parametrize("named", [[], ["espn"], ["bbc"], ["bbc", "espn"]])
def test_a_finished_match_is_fetched_once_and_only_from_a_named_publisher(user, site, at, named):
    at("2024-08-19 12:00")
    event, players = Event(), (squad("Northby"), squad("Southam"))
    site.files = {
        r"eng.3/scoreboard\?dates=202408": replies.espn_scoreboard([event], "eng.3"),
        "eng.3/summary": sheets.espn_summary(event, *players, "eng.3"),
        "2024-08-01.*league-one": replies.bbc_listing([event], "league-one"),
        "match-lineups": sheets.bbc_lineups(event, *players),
        "/stream": '{"error": "none"}',
    }
    user.set("xgbet.toml", site.settings(f"commentary = {named}"))
    assert download(user) == download(user) == []
    assert len(site.asked(SHEETS)) == len(named[:1])
    kinds = [entry.kind for entry in Archive(user.home.raw).entries("*-lineups")]
    assert kinds == [f"{name}-lineups" for name in named[:1]]


def test_a_publisher_that_has_refused_is_not_asked_for_line_ups(user, site, at):
    at("2024-08-19 12:00")
    site.events = [Event()]
    site.faults["/stream"] = lambda request: request.reply("", 403)
    user.set("xgbet.toml", site.settings("commentary = ['bbc']"))
    assert "a refusal" in download(user)[0]
    assert not site.asked(SHEETS)


@pytest.mark.builds("fixture_prices", "selections", "strategy_records", "problems")
def test_the_elevens_undo_a_bet_and_confirmed_takes_no_older_price(user, site, at, webhook):
    at("2024-11-01 18:00")
    event = Event("7", "2024-11-02T15:00:00Z", "Westmere", "Eastwick", state="scheduled")
    top = f"commentary = ['espn']\n{webhook.settings()}alerts.strategies = ['early']\n"
    user.set("xgbet.toml", site.settings(top) + STRATEGIES)
    listed = fixtures(fixture("2024-11-02", "Westmere", "Eastwick", ODDS))
    site.files = {"fixtures.csv": listed, "/summary": replies.espn_summary(event)}
    user.archives(
        *sheets.history(), listed, replies.espn_scoreboard([event]), OWN_ODDS.format(AWAY)
    )
    user.types("refresh")
    assert [bet["selection"] for bet in user.sees("bets", "--strategy", "early")] == ["home"]

    def tick(time, cursor=None):
        at(time)
        return elevens_named(dg.build_sensor_context(cursor=cursor))

    assert isinstance(tick("2024-11-02 13:30"), dg.SkipReason)
    assert not site.asked(SHEETS)
    site.requests.clear()
    user.types("refresh", "--if-due")
    assert not site.requests
    at("2024-11-02 13:46")
    user.types("refresh", "--if-due")
    assert len(site.asked(SHEETS)) == 1
    assert "both elevens" in user.is_refused(
        "price", "Westmere", "Eastwick", "--model", "confirmed"
    )
    assert isinstance(tick("2024-11-02 13:50"), dg.SkipReason)
    site.files["/summary"] = sheets.espn_summary(
        event, sheets.weakened("Westmere"), squad("Eastwick")
    )
    assert isinstance(tick("2024-11-02 14:00"), dg.RunRequest)
    webhook.take()
    user.types("refresh")
    assert "the elevens are out and the value has gone" in user.types("bets").stderr
    [(title, text)] = webhook.take()
    assert title == "xgbet: prices gone"
    assert "the elevens are out and the value has gone" in text
    check = ("check", "Westmere", "Eastwick", "home", "--odds", ODDS[0], "--strategy", "early")
    assert "the value has gone" in user.sees(*check)[0]["reason"]
    assert not any(row["odds"] for row in user.sees("fixtures", "--strategy", "late"))
    # `confirmed` now likes Eastwick at yesterday's prices, which nobody may be offering still.
    late = "select selection, odds from value_bets where strategy = 'late'"
    assert user.rows(late) == []

    at("2024-11-02 14:10")
    site.requests.clear()
    user.archives(OWN_ODDS.format(3.7))
    user.types("refresh")
    assert user.rows(late) == [("away", 3.7)]
    page = report_text(user.home, "fixtures", "E0_2024-25_westmere_v_eastwick")
    home = user.sees("price", "Westmere", "Eastwick", "--model", "confirmed")[0]
    assert f"With the named elevens{home['probability']:.1%}" in page
    assert page.count("As named.") == 2
    assert not site.asked(SHEETS)

    # The back-test has `confirmed`'s prices for twelve matches, and no price that it may take.
    at("2024-11-03 12:00")
    user.imports(results(result("2024-11-02", "Westmere", "Eastwick", odds=ODDS)))
    assert user.rows("select count(*) from fixture_prices where model = 'confirmed'")[0][0] > 5
    backtest = user.sees("ledger", "--book", "backtest")
    assert {bet["strategy"] for bet in backtest} & {"early", "late"} == {"early"}
