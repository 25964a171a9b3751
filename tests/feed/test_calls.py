"""Calls to the live feed: what they cost, how they fail, and where the key must not go."""

import json
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from pipeline.core.errors import FileError
from pipeline.ingest.downloads import odds_api
from pipeline.ingest.downloads.quota import credits_left
from pipeline.ingest.downloads.session import Session
from pipeline.ingest.readers import registry
from pipeline.settings import Settings
from pipeline.storage.archive import Archive
from tests.replies import odds_event, odds_reply
from tests.servers import KEY, TOKEN, OddsServer, files_with_secrets

FRIDAY, SATURDAY = "2024-09-20 15:00", "2024-09-21 15:00"
MATCH = odds_event("Northby", "Southam", SATURDAY, {"skybet": (2.1, 3.4, 3.6)})


@pytest.fixture
def feed(user, odds_server, at):
    """Fetches at a time, and gives the errors."""
    odds_server.events = [MATCH]
    user.set("xgbet.toml", "competitions = 'E0'\n" + odds_server.settings())

    def fetch(time, on_demand=False):
        at(time)
        with Session.open(user.home, Settings.load(user.home), "odds-api") as session:
            odds_api.fetch(session, on_demand)
        return session.errors

    return fetch


def is_due(user):
    return odds_api.is_due(user.home, Settings.load(user.home))


def copies(user):
    return Archive(user.home.raw).entries("odds-api")


def test_it_is_off_until_a_key_is_given(user, feed, odds_server, monkeypatch, capsys):
    user.set("xgbet.toml", odds_server.settings(key=""))
    assert (feed(FRIDAY, on_demand=True), is_due(user), odds_server.calls) == ([], False, [])
    monkeypatch.setenv("XGBET_ODDS_API_KEY", f" {KEY}\n")
    assert is_due(user)
    assert feed(FRIDAY) == []
    sports = [call.split("/")[3].removeprefix("soccer_") for call in odds_server.calls]
    assert sports == ["epl", "efl_champ", "england_league1", "england_league2"]
    assert "regions=uk&markets=h2h%2Ctotals%2Cspreads" in odds_server.calls[0].replace(",", "%2C")
    assert "497 of 500 credits left until 2024-10-01" in credits_left(
        user.home, datetime(2024, 9, 21)
    )
    said = capsys.readouterr().err
    assert said.count("The Odds API's terms") == 1
    assert "football-data" not in said


def test_only_a_look_that_is_due_is_paid_for_even_by_two_runs_or_without_derived(
    user, feed, odds_server
):
    with ThreadPoolExecutor() as pool:
        assert list(pool.map(feed, [FRIDAY] * 2)) == [[], []]
    shutil.rmtree(user.home.derived)
    feed("2024-09-20 15:01", on_demand=True)
    feed("2024-09-20 15:30")
    assert (len(odds_server.calls), is_due(user)) == (1, False)
    feed("2024-09-20 15:30", on_demand=True)
    assert len(odds_server.calls) == 2


def test_a_repeated_reply_is_archived_and_so_is_a_match_that_has_gone(user, feed, odds_server):
    odds_server.fault = lambda request: request.reply(odds_reply(FRIDAY, MATCH))
    feed(FRIDAY)
    feed("2024-09-20 16:00", on_demand=True)
    odds_server.fault, odds_server.events = None, []
    feed("2024-09-20 17:00", on_demand=True)
    feed("2024-09-20 18:00", on_demand=True)
    read = [registry.read(copy.open()) for copy in copies(user)]
    assert [(len(one.sightings), len(one.odds)) for one in read] == [(1, 3), (1, 3), (1, 0)]


FAULTS = {
    "busy": ("busy", "too many calls at once (429 EXCEEDED_FREQ_LIMIT). Wait", 3),
    "cut off": ("cut off", "the reply was cut off. The prices that you have are kept", 1),
    "cut without a length": (lambda request: request.reply('[{"id": "a'), "JSON is cut off", 1),
    "page": (lambda request: request.reply(f"<html>{request.path}"), "not the data asked for", 1),
    "echo": (lambda request: request.reply(json.dumps([{KEY: 1}])), "not laid out like", 1),
    "down": (lambda request: request.reply(request.path, 503), "answered 503", 3),
    "garbled": (lambda request: request.wfile.write(request.path.encode()), "could not connect", 1),
}


