"""Entering the bets that a user really placed."""

import subprocess
import sys
from datetime import datetime

import pytest

from pipeline.core.errors import XgbetError
from pipeline.identity.lookup import find_club
from pipeline.journal import real_book
from pipeline.journal.entries import placed_in_play
from pipeline.journal.store import Journal
from pipeline.settings import Settings
from tests.support import fixture, fixtures, result, results

pytestmark = pytest.mark.builds("ledger")
HEADER = "date,home_team,away_team,selection,odds,stake"
WON, LOST = "2024-09-14,Northby,Southam,home,2.5,10", "2024-09-14,Eastwick,Westmere,home,3,10"
PLAYED = results(
    result("2024-08-17", "Southam", "Eastwick", division="E1"),
    result("2024-09-14", "Northby", "Southam", (1, 0), division="E1"),
    result("2024-09-14", "Eastwick", "Westmere", (0, 1), division="E1"),
    result("2024-08-10", "Glenby", "Lochside", (0, 2), division="SC0"),
)


@pytest.fixture
def bettor(once, at, monkeypatch):
    """The ledger is brought up to date only by an import or a run, which saves many builds."""
    at("2024-09-20 18:00")
    monkeypatch.setattr(real_book, "publish_entries", lambda home: None)
    coming = fixtures(fixture("2024-09-28", "Westmere", "Northby", division="E1"))
    return once(lambda user: user.imports(PLAYED, coming))


def loading(user, headings, *lines):
    return "bet", "load", user.write("bets.csv", "\n".join([HEADER + headings, *lines, ""]))


def loads(user, headings, *lines):
    return user.types(*loading(user, headings, *lines)).stderr


def standing(user):
    with Journal.open(user.home) as journal:
        verdicts = journal.verdicts()
        return [
            bet
            for number, bet in journal.bets().items()
            if bet.book == "real" and all(one.kind != "cancelled" for one in verdicts[number])
        ]


def profits(user):
    bets = user.sees("ledger", "--book", "real")
    return sorted(bet["profit"] for bet in bets if bet["status"] in ("won", "lost"))


def test_a_file_that_gains_a_column_holds_the_same_bets(bettor):
    assert "Entered 2 bets" in loads(bettor, "", WON, LOST)
    columns = {
        "competition": "E1",
        "market": "1x2",
        "side": "back",
        "time": "15:00",
        "tipster": "Al",
    }
    for heading, cell in columns.items():
        said = loads(bettor, f",{heading}", f"{WON},{cell}", f"{LOST},{cell}")
        assert "Entered 0 bets, and had 2" in said
    assert "real-1 but for its side" in bettor.is_refused(*loading(bettor, ",side", f"{WON},lay"))

    lines = [f"{WON},Smarkets", f"{LOST},Coral"]
    assert "real-4 replaces real-2" in loads(bettor, ",bookmaker", *lines)
    assert "Entered 0 bets" in loads(bettor, "", WON, LOST)
    assert "Entered 1 bet," in loads(bettor, ",bookmaker", *lines, f"{WON},Smarkets")
    assert "Entered 1 bet," in loads(bettor, ",bookmaker", f"{WON},Bet365")
    bettor.runs()
    # 15 won at the bookmaker, and 15 less 2% twice at the exchange.
    assert profits(bettor) == pytest.approx([-10, 14.7, 14.7, 15])


def test_a_wrong_date_or_division_finds_the_match_or_is_a_question(bettor):
    loads(bettor, ",competition", f"{WON},League One")
    assert [(bet.competition, str(bet.match_date)) for bet in standing(bettor)] == [
        ("E1", "2024-09-14")
    ]
    questions = {
        ("2024-09-18,Westmere,Northby", "E1"): "are listed on 2024-09-28",
        ("2024-10-28,Westmere,Northby", "E1"): "are listed on 2024-09-28",
        ("2024-10-14,Northby,Southam", "E1"): "met on 2024-09-14",
        ("2025-09-14,Northby,Southam", "E1"): "met on 2024-09-14",
        ("2023-09-15,Northby,Southam", "E1"): "results run past that day",
        ("2024-09-14,Northby,Southam", "FAC"): "There is Northby v Southam in E1",
        ("2024-09-28,Northby,Westmere", "E1"): "There is Westmere v Northby in E1",
        ("2024-10-05,Southam,Westmere", "E2"): "Southam play in E1",
        ("2024-08-31,Southam,Westmere", "E1"): "results run past that day",
        ("2024-08-13,Glenby,Lochside", "SC0"): "met on 2024-08-10",
    }
    for (match, code), question in questions.items():
        words = loading(bettor, ",competition", f"{LOST},", f"{match},home,2,5,{code}")
        assert question in bettor.is_refused(*words)
    assert len(standing(bettor)) == 1

    assert "Entered 1" in loads(bettor, ",competition", "2024-10-05,Southam,Westmere,home,2,5,E1")
    moved = ("Westmere", "Northby", "home", "--odds", "2.0", "--stake", "5", "--date", "2024-10-28")
    bettor.types("bet", "add", *moved, "--competition", "E1", "--unlisted")
    assert "had 1" in loads(bettor, ",competition", "2024-10-28,Westmere,Northby,home,2,5,E1")
    bettor.runs()
    statuses = [bet["status"] for bet in bettor.sees("ledger", "--book", "real")]
    assert sorted(statuses) == ["open", "open", "won"]


