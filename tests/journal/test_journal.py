import csv
import shutil
import sqlite3

import pytest

from tests import replies
from tests.replies import Event
from tests.support import fixture, fixtures, result, results, season

pytestmark = pytest.mark.builds("selections")
HISTORY = results(*season("2023-08-19"), *season(days_apart=3)[:10])
FRIDAY, SATURDAY = "2024-09-20 18:00", "2024-09-21"
MATCH = ("Westmere", "Southam")
TWO_MORE_CLUBS = results(result("2024-09-14", "Newby", "Oldby", (1, 1), shots=(9, 9, 3, 3)))


def archive_saturdays_odds(user):
    """They are long on the home side."""
    user.archives(HISTORY, fixtures(fixture(SATURDAY, *MATCH)))


@pytest.fixture
def bettor(once, at):
    """After Friday evening's run, which bet on Saturday's home side."""

    def run(user):
        archive_saturdays_odds(user)
        user.runs()

    at(FRIDAY)
    return once(run)


def book(user, *columns, name="paper"):
    return [
        tuple(bet[column] for column in columns)
        for bet in user.sees("ledger", "--book", name)
        if bet["strategy"] != "sharp"
    ]


def test_a_bet_is_recorded_once_and_nothing_rewrites_it(bettor, at):
    columns = (
        "bet_id",
        "home_team",
        "selection",
        "odds",
        "bookmaker",
        "stake",
        "probability",
        "placed_at",
    )
    [bet] = book(bettor, *columns)
    assert bet[:6] == ("paper-1", "Westmere", "home", 6, "Bet365", 2)
    at("2024-09-20 20:00")
    bettor.archives(fixtures(fixture(SATURDAY, *MATCH, odds=(1.3, 5, 12))))
    bettor.set("aliases.csv", "country,alias,club\nEngland,Westmere,Westmere Athletic\n")
    bettor.set("xgbet.toml", "bank = 500\nstrengths.window = 20")
    shutil.rmtree(bettor.home.derived)
    bettor.runs()
    assert book(bettor, *columns) == [bet]
    assert "paper-1 is already recorded on it" in bettor.types("bets").stderr
    at("2024-09-22 09:00")
    closing = ",PSCH,PSCD,PSCA\n"
    bettor.imports(
        results(result(SATURDAY, *MATCH) + ",4,4,2").replace("B365A\n", f"B365A{closing}")
    )
    assert book(bettor, "status", "profit", "closing_odds", "clv") == [
        ("won", 10, pytest.approx(4), pytest.approx(0.5))
    ]
    with (
        sqlite3.connect(bettor.home.journal) as journal,
        pytest.raises(sqlite3.IntegrityError, match="append-only"),
    ):
        journal.execute("update bets set odds = 9")


def test_a_bet_waits_for_its_result_and_follows_a_correction(bettor, at):
    at("2025-03-01 12:00")
    bettor.runs()
    assert book(bettor, "status", "profit") == [("open", None)]
    bettor.imports(results(result(SATURDAY, *MATCH)))
    at("2025-03-02 12:00")
    bettor.imports(results(result(SATURDAY, *MATCH, (1, 1))))
    assert book(bettor, "status", "profit", "note") == [("lost", -2, "corrected from 1-0")]
    shutil.rmtree(bettor.home.raw)
    bettor.imports(HISTORY)
    assert book(bettor, "status") == [("lost",)], "a settled bet needs nothing but the journal"


def test_a_moved_match_voids_its_bet_and_can_be_bet_again(bettor, at):
    at("2024-10-01 13:00")
    bettor.archives(fixtures(fixture("2024-10-02", *MATCH, odds=(7, 4, 1.5))))
    bettor.runs()
    assert book(bettor, "status", "odds", "note") == [
        ("void", 6, "the match moved to 2024-10-02"),
        ("open", 7, None),
    ]
    at("2024-10-03 09:00")
    bettor.imports(fixtures(fixture(SATURDAY, *MATCH, odds=(5, 4, 1.6))))
    assert book(bettor, "status") == [("void",), ("open",)], "a stale row is no new date"
    at("2024-10-05 13:00")
    bettor.imports(results(result("2024-10-03", *MATCH)))
    assert book(bettor, "match_id", "status", "profit") == [
        ("E0_2024-25_westmere_v_southam", *rest) for rest in (("void", 0), ("won", 12))
    ]


