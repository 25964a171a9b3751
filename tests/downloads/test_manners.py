import gzip
import json
import re
import time
from datetime import date
from itertools import pairwise

import pytest

from pipeline.ingest.downloads import commentary, football_data
from pipeline.ingest.downloads.client import (
    SAME_SITE,
    Client,
    DownloadError,
    RefusedError,
    redirected,
)
from pipeline.ingest.downloads.session import Session
from pipeline.ingest.downloads.terms import tell_terms
from pipeline.settings import Settings
from pipeline.storage.archive import Archive
from tests.replies import Event
from tests.support import match_lines, result, results, season

SEASON = results(*season())
DIVISIONS = ("E0", "E1", "E2", "E3", "EC")


def client(user, site, pace=0):
    user.set("xgbet.toml", site.settings(pace=pace))
    return Client(user.home, Settings.load(user.home).downloads)


def fetch(user, site, action, extra=""):
    user.set("xgbet.toml", site.settings(extra))
    with Session.open(user.home, Settings.load(user.home), "any") as session:
        action(session)
    return session.errors


def fetch_commentary(user, site, *names):
    def action(session):
        for name in names:
            commentary.fetch(session, name, date(2024, 8, 1), date(2024, 8, 31))

    return fetch(user, site, action, f"commentary = {list(names)}")


def test_it_says_who_it_is_obeys_robots_and_keeps_its_pace_across_runs(user, site):
    site.files = {"/robots.txt": "User-agent: xgbet\nDisallow: /*/private", "/open": "yes"}
    for _ in range(2):
        assert client(user, site, pace=0.2).get(f"{site.url}/open") == b"yes"
    assert min(later - earlier for earlier, later in pairwise(site.times)) > 0.1
    with pytest.raises(RefusedError, match=r"robots\.txt forbids"):
        client(user, site).get(f"{site.url}/a/private")
    assert not site.asked("private")
    assert all(agent.startswith("xgbet/") and "Mozilla" not in agent for agent in site.agents)


def test_retry_after_is_honoured_even_by_the_next_run(user, site):
    site.files["/file"] = "yes"
    site.faults["/file"] = lambda handler: (
        site.faults.clear(),
        handler.reply("", 503, Retry_After="1"),
    )
    assert client(user, site).get(f"{site.url}/file") == b"yes"
    assert site.times[-1] - site.times[-2] >= 0.99
    site.faults["/file"] = lambda handler: handler.reply("", 429, Retry_After="3600")
    for _ in range(2):
        with pytest.raises(RefusedError, match="asked to be left for 60 minutes"):
            client(user, site).get(f"{site.url}/file")
    assert len(site.asked("/file")) == 3


def test_redirects_stay_on_the_site(user, site):
    site.files["/new"] = "yes"
    site.faults = {
        "/old": lambda handler: handler.reply("", 301, Location="/new"),
        "/away": lambda handler: handler.reply("", 302, Location="http://elsewhere.invalid/"),
    }
    assert client(user, site).get(f"{site.url}/old") == b"yes"
    with pytest.raises(DownloadError, match="another site"):
        client(user, site).get(f"{site.url}/away")


def moved_to(address):
    return lambda handler: handler.reply("", 302, Location=address)


@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_robots_txt_is_followed_five_hops_to_another_host(user, site, other_site, mark):
    site.files = {"/open": "yes"}
    site.faults = {"/robots.txt": moved_to(f"{other_site.url}/hop1")}
    other_site.faults = {f"/hop{n}": moved_to(f"/hop{n + 1}") for n in (1, 2, 3, 4)}
    other_site.files = {"/hop5": f"{mark}User-agent: *\nDisallow: /private"}
    assert client(user, site).get(f"{site.url}/open") == b"yes"
    with pytest.raises(RefusedError, match=r"robots\.txt forbids"):
        client(user, site).get(f"{site.url}/private")
    other_site.faults["/hop5"] = moved_to("/hop6")
    with pytest.raises(RefusedError, match="too many redirects"):
        client(user, site).get(f"{site.url}/open")


def test_a_publishers_other_domain_has_its_own_rules_and_pace(user, site, other_site, monkeypatch):
    monkeypatch.setitem(SAME_SITE, other_site.url[7:], site.url[7:])
    site.faults = {path: moved_to(other_site.url + path) for path in ("/open", "/private")}
    rules = "User-agent: *\nDisallow: /private\nCrawl-delay: 0.3"
    other_site.files = {"/robots.txt": rules, "/open": "yes"}
    one = client(user, site)
    assert [one.get(f"{site.url}/open") for _ in range(2)] == [b"yes"] * 2
    assert other_site.times[-1] - other_site.times[-2] > 0.2
    with pytest.raises(RefusedError, match=r"robots\.txt forbids"):
        one.get(f"{site.url}/private")
    assert not other_site.asked("private")


