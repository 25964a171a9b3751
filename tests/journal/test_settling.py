"""Commission, bets in play and abandoned matches, from a user's bets to their ledger."""

import json

import pytest

from pipeline.journal.store import Journal
from pipeline.markets.selections import Selection
from tests import replies
from tests.replies import Event
from tests.support import commentary_csv, fixture, fixtures, miss, result, results, season

pytestmark = pytest.mark.builds("ledger")
HEADER = "date,home_team,away_team,market,selection,line,side,odds,stake,bookmaker"
DAY = "2024-09-14"
CLOSING = "B365A,PSCH,PSCD,PSCA\n"


@pytest.fixture
def bettor(user, at, monkeypatch):
    """The ledger is brought up to date only by an import or a run, which saves many builds."""
    at("2024-09-20 18:00")
    monkeypatch.setattr("pipeline.journal.real_book.publish_entries", lambda home: None)
    return user


def with_closing_odds(*rows):
    """The close gives the home side one chance in four."""
    return results(*(f"{row},4,4,2" for row in rows)).replace("B365A\n", CLOSING)


def loads(user, *lines):
    user.types("bet", "load", user.write("bets.csv", "\n".join([HEADER, *lines, ""])))


def real_book(user, *columns):
    bets = sorted(user.sees("ledger", "--book", "real"), key=lambda bet: int(bet["bet_id"][5:]))
    return [tuple(bet[column] for column in columns) for bet in bets]


def test_commission_is_on_net_winnings_and_a_bet_in_play_has_no_clv(bettor):
    bettor.imports(
        with_closing_odds(
            result(DAY, "Northby", "Southam", (4, 2)), result(DAY, "Eastwick", "Westmere")
        )
    )
    profits = {
        # 100 won and 60 lost leave 40, of which 5% is 2.
        "total,under,4.5,lay,1.30,100,Betfair Exchange": 98,
        "total,under,4.5,back,2.14,60,Betfair Exchange": -60,
        # Another line is another market, and another exchange keeps its own accounts.
        "total,over,2.5,back,2,20,Betfair Exchange": 19,
        "total,over,4.5,back,2,10,Smarkets": 9.8,
        # The two sides of one handicap, which half wins and half loses, lose on the whole.
        "handicap,home,-1.75,back,2,20,Matchbook": 10,
        "handicap,away,1.75,back,2,30,Matchbook": -15,
        "handicap,home,1.75,back,1.1,100,Matchbook": 9.5,
        # With the 2% bet below, 60 is won and 30 lost, so each pays on half of its winnings.
        "match_odds,home,,back,3,20,Betdaq": 39,
        "match_odds,away,,back,3,30,Betdaq": -30,
        "match_odds,home,,back,3,5,Bet365": 10,
    }
    loads(bettor, *(f"{DAY},Northby,Southam,{bet}" for bet in profits))
    bettor.set("xgbet.toml", "commission = 0.02")
    loads(bettor, f"{DAY},Northby,Southam,match_odds,home,,back,2,20,Betdaq")
    times = ("", " 14:59", " 15:00", " 16:15")
    loads(
        bettor,
        *(
            f"{DAY}{time},Eastwick,Westmere,match_odds,home,,back,5,{stake},Bet365"
            for stake, time in enumerate(times, 1)
        ),
    )
    # No source has this match yet, so its kick-off is not known when the bet is entered.
    unlisted = ("--date", "2024-09-17 16:15", "--competition", "E0", "--unlisted")
    bettor.types("bet", "add", "Southam", "Eastwick", "home", "--odds", 9, "--stake", 1, *unlisted)
    bettor.imports(with_closing_odds(result("2024-09-17", "Southam", "Eastwick")))

    book = real_book(bettor, "profit", "clv")
    assert [profit for profit, _ in book[:11]] == pytest.approx([*profits.values(), 19.8])
    assert book[11:] == [*((4 * n, pytest.approx(0.25)) for n in (1, 2, 3)), (16, None), (8, None)]