def test_an_abandoned_match_is_void_even_if_its_score_stands(bettor, at):
    at("2024-09-30 13:00")
    bettor.imports(
        results(result(SATURDAY, *MATCH, odds=(6, 4, 1.5))),
        replies.espn_scoreboard([Event("9", f"{SATURDAY}T14:00Z", *MATCH, state="abandoned")]),
    )
    assert book(bettor, "status", "note") == [("void", "the match was abandoned")]
    assert book(bettor, "status", name="backtest")[-1] == ("void",)


def test_what_is_held_back(user, at):
    at("2024-09-16 09:00")
    others = (("Newby", "Oldby"), ("Lateby", "Farby"), ("Lastby", "Nearby"))
    user.archives(
        HISTORY + "".join(result("2024-09-14", *clubs) + "\n" for clubs in others),
        fixtures(
            fixture("2024-09-17", "Westmere", "Eastwick"),
            fixture(SATURDAY, "Northby", "Newby"),
            fixture(SATURDAY, "Lateby", "Lastby"),
        ),
    )
    at(FRIDAY)
    repeated = fixture(SATURDAY, "Northby", "Newby")
    user.archives(
        fixtures(fixture(SATURDAY, *MATCH), fixture("2024-09-20", "Oldby", "Farby"), repeated)
    )
    said = user.runs().stderr
    assert "on an old price" in said and "waiting for a club's results" in said
    held = {row["home_team"]: row["held"] for row in user.sees("bets", "--held")}
    assert held["Westmere"] == "Westmere's result of 2024-09-17 is missing"
    assert held["Northby"].startswith("the price is from 16 Sep")
    assert book(user, "home_team") == user.sees("bets") == []
    assert "every selection is held back" in user.types("bets", "--strategy", "published").stdout
    user.archives(
        replies.bbc_listing(
            [Event("9", "2024-09-17T14:00:00Z", "Westmere", "Eastwick", state="postponed")]
        )
    )
    user.runs()
    assert book(user, "home_team") == [("Westmere",)]
    at("2024-09-22 12:00")
    assert (
        "1 match kicked off unpriced since the last run, such as Lateby v Lastby"
        in user.runs().stderr
    )


def test_as_of_hides_what_came_later_and_keeps_to_the_replay_book(bettor, at):
    at("2025-01-01 12:00")
    bettor.archives(results(result(SATURDAY, *MATCH)))
    bettor.runs("2024-09-20 17:00")
    assert book(bettor, "status") == book(bettor, "status", name="replay") == []
    bettor.runs("2024-09-21 14:59")
    assert book(bettor, "status", name="replay") == [("open",)]
    bettor.runs()
    assert book(bettor, "status") == book(bettor, "status", name="replay") == [("won",)]
    bettor.runs("2024-09-21 16:00")
    assert book(bettor, "status") == [("open",)]


def test_the_best_of_the_users_bookmakers_and_a_cap_that_spans_runs(user, at):
    at(FRIDAY)
    user.set("xgbet.toml", "bookmakers = ['b365', 'Coral']\nstrategies.published.round_cap = 0.03")
    user.archives(TWO_MORE_CLUBS)
    header = "Div,Date,Time,HomeTeam,AwayTeam,B365H,B365D,B365A,CLH,CLD,CLA,WHH,WHD,WHA\n"
    for home, away in (MATCH, ("Northby", "Newby"), ("Eastwick", "Oldby")):
        user.archives(
            HISTORY, f"{header}E0,21/09/2024,15:00,{home},{away},6,4,1.5,6.5,4,1.5,9,4,1.4\n"
        )
        user.runs()
    assert book(user, "bookmaker", "odds", "stake") == [
        ("Coral", 6.5, 2),
        ("Coral", 6.5, pytest.approx(1)),
    ]
    assert [bet["stake"] for bet in user.sees("bets", "--strategy", "published")] == pytest.approx(
        [1, 2]
    )
    assert "Eastwick v Oldby: its round has reached the cap" in user.types("bets").stderr


