"""A February weekend in the extra leagues, from the files to settled paper bets."""

import json
from datetime import date

import pytest

from pipeline.storage.warehouse import Warehouse
from pipeline.views.prices import rates_for
from tests.extra.files import fixture, fixtures, result, results, rounds

pytestmark = pytest.mark.builds("selections", "league_tables", "ledger_splits")
DAY = "2025-02-23"


def test_leagues_that_come_back_from_a_rest_are_bet_on_and_settled(user, at):
    at("2025-02-21 18:00")
    event = {
        "id": "1",
        "sport_key": "soccer_usa_mls",
        "commence_time": f"{DAY}T00:30:00Z",
        "home_team": "Norte FC",
        "away_team": "Sul",
        "bookmakers": [],
    }
    countries = ("Denmark", "USA", "Poland", "Japan")
    user.archives(
        # A winter break, a close season, results that stop in mid-season, and a returning club.
        results(*rounds("Denmark", "2024/2025", "2024-09-15", 12)),
        results(*rounds("USA", "2024", "2024-08-04", 12)),
        results(*rounds("Poland", "2024/2025", "2024-07-21", 12)),
        results(
            result("Japan", "2022", "2022-10-16", "Velho", "Sul"),
            *rounds("Japan", "2024", "2024-09-15", 12),
        ),
        fixtures(
            *(fixture(country, DAY, "Norte", "Sul") for country in countries),
            fixture("Japan", DAY, "Velho", "Leste"),
        ),
        json.dumps([event]),
    )
    user.runs()
    held = "select competition, season, home_team, obstacle from selections where strategy = 'published'"
    assert sorted(user.rows(held)) == [
        ("DNK", "2024-25", "Norte", None),
        ("JPN", "2025", "Norte", None),
        ("JPN", "2025", "Velho", "Velho has no league result this season or last"),
        ("POL", "2024-25", "Norte", "POL has no result since 2024-10-06"),
        ("USA", "2025", "Norte", None),
    ]
    assert user.rows("select match_id from sightings where source = 'odds-api'") == [
        ("USA_2025_norte_v_sul",)
    ]
    assert {row["played"] for row in user.sees("table", "MLS", "--season", "2024")} == {12}
    # Asked for as of that Friday, the price knows that a new season has begun.
    host, visitor = ({"country": "USA", "club": club} for club in ("Norte", "Sul"))
    db = Warehouse.open(user.home)
    as_of_friday = rates_for(db, host, visitor, "informed", date(2025, 2, 21))
    assert as_of_friday == pytest.approx(rates_for(db, host, visitor, "informed"))

    at("2025-02-25 18:00")
    user.archives(
        results(result("Denmark", "2024/2025", DAY, "Norte", "Sul", score=(0, 0))),
        results(result("USA", "2025", DAY, "Norte", "Sul", score=(2, 1))),
        # The publisher gives this season another name than the league's calendar does.
        results(result("Japan", "2024", DAY, "Norte", "Sul", score=(2, 1))),
    )
    user.runs()
    bets = (
        "select book, competition, status, clv is not null from ledger where strategy = 'published'"
    )
    assert sorted(user.rows(bets)) == [
        ("paper", "DNK", "lost", True),
        ("paper", "JPN", "won", True),
        ("paper", "USA", "won", True),
    ]
    # Their early odds are kept, so the paper book knows how many games it could have bet on.
    games = "select games, bets from ledger_splits where strategy = 'published' and split = 'all'"
    assert user.rows(games) == [(3, 3)]
    waiting = "select competition from matches where home_team = 'Norte' and status != 'played'"
    assert user.rows(waiting) == [("POL",)]
