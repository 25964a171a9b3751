"""A slip in a name, venue, division or day is named, and never makes a second match."""

import pytest

from tests import replies
from tests.replies import Event
from tests.support import commentary_csv, fixture, fixtures, match_lines, result, results, season

pytestmark = pytest.mark.builds("problems")
ODDS = "competition,date,home_team,away_team,market,selection,odds\n"
# The season's last match, which is Westmere v Eastwick.
LAST_DAY = "2024-11-02"
UPCOMING = "select home_team, away_team from matches where status = 'scheduled'"


@pytest.mark.parametrize(
    ("match", "kind", "reason"),
    [
        ("E0,2024-09-14,Eastwick,Southam", "match left out", "has Southam v Eastwick that day"),
        ("E1,2024-09-14,Southam,Eastwick", "match left out", "has Southam v Eastwick in E0"),
        ("E0,2024-09-17,Southam,Eastwick", "odds unused", "your odds are for 2024-09-17"),
    ],
)
def test_odds_for_the_wrong_ground_division_or_day(user, match, kind, reason):
    user.imports(
        results(*season()[:3]),
        fixtures(fixture("2024-09-14", "Southam", "Eastwick")),
        f"{ODDS}{match},match_odds,home,9\n",
    )
    assert user.rows(UPCOMING) == [("Southam", "Eastwick")]
    assert user.rows("from odds where is_own") == []
    assert reason in user.problems(kind)[0]


def test_a_commentary_with_its_sides_swapped_makes_no_match_and_teaches_no_name(user):
    user.imports(
        results(result("2024-08-17", "Northby", "Southam")),
        commentary_csv(match_lines(), home="Southam", away="Northby"),
    )
    assert user.rows("select count(*) from matches") == [(1,)]
    assert user.rows("from club_names where name != club") == []
    assert user.problems("match left out") == [
        "csv: football-data has Northby v Southam that day instead"
    ]


def test_a_cup_tie_called_a_league_match_is_pointed_out(user):
    lines = match_lines("Westmere", "Eastwick")
    user.imports(
        results(*season()[:-1]), commentary_csv(lines, "2024-09-18", "Westmere", "Eastwick")
    )
    assert len(user.problems("result unconfirmed")) == 1


def test_a_misdated_cup_commentary_is_no_second_tie(user):
    user.imports(
        replies.bbc_listing([Event(home="Northby", away="Southam")], "fa-cup"),
        commentary_csv(match_lines(), "2024-08-20", competition="FAC"),
    )
    assert user.problems("match left out") == ["csv: this cup match is dated 2024-08-17 elsewhere"]


@pytest.mark.builds("matches")
def test_a_cup_tie_may_take_the_day_of_a_league_fixture(user):
    user.imports(
        fixtures(fixture("2024-08-17", "Northby", "Eastwick")),
        replies.bbc_listing([Event(home="Northby", away="Southam")], "fa-cup"),
    )
    assert user.rows("select count(*) from matches") == [(2,)]


def test_a_second_spelling_in_the_fixtures_is_pointed_out_until_its_result_mends_it(user):
    user.imports(results(*season()[:-1]), fixtures(fixture(LAST_DAY, "Westmere Utd", "Eastwick")))
    assert "aliases.csv: England,Westmere Utd," in user.problems("new club")[0]
    user.imports(results(*season()))
    assert user.rows("select club from club_names where name = 'Westmere Utd'") == [("Westmere",)]
    assert user.sees("status") == []


def test_a_club_with_no_history_is_pointed_out_before_its_first_result(user):
    user.imports(results(*season()), fixtures(fixture("2025-08-16", "Westmere Utd", "Eastwick")))
    assert user.rows(UPCOMING) == [("Westmere Utd", "Eastwick")]
    assert "'Westmere Utd' is kept as a club of its own" in user.problems("new club")[0]


@pytest.mark.builds("matches")
def test_a_later_fixtures_file_may_switch_the_ground(user):
    user.archives(fixtures(fixture(LAST_DAY, "Eastwick", "Westmere")), as_of="2024-10-29")
    user.imports(fixtures(fixture(LAST_DAY, "Westmere", "Eastwick")))
    assert user.rows(UPCOMING) == [("Westmere", "Eastwick")]


@pytest.mark.builds("league_tables")
def test_a_respelt_copy_between_two_downloads_counts_no_match_twice(user):
    user.archives(results(*season()[:6]))
    user.archives(results(*season()[:6]).replace("Northby", "Northby Utd"))
    user.imports(results(*season()))
    assert [row["played"] for row in user.sees("table")] == [6] * 4


def test_a_commentary_whose_lines_have_the_other_side_at_home_gives_no_result(user):
    user.imports(
        results(*season()[1:]), commentary_csv(match_lines("Southam", "Northby"), "2024-11-09")
    )
    assert user.rows("select count(*) from matches") == [(11,)]
    assert user.problems("match left out") == ["csv: its own lines have Southam at home"]


def test_a_result_that_came_while_the_clock_was_ahead_is_pointed_out(user, at):
    at("2085-01-01")
    user.archives(results(result("2084-08-17", "Northby", "Southam")))
    at("2025-01-01")
    user.runs()
    assert len(user.problems("result from the future")) == 1


@pytest.mark.builds("matches")
def test_a_clash_of_days_removes_no_result_that_was_not_replaced(user):
    both = [result("2024-08-17", "Northby", away) for away in ("Southam", "Eastwick")]
    user.archives(results(*both))
    user.imports(results(both[0]), results(result("2024-08-17", "Northby", "Farby", division="E1")))
    assert user.rows("select count(*) from matches") == [(3,)]