def test_a_users_own_odds_in_any_market_are_bet_and_settled(user, at):
    at(FRIDAY)
    user.archives(HISTORY)
    user.set(
        "xgbet.toml",
        "[strategies.published]\nmarkets = ['total', 'handicap', 'correct_score']\nsides = ['back', 'lay']\nstaking = 'flat'",
    )
    offers = [
        "Total,Over,2.25,back,4/1,Sky Bet",
        "AH,home,-0.75,back,+900,",
        "correct score,1-1,,lay,3,Smarkets",
    ]
    rows = "".join(
        f"Premier League,{SATURDAY},15:00,westmere,southam,{offer}\n" for offer in offers
    )
    user.archives(
        f"competition,date,time,home_team,away_team,market,selection,line,side,odds,bookmaker\n{rows}"
    )
    user.archives(
        f"competition,date,home_team,away_team,market,selection,odds\nE0,{SATURDAY},Westmere,Southam,btts,yes,9\n"
    )
    user.runs()
    assert "No strategy's `markets` has both_score" in user.types("bets").stderr
    at("2024-09-23 12:00")
    user.imports(results(result(SATURDAY, *MATCH, (1, 0))))
    assert sorted(book(user, "market", "stake", "status", "profit")) == [
        ("correct_score", 0.5, "won", 0.49),
        ("handicap", 1, "half_won", 4.5),
        ("total", 1, "lost", -1),
    ]


def test_real_bets_are_entered_loaded_cancelled_and_exported(bettor, at):
    bettor.types(
        "bet",
        "add",
        *MATCH,
        "over",
        "--market",
        "total",
        "--line",
        "2.25",
        "--odds",
        "-200",
        "--stake",
        "10",
    )
    slips = "Date;Home Team;Away Team;Selection;Odds;Stake\n21/09/2024;westmere;Southam;X;5/2;£4\n21/09/2024;Westmere;Southam;1;2,5;7,50\n"
    for said in ("Entered 2 bets", "Entered 0 bets, and had 2"):
        assert said in bettor.types("bet", "load", bettor.write("slips.csv", slips)).stderr
    bettor.types("bet", "cancel", "real-4")
    assert "Only a real bet" in bettor.is_refused("bet", "cancel", "paper-1")
    for wrong, message in {
        "Southam;X": "line 2: No club is called 'Southham'. The nearest are Southam",
        "5/2": "line 2: '250' could be American",
        "£4": "line 2: stake '1,000' could be thousands",
    }.items():
        typo = slips.replace(wrong, {"Southam;X": "Southham;X", "5/2": "250", "£4": "1,000"}[wrong])
        assert message in bettor.is_refused("bet", "load", bettor.write("typo.csv", typo))
    at("2024-09-23 12:00")
    bettor.imports(results(result(SATURDAY, *MATCH, (1, 1))))
    exported = list(
        csv.DictReader(
            bettor.types("ledger", "--book", "real", "--format", "csv").stdout.splitlines()
        )
    )
    assert [(row["odds"], row["status"], row["profit"]) for row in exported] == [
        ("1.5", "half_lost", "-5.0"),
        ("3.5", "won", "10.0"),
        ("2.5", "cancelled", "0.0"),
    ]