@pytest.mark.parametrize(("fault", "message", "calls"), FAULTS.values(), ids=FAULTS)
def test_a_failure_is_named_waited_out_and_loses_nothing(
    user, feed, odds_server, caplog, fault, message, calls
):
    caplog.set_level(logging.DEBUG)
    feed(FRIDAY)
    odds_server.fault = fault
    [error] = feed("2024-09-21 12:00")
    assert message in error
    assert feed("2024-09-21 12:03") == [error]
    assert (len(odds_server.calls), len(copies(user)), is_due(user)) == (1 + calls, 1, False)
    odds_server.fault = None
    assert (feed("2024-09-21 12:06"), len(copies(user))) == ([], 2)
    assert KEY not in error + caplog.text
    assert files_with_secrets(user.home.root) == []


def test_a_wrong_key_stops_the_feed_until_it_is_mended(user, feed, odds_server):
    user.set("xgbet.toml", odds_server.settings(key="0123456789abcdef"))
    [error] = feed(FRIDAY)
    assert "did not accept the key (401 INVALID_KEY)" in error
    assert (feed("2024-09-20 15:01"), len(odds_server.calls)) == ([error], 1)
    assert files_with_secrets(user.home.root, "0123456789abcdef") == []
    user.set("xgbet.toml", odds_server.settings())
    assert (feed("2024-09-20 15:02"), len(copies(user))) == ([], 1)


def test_spent_credits_rest_the_feed_until_there_are_more(user, feed, odds_server, capsys):
    odds_server.left = 0
    [error] = feed("2024-09-19 12:00")
    assert "credits for this month are spent. The feed rests until 2024-10-01" in error
    assert (feed("2024-09-19 18:00", on_demand=True), len(odds_server.calls)) == ([], 1)
    assert error in capsys.readouterr().err
    assert "500 of 500" in credits_left(user.home, datetime(2024, 10, 1, 9))
    odds_server.left = odds_server.monthly = 20_000
    assert feed(FRIDAY) == []
    assert "19,997 of 20,000" in credits_left(user.home, datetime(2024, 9, 21))


def test_the_key_follows_no_redirect_and_is_cut_from_a_reply(user, feed, odds_server):
    with OddsServer() as other:
        odds_server.fault = lambda request: request.reply(
            "", 302, Location=other.url + request.path
        )
        [error] = feed(FRIDAY)
        assert ("redirect" in error, KEY in error, other.calls) == (True, False, [])
    odds_server.fault = lambda request: request.reply(
        odds_reply(FRIDAY, MATCH | {"link": request.path})
    )
    assert (feed(FRIDAY, on_demand=True), len(copies(user))) == ([], 1)
    assert files_with_secrets(user.home.root) == []


@pytest.mark.parametrize(
    "text",
    [
        f"odds_api = '{KEY}'",
        f"odds_api.key = ['{KEY}']",
        f"odds_api.key = {KEY}",
        f"odds_api.bookmakers = '{KEY}'",
        f"downloads.odds_api_key = '{KEY}'",
        f"downloads.odds_api_url = '{KEY}'",
        f"downloads.odds_api_url = 'https://127.0.0.1/v4?apiKey={KEY}'",
        f"alerts = ['json://127.0.0.1/{TOKEN}']",
        f"alerts.urls = [['json://127.0.0.1/{TOKEN}']]",
        f"alerts.strategies = 'json://127.0.0.1/{TOKEN}'",
    ],
)
def test_a_misplaced_secret_is_not_repeated(user, text):
    user.set("xgbet.toml", text)
    with pytest.raises(FileError) as caught:
        Settings.load(user.home)
    said = f"{caught.value} {caught.value.__context__}"
    assert KEY not in said
    assert TOKEN not in said


def test_all_competitions_and_named_firms(user, feed, odds_server):
    firms = "odds_api.bookmakers = ['Paddy Power', 'betfair exchange']\nodds_api.markets = 'match_odds'\n"
    user.set("xgbet.toml", "competitions = 'All'\n" + firms + odds_server.settings())
    settings = Settings.load(user.home)
    assert {"EC", "SC3", "G1"} <= set(settings.downloaded)
    assert (len(settings.bet_on), "EC" in settings.bet_on) == (37, False)
    feed(FRIDAY)
    assert (len(odds_server.calls), odds_server.left) == (33, 499)
    assert "bookmakers=paddypower,betfair_ex_uk&markets=h2h&" in odds_server.calls[0]
