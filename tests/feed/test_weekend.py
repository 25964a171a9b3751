"""A home goes through a weekend on the live feed, with a webhook for its alerts."""

import dagster as dg
import pytest

from pipeline.definitions import defs
from pipeline.defs.instance import open_instance
from pipeline.defs.triggers import odds_due
from tests.replies import odds_event
from tests.servers import KEY, TOKEN, files_with_secrets
from tests.support import result, results, season

pytestmark = pytest.mark.builds(
    "selections", "strategy_records", "ledger_splits", "league_tables", "problems"
)
SATURDAY, SUNDAY = "2024-09-21 15:00", "2024-09-22 14:00"
FIRST, SECOND = ("Westmere", "Southam"), ("Eastwick", "Northby")
HISTORY = results(
    *season("2023-08-19"),
    *(result("2024-09-14", *pair[::-1]) for pair in (FIRST, SECOND)),
)
MARKET = dict.fromkeys(("skybet", "paddypower", "coral", "betvictor"), (2.3, 3.3, 3.0))


def event(pair, kickoff, host=2.3):
    """William Hill alone may be generous about the host."""
    return odds_event(*pair, kickoff, MARKET | {"williamhill": (host, 3.0, 2.7)})


def test_a_weekend(user, at, odds_server, webhook):
    said = []

    def settings(key=KEY):
        rules = "competitions = 'E0'\nalerts.strategies = ['sharp']\n"
        # With no say for the ratings, the selections follow from the prices alone.
        rules += "models.blend = {supremacy_share = 0, rho_share = 0, steam = 0, surprise = 0}\n"
        user.set("xgbet.toml", rules + odds_server.settings(key) + webhook.settings())

    def refresh(time, *, fails=False):
        at(time)
        said.append(user.is_refused("refresh") if fails else user.types("refresh").output)
        return [(title.removeprefix("xgbet: "), text) for title, text in webhook.take()]

    def book():
        bets = user.sees("ledger", "--book", "paper", "--strategy", "sharp")
        return [(bet["home_team"], bet["odds"], bet["status"]) for bet in bets]

    at("2024-09-20 09:00")
    settings()
    odds_server.monthly = odds_server.left = 5000
    user.archives(HISTORY)
    odds_server.events = [event(FIRST, SATURDAY, 2.7), event(SECOND, SUNDAY)]
    [(title, text)] = refresh("2024-09-20 15:00")
    [listed] = user.sees("bets", "--strategy", "sharp")
    assert title == "new selections"
    assert "Westmere at 2.70 with William Hill" in text
    assert "Take {limit_odds:.2f} or more. Stake {stake:.2f}.".format(**listed) in text

    at("2024-09-20 15:10")
    calls = len(odds_server.calls)
    assert user.types("refresh", "--if-due").output == "" and len(odds_server.calls) == calls

    # One price drifts further and another appears, while the webhook is down.
    odds_server.events = [event(FIRST, SATURDAY, 2.75), event(SECOND, SUNDAY, 2.7)]
    webhook.status = 500
    assert refresh("2024-09-20 20:00") == []
    assert "not delivered" in said[-1]

    webhook.status, odds_server.fault = 200, "cut off"
    told = dict(refresh("2024-09-21 08:00", fails=True))
    assert "cut off" in said[-1] and "cut off" in told["needs attention"]
    assert "Eastwick at 2.70" in told["new selections"] and "Westmere" not in told["new selections"]

    # The first price vanishes. The sensor sees that a look is due, and Dagster's job takes it.
    odds_server.fault = None
    odds_server.events = [odds_event(*FIRST, SATURDAY, MARKET), event(SECOND, SUNDAY, 2.7)]
    at("2024-09-21 14:45")
    with open_instance(user.home) as instance:
        context = dg.build_sensor_context(instance=instance, definitions=defs)
        assert len(odds_due.evaluate_tick(context).run_requests) == 1
        assert defs.resolve_job_def("refresh").execute_in_process(instance=instance).success
        assert odds_due.evaluate_tick(context).run_requests == []
    [(title, text)] = webhook.take()
    assert "prices gone" in title and "Westmere at 2.70" in text

    # The first match is in play, at a price that would otherwise be a selection.
    odds_server.events[0] = odds_event(*FIRST, SATURDAY, MARKET | {"williamhill": (2.0, 3.0, 3.7)})
    assert refresh("2024-09-21 15:30") == []
    assert user.rows("from odds where odds = 3.7") == []

    settings(key=(wrong := KEY[::-1]))
    [(_, text)] = refresh("2024-09-22 08:00", fails=True)
    assert "key" in text and "credits" not in said[-1]

    settings()
    odds_server.left = 0
    user.archives(results(result(SATURDAY[:10], *FIRST, (2, 0), odds=("", "", ""))))
    told = dict(refresh("2024-09-22 13:50", fails=True))
    assert "credits" in said[-1] and "credits" in told["needs attention"]
    assert "won (2-0)" in told["bets settled"]

    assert book() == [("Westmere", 2.7, "won"), ("Eastwick", 2.7, "open")]
    [(closing_odds,)] = user.rows(
        "select closing_odds from ledger where status = 'won' and strategy = 'sharp' and book = 'paper'"
    )
    assert 2.3 < closing_odds < 2.5, "the last look before kick-off, without its margin"

    user.set("corrections.csv", "not,a,correction\n")
    assert "A run failed" in dict(refresh("2024-09-22 13:55", fails=True))["needs attention"]

    said += [user.types(*words).output for words in (["status"], ["report", "--no-browser"])]
    assert user.rows("select run_id from settings")[0][0] in user.home.report.read_text()
    assert files_with_secrets(user.home.root, wrong) == []
    assert not [text for text in said if KEY in text or TOKEN in text or wrong in text]