def test_backups_rotate_and_restore_a_lost_or_damaged_journal(user, at):
    at(FRIDAY)
    archive_saturdays_odds(user)
    user.set("xgbet.toml", "journal.backups = 2")
    for minute in range(3):
        at(f"2024-09-20 18:0{minute}")
        user.runs()
    backups = sorted(user.home.backups.iterdir())
    assert len(backups) == 2
    for damage in (
        user.home.journal.unlink,
        lambda: user.home.journal.write_bytes(b"rubbish" * 99),
    ):
        damage()
        assert "copy the newest file in" in user.is_refused("run", "--offline")
    shutil.copyfile(backups[-1], user.home.journal)
    user.runs()
    assert book(user, "bet_id", "placed_at") == [("paper-1", "2024-09-20T18:00:00")]


def test_replaying_the_real_fixture_files(user, real_data):
    user.types("import", "--no-build", *real_data.glob("football-data/2[45]2[56]/E[0-3].csv"))
    files = sorted(real_data.glob("football-data-fixtures/*.csv"))
    for file in files:
        friday = f"{file.stem[-10:]} 18:00"
        user.types("import", file, "--no-build", "--as-of", friday)
        if "2026-04-01" <= friday < "2026-04-05":
            user.runs(friday)
    user.runs()
    bets = user.sees("ledger", "--book", "replay")
    published = [bet for bet in bets if bet["strategy"] == "published"]
    assert len(files) == 32
    assert len(published) > 30
    assert {bet["status"] for bet in bets} - {"void"} == {"won", "lost"}
    assert {"2026-04-03", "2026-04-06"} <= {bet["match_date"] for bet in published}
    assert user.rows(
        "select count(*) from ledger join matches using (match_id) where placed_at >= kickoff"
    ) == [(0,)]
    assert user.rows(
        "select match_date::varchar from matches where match_id = 'E2_2025-26_stevenage_v_barnsley'"
    ) == [("2026-04-21",)]


def test_a_weekend_has_one_cap_whichever_day_its_odds_came(user, at):
    user.set("xgbet.toml", "strategies.published.round_cap = 0.03")
    user.archives(TWO_MORE_CLUBS)
    for now, day, clubs in (
        (FRIDAY, SATURDAY, MATCH),
        ("2024-09-21 10:00", "2024-09-22", ("Northby", "Newby")),
        ("2024-09-22 10:00", "2024-09-23", ("Eastwick", "Oldby")),
        ("2024-09-22 11:00", "2024-09-24", ("Lateby", "Lastby")),
    ):
        at(now)
        user.archives(HISTORY, fixtures(fixture(day, *clubs)))
        if day == "2024-09-24":
            user.archives(results(result("2024-09-14", "Lastby", "Lateby")))
        user.runs()
    assert book(user, "home_team", "stake") == [
        ("Westmere", 2),
        ("Northby", pytest.approx(1)),
        ("Lateby", 2),
    ]


def test_a_file_of_bets_is_not_entered_twice_once_its_matches_are_played(bettor, at):
    slips = "date,home_team,away_team,selection,odds,stake,competition\n"
    slips += f"{SATURDAY},Westmere,Southam,home,3,5,\n2024-09-28,westmere,eastwick,home,3,5,E0\n"
    assert "Entered 2" in bettor.types("bet", "load", bettor.write("slips.csv", slips)).stderr
    at("2024-09-30 12:00")
    bettor.set("aliases.csv", "country,alias,club\nEngland,Eastwick Town,Eastwick\n")
    # One is played a day late, and the other is first listed under another spelling.
    bettor.imports(
        results(result("2024-09-22", *MATCH), result("2024-09-28", "Westmere", "Eastwick Town"))
    )
    slips += f"{SATURDAY},Westmere,Southam,home,3,5,\n"
    said = bettor.types("bet", "load", bettor.write("slips.csv", slips)).stderr
    assert "Entered 1 bet, and had 2" in said
    assert book(bettor, "profit", name="real") == [(10,)] * 3