def test_a_second_meeting_in_scotland_settles_its_own_bets(bettor, at):
    bettor.set("xgbet.toml", "journal.void_if_moved_days = 60")
    loads(
        bettor,
        ",competition",
        "2024-09-20,Glenby,Lochside,home,3,10,SC0",
        "2024-09-19,Glenby,Lochside,home,4,10,",
    )
    bettor.runs()
    assert [bet["status"] for bet in bettor.sees("ledger", "--book", "real")] == ["open"] * 2
    at("2024-09-23 12:00")
    bettor.imports(results(result("2024-09-20", "Glenby", "Lochside", (3, 1), division="SC0")))
    assert profits(bettor) == [20, 30]


def test_only_a_bet_struck_after_kick_off_is_in_play(bettor):
    times = {"": False, " 14:59": False, " 15:00": False, " 16:15": True}
    loads(bettor, "", *(f"2024-09-14{time},Northby,Southam,home,2.5,10" for time in times))
    bets = standing(bettor)
    assert list(map(placed_in_play, bets)) == list(times.values())
    assert bets[-1].placed_at == datetime(2024, 9, 14, 16, 15)

    loads(bettor, "", LOST)
    assert "real-6 replaces real-5" in loads(bettor, ",In play", f"{LOST},yes")
    add = ("bet", "add", "--odds", "2.0", "--stake", "5", "--in-play")
    bettor.types(*add, "Northby", "Southam", "draw", "--date", "2024-09-14")
    assert list(map(placed_in_play, standing(bettor)[-2:])) == [True, True]
    assert "in play yet" in bettor.is_refused(*add, "Westmere", "Northby", "draw")

    loads(bettor, "", "2024-09-19 20:30,Glenby,Lochside,home,4,10")
    unlisted = standing(bettor)[-1]
    assert not placed_in_play(unlisted)
    assert placed_in_play(unlisted, datetime(2024, 9, 19, 19, 45))


def test_a_new_alias_works_at_once_and_its_bet_settles(bettor, at):
    add = ("bet", "add", "FC Westmere", "Northby Reds", "home", "--odds", "3.0", "--stake", "10")
    refusal = bettor.is_refused(*add)
    assert refusal.endswith(
        "aliases.csv, under the header country,alias,club: England,Northby Reds,Northby"
    )
    bettor.set("aliases.csv", "Country;Alias;Club\nengland;northby reds;Northby\n")
    assert bettor.sees("price", "Westmere", "Northby Reds")[0]["away_team"] == "Northby"
    assert "Write which" in bettor.is_refused(*add, "--bookmaker", "betfair")
    bettor.types(*add, "--bookmaker", "Betfair Ex")
    at("2024-09-30 12:00")
    bettor.imports(results(result("2024-09-28", "Westmere", "Northby", (2, 0), division="E1")))
    assert profits(bettor) == pytest.approx([19])


def test_clubs_are_found_by_their_usual_names():
    def found(name, *clubs):
        known = [{"country": "England", "name": club, "club": club} for club in clubs]
        return find_club(known, name)["club"]

    clubs = ("Sheffield Weds", "Tottenham", "Wimbledon", "AFC Wimbledon", "AFC Northby")
    names = {
        "Sheff Wed": "Sheffield Weds",
        "spurs": "Tottenham",
        "Tottenham Hotspur F.C.": "Tottenham",
        "Wimbledon": "Wimbledon",
        "AFC Wimbledon": "AFC Wimbledon",
        "Northby": "AFC Northby",
    }
    assert {name: found(name, *clubs) for name in names} == names
    for name, *known in (
        ("Wimbledon FC", *clubs),
        ("AFC Wimbledon", "Wimbledon"),
        ("Northby", "AFC Northby", "Northby FC"),
    ):
        with pytest.raises(XgbetError, match="No club is called"):
            found(name, *known)


def test_looking_up_a_club_does_not_import_polars():
    code = "import sys, pipeline.identity.lookup; sys.exit('polars' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_settings_take_any_usual_spelling_of_a_firm(user):
    user.set("xgbet.toml", "bookmakers = ['bet 365', 'Betfair Ex', 'BF', 'unibet']")
    firms = ("Bet365", "Betfair Exchange", "Betfair Sportsbook", "Unibet")
    assert Settings.load(user.home).bookmakers == firms
    user.set("xgbet.toml", "bookmakers = ['Betfair']")
    assert "could be Betfair Exchange or Betfair Sportsbook" in user.is_refused("run", "--offline")