def test_the_bbcs_two_domains_are_one_site():
    """Only the addresses are compared: nothing is asked of them."""
    page = "https://www.bbc.co.uk/sport"
    assert redirected(page, "https://www.bbc.com/sport") == "https://www.bbc.com/sport"
    for target in ("http://www.bbc.com/sport", "https://bbc.com.invalid/", "https://["):
        with pytest.raises(DownloadError, match="it redirects to"):
            redirected(page, target)


def test_terms_are_told_once_and_before_the_first_request(user, site, capsys):
    def action(session):
        assert "private individuals" in capsys.readouterr().err
        assert not site.requests

    fetch(user, site, action)
    fetch(user, site, football_data.fetch_fixtures, "commentary = ['bbc', 'sportinglife']")
    assert not capsys.readouterr().err
    tell_terms(user.home, Settings.load(user.home))
    told = capsys.readouterr().err
    assert re.search("BBC.* data sets.*\nSporting Life.* screen scraping", told)
    assert "football-data" not in told and "ESPN" not in told
    with Session.open(user.home, Settings.load(user.home), "bbc"):
        assert not capsys.readouterr().err


def test_espn_is_asked_for_nothing_until_the_user_gives_an_address(user, site):
    site.events = [Event()]
    user.set("xgbet.toml", site.settings("commentary = 'espn'", contact=False))
    with Session.open(user.home, Settings.load(user.home), "espn") as session:
        commentary.fetch(session, "espn", date(2024, 8, 1), date(2024, 8, 31))
    assert f"Under [downloads] in {user.home.settings}, add contact_url" in session.errors[0]
    assert not site.requests
    assert fetch_commentary(user, site, "espn") == []
    [agent] = site.agents
    assert re.fullmatch(rf"xgbet/[\d.]+ \(\+{site.url}/me\)", agent)


FAULTS = {
    "answered 429, a refusal": lambda handler: handler.reply("", 429),
    "answered 403, a refusal": lambda handler: handler.reply("Forbidden", 403),
    "answered 500": lambda handler: handler.reply("", 500),
    "stalled": lambda handler: time.sleep(1.2),
    "the reply was cut off": lambda handler: handler.reply(
        SEASON[:200], Content_Length=len(SEASON)
    ),
    "was cut off": lambda handler: handler.reply(SEASON[:200]),
    "a web page, not the data": lambda handler: handler.reply(
        "<html><body>Checking your browser</body></html>"
    ),
    "has rows of E1 2024-25 instead": lambda handler: handler.reply(SEASON.replace("E0", "E1")),
    "the reply was empty": lambda handler: handler.reply(""),
    "has no matches": lambda handler: handler.reply(results()),
    "larger than the limit": lambda handler: handler.reply(
        gzip.compress(bytes(2**25), 1), Content_Encoding="gzip"
    ),
}


@pytest.mark.parametrize(("message", "fault"), FAULTS.items(), ids=FAULTS)
def test_a_bad_reply_gives_a_clear_message_and_loses_nothing(user, site, set_clock, message, fault):
    set_clock("2024-12-01 12:00")
    site.files = {f"2425/{code}.csv": SEASON.replace("E0", code) for code in DIVISIONS}

    def action(session):
        football_data.fetch_results(session, ["2024-25"])

    assert fetch(user, site, action) == []
    held = Archive(user.home.raw).entries()
    site.faults["E0.csv"] = fault
    [error] = fetch(user, site, action)
    assert f"{site.url}/mmz4281/2425/E0.csv" in error
    assert message in error
    assert Archive(user.home.raw).entries() == held
    assert len(site.asked("E1.csv")) == (1 if "refusal" in message else 2)


@pytest.mark.builds("matches")
def test_a_new_season_may_be_empty_and_the_old_one_is_corrected_late(user, site, set_clock):
    def action(session):
        football_data.fetch_results(session, ["2023-24", "2024-25", "2025-26"])

    set_clock("2025-07-20 12:00")
    for name, day in (("2324", "2023-08-19"), ("2425", "2024-08-17")):
        site.files |= {
            f"{name}/{code}.csv": results(result(day, f"H{code}", f"A{code}", division=code))
            for code in DIVISIONS
        }
    site.files["2526/E1.csv"] = site.files["2425/EC.csv"]
    assert fetch(user, site, action) == []
    site.files["2425/E0.csv"] = results(result("2024-08-17", "HE0", "AE0", (3, 3)))
    assert fetch(user, site, action) == []
    user.runs()
    assert user.rows("select home_goals from matches where competition = 'E0' order by season") == [
        (1,),
        (3,),
    ]
    assert len(site.asked("2324/E0")) == 1