def test_a_bet_on_a_cup_tie_does_not_go_on_the_league_match(bettor):
    words = ("bet", "add", *MATCH, "away", "--odds", "6/4", "--stake", "5", "--competition", "FAC")
    assert "is not listed" in bettor.is_refused(*words)
    said = bettor.types(*words, "--date", "2024-10-09").stderr
    assert "Southam at 2.5 for £5.00, in Westmere v Southam on 2024-10-09" in said
    assert book(bettor, "competition", name="real") == [("FAC",)]


@pytest.mark.parametrize(("imported", "bets"), [("2024-09-16 09:00", []), (FRIDAY, [(9,)])])
def test_the_back_test_takes_no_price_older_than_what_the_model_knew(user, imported, bets):
    user.archives(HISTORY, results(result(SATURDAY, *MATCH, odds=("", "", ""))))
    user.archives(
        f"competition,date,home_team,away_team,market,selection,odds\nE0,{SATURDAY},Westmere,Southam,match_odds,home,9\n",
        as_of=imported,
    )
    user.runs()
    late = "select odds from ledger where book = 'backtest' and strategy = 'published' and match_date = $day"
    assert user.rows(late, day=SATURDAY) == bets


def test_a_bet_on_an_unlisted_play_off_is_settled_by_it(user, at):
    at("2025-05-09 18:00")
    user.imports(results(*season()))
    user.types(
        "bet",
        "add",
        *MATCH,
        "away",
        "--odds",
        "3",
        "--stake",
        "5",
        "--competition",
        "E0",
        "--date",
        "2025-05-10",
    )
    at("2025-05-11 12:00")
    user.imports(
        replies.bbc_listing([Event("9", "2025-05-10T14:00:00Z", *MATCH, (0, 4), stage="Play-offs")])
    )
    assert book(user, "status", "away_goals", "profit", name="real") == [("won", 4, 10)]


def test_a_club_with_no_result_this_season_is_held_back_once_it_is_under_way(user, at):
    at(FRIDAY)
    opening = results(result("2024-08-31", "Northby", "Southam"))
    user.archives(results(*season("2023-08-19")), opening, fixtures(fixture(SATURDAY, *MATCH)))
    assert "Westmere has no result this season" in user.runs().stderr
    assert book(user, "home_team") == []


def test_a_compounding_book_stakes_from_its_own_profit_as_the_back_test_does(user, at):
    at(FRIDAY)
    archive_saturdays_odds(user)
    user.set("xgbet.toml", "[strategies.published]\ncompounding = true\nmin_margin = 0.15")
    user.runs()
    at("2024-09-27 18:00")
    next_match = ("2024-09-28", "Westmere", "Eastwick")
    user.archives(
        results(result(SATURDAY, *MATCH, odds=(6, 4, 1.5))), fixtures(fixture(*next_match))
    )
    user.runs()
    # Two points won ten at 6.0, and the top tier is 2% of 110.
    assert book(user, "stake", "status") == [(2, "won"), (pytest.approx(2.2), "open")]
    at("2024-09-30 12:00")
    user.imports(results(result(*next_match, (0, 1), odds=(6, 4, 1.5))))
    assert book(user, "stake", name="backtest") == [(2,), (pytest.approx(2.2),)]


def test_the_back_test_is_held_back_as_a_live_run_is(user):
    long_odds = {"odds": (9, 4, 1.4)}
    user.imports(
        results(
            *season(days_apart=3)[:10],
            result("2024-09-21", *MATCH, **long_odds),
            result("2024-11-30", "Westmere", "Eastwick", **long_odds),
        )
    )
    chosen = "select away_team from {} join matches using (match_id) where strategy = 'published' and odds = 9 order by 1"
    assert user.rows(chosen.format("value_bets")) == [("Eastwick",), ("Southam",)]
    # By November, Westmere has had no result for ten weeks.
    assert [bet for bet in book(user, "away_team", "odds", name="backtest") if bet[1] == 9] == [
        ("Southam", 9)
    ]