def test_a_bet_that_was_decided_when_its_match_was_abandoned_stands(bettor):
    matches = [("Northby", "Southam"), ("Eastwick", "Westmere"), ("Newby", "Oldby")]
    bettor.imports(
        results(*(result("2024-09-07", away, home) for home, away in matches)),
        fixtures(*(fixture(DAY, *match) for match in matches)),
    )
    at_two_one = {
        "total,over,2.5,back": ("won", 10),
        "total,under,2.5,back": ("lost", -10),
        "total,under,2.5,lay": ("won", 10),
        "total,over,2.75,back": ("half_won", 5),
        "total,under,2.75,back": ("half_lost", -5),
        "total,over,3,back": ("void", 0),
        "total,over,3.25,back": ("void", 0),
        "total,under,3.5,back": ("void", 0),
        "both_score,yes,,back": ("won", 10),
        "both_score,no,,back": ("lost", -10),
        "correct_score,2-0,,back": ("lost", -10),
        "correct_score,2-1,,back": ("void", 0),
        "match_odds,home,,back": ("void", 0),
        "handicap,home,8.5,back": ("void", 0),
    }
    loads(bettor, *(f"{DAY},{h},{a},{bet},2,10,Bet365" for h, a in matches for bet in at_two_one))
    events = [Event(f"{n}", f"{DAY}T14:00Z", *match, (2, 1)) for n, match in enumerate(matches)]
    events[0].state = events[2].state = "abandoned"
    # This one is listed with an awarded score, and only its text has the true one.
    events[2].score = (0, 3)
    events[2].lines = [
        ("5'", miss("Newby")),
        ("60'", "Match abandoned due to crowd, Newby 2, Oldby 1."),
    ]
    bettor.imports(
        replies.espn_scoreboard(events[:1]),
        replies.bbc_listing(events[1:2]).replace("PostEvent", "Abandoned"),
        replies.espn_summary(events[2]),
        with_closing_odds(result("2024-09-19", "Northby", "Southam", (0, 0))),
    )
    assert real_book(bettor, "status", "profit") == [*at_two_one.values()] * 3
    assert set(real_book(bettor, "note", "clv")) == {
        ("decided before the match was abandoned", None),
        ("the match was abandoned", None),
    }


def test_no_bet_is_decided_before_a_goal():
    assert not Selection("both_score", "no").is_decided_at(0, 0)
    assert not Selection("total", "under", 15).is_decided_at(0, 0)
    assert not Selection("correct_score", "99-99").is_decided_at(0, 0)


def test_a_strategys_bets_keep_their_settings_commission_and_abandoned_score(user, at):
    at("2024-09-20 18:00")
    user.set(
        "xgbet.toml",
        "xg.prior_weight = 3\nmodels.informed.prices.draws = 0.5\n"
        '[strategies.goals]\nmodel = "blend"\nmarkets = ["total"]',
    )
    saturday, match = "2024-09-21", ("Westmere", "Southam")
    user.archives(
        results(*season("2023-08-19"), *season(days_apart=3)[:10]),
        fixtures(fixture(saturday, *match)).replace("B365", "Avg"),
        "competition,date,time,home_team,away_team,market,selection,line,odds,bookmaker\n"
        f"E0,{saturday},15:00,Westmere,Southam,total,over,2.5,2.5,new:Zenith Exchange\n",
    )
    user.runs()
    with Journal.open(user.home) as journal:
        [bet] = [bet for bet in journal.bets().values() if bet.strategy == "goals"]
    kept = json.loads(bet.settings)
    assert set(kept["models"]) == {"blend", "informed"}
    assert (kept["models"]["informed"]["prices"]["draws"], kept["xg"]["prior_weight"]) == (0.5, 3)

    at("2024-09-22 18:00")
    lines = [("5'", miss("Southam")), ("70'", "Match abandoned due to fog, Westmere 3, Southam 0.")]
    user.imports(commentary_csv(lines, saturday, *match))
    # The back-test settles it as the journal does. An exchange that is new to us still takes 5%.
    assert user.rows(
        "select book, status, profit / stake from ledger where strategy = 'goals' order by book"
    ) == [(book, "won", pytest.approx(1.425)) for book in ("backtest", "paper")]