def test_a_commentary_fetched_too_early_is_fetched_again_but_not_for_ever(user, site, set_clock):
    site.events = [
        Event("1", lines=match_lines()[:8]),
        Event("2", home="Eastwick", away="Westmere", lines=match_lines()[:8]),
    ]
    set_clock("2024-08-17 16:00")
    fetch_commentary(user, site, "espn")
    assert not site.asked("summary")
    set_clock("2024-08-17 19:00")
    fetch_commentary(user, site, "espn")
    site.events[0] = Event("1")
    for _ in range(2):
        set_clock("2024-08-25 19:00")
        assert fetch_commentary(user, site, "espn") == []
    assert (len(site.asked("event=1")), len(site.asked("event=2"))) == (2, 2)
    assert sorted(entry.label for entry in Archive(user.home.raw).entries("espn-summary")) == [
        "1",
        "partial-2",
    ]


def test_it_resumes_newest_first_and_a_second_publisher_fills_only_the_gaps(user, site, set_clock):
    set_clock("2024-10-01 12:00")
    site.events = [
        Event(str(n), f"2024-08-1{n}T14:00:00Z", f"Home{n}", f"Away{n}") for n in (1, 2, 3)
    ]
    site.faults["liveTextStreamId=2&pageNumber=2"] = lambda handler: handler.reply("", 403)
    assert "refusal" in fetch_commentary(user, site, "bbc")[0]
    assert [entry.label for entry in Archive(user.home.raw).entries("bbc-match")] == ["3"]
    site.faults = {
        "liveTextStreamId=1": lambda handler: handler.reply('{"error": {"status": 404}}')
    }
    site.requests.clear()
    assert fetch_commentary(user, site, "bbc", "espn") == []
    assert not site.asked("scores-fixtures|liveTextStreamId=3")
    assert [request[-1] for request in site.asked("summary")] == ["1"]


@pytest.mark.builds("problems")
def test_real_espn_replies_under_a_constructed_league_name(user, site, real_data):
    """There are no real English replies, so these are World Cup ones renamed as the FA Cup's."""

    def renamed(name):
        return (real_data / "espn" / name).read_text().replace('"fifa.world"', '"eng.fa"')

    summary = renamed("2026-06-30_summary_world-cup_full-time.json")
    header = json.loads(summary)["header"]
    scoreboard = json.loads(renamed("2026-06_scoreboard_world-cup_penalties.json"))
    scoreboard["events"].append(header)
    site.files = {r"eng\.fa/scoreboard": json.dumps(scoreboard), f"event={header['id']}": summary}
    site.faults = {
        f"event={event['id']}": lambda handler: handler.reply("", 404)
        for event in scoreboard["events"][:-1]
    }
    days = date(2026, 6, 1), date(2026, 6, 30)
    assert (
        fetch(
            user,
            site,
            lambda session: commentary.fetch(session, "espn", *days),
            "commentary = 'espn'",
        )
        == []
    )
    user.runs()
    shots = sum(
        int(stat["displayValue"])
        for team in json.loads(summary)["boxscore"]["teams"]
        for stat in team["statistics"]
        if stat["name"] == "totalShots"
    )
    assert user.rows("select count(*) from attempts") == [(shots,)]
    assert user.problems("score unknown"), "a tie that went to penalties has no 90-minute score"


@pytest.mark.builds("attempts")
def test_a_real_sporting_life_listing_with_a_constructed_commentary(user, site, real_data):
    event = Event("57537", "2019-02-10T13:30:00Z", "Tottenham Hotspur", "Leicester City", (3, 1))
    site.events = [event]
    site.files["results/2019-02-10"] = (
        real_data / "sportinglife/2019-02_results_day_old_layout.html"
    ).read_bytes()
    site.faults = {
        "/live/": lambda handler: (
            handler.reply(site.answer(handler.path))
            if event.id in handler.path
            else handler.reply("", 404)
        )
    }
    day = date(2019, 2, 10)
    assert (
        fetch(
            user,
            site,
            lambda session: commentary.fetch(session, "sportinglife", day, day),
            "commentary = 'sportinglife'",
        )
        == []
    )
    assert site.asked("/football/live/57537/tottenham-hotspur-vs-leicester-city/commentary")
    user.runs()
    assert user.rows("select distinct match_id from attempts") == [
        ("E0_2018-19_tottenham_v_leicester",)
    ]


def test_a_publisher_that_lists_nothing_is_reported_and_asked_again(user, site):
    def action(session):
        commentary.fetch(session, "bbc", date(2024, 9, 1), date(2024, 9, 30))

    [error] = fetch(user, site, action, "commentary = 'bbc'")
    assert "Has the address changed?" in error
    site.events = [Event(kickoff="2024-09-14T14:00:00Z")]
    assert fetch(user, site, action, "commentary = 'bbc'") == []
    assert Archive(user.home.raw).entries("bbc-match")
