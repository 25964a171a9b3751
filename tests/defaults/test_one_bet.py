"""A fixture that is listed wrongly and then put right is bet on once at most."""

import pytest

from tests.support import fixture, fixtures, result, results, season

pytestmark = pytest.mark.builds("selections")
LAST_SEASON = results(*season("2023-08-19"))
OPENING_DAY = "2024-08-17"


def bets(user):
    return [(bet["home_team"], bet["status"]) for bet in user.sees("ledger", "--book", "paper")]


def test_a_club_that_no_result_confirms_is_never_bet_on(user, at):
    at("2024-08-16 12:00")
    user.archives(LAST_SEASON, fixtures(fixture(OPENING_DAY, "Wesmere", "Southam")))
    assert "no result confirms the club Wesmere" in user.runs().stderr
    at("2024-08-16 13:00")
    user.archives(fixtures(fixture(OPENING_DAY, "Westmere", "Southam")))
    user.runs()
    assert bets(user) == [("Westmere", "open")]


def test_a_bet_on_reversed_sides_is_void_and_not_made_again(user, at):
    at("2024-08-16 12:00")
    user.archives(LAST_SEASON, fixtures(fixture(OPENING_DAY, "Southam", "Westmere")))
    user.runs()
    at("2024-08-16 13:00")
    user.archives(fixtures(fixture(OPENING_DAY, "Westmere", "Southam")))
    assert "paper-1 is on it, with the sides reversed" in user.runs().stderr
    at("2024-08-18 12:00")
    user.imports(results(result(OPENING_DAY, "Westmere", "Southam")))
    assert bets(user) == [("Southam", "void")]
