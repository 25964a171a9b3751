"""Saved replies of The Odds API, and the clubs that they are joined to."""

import csv
import json
from datetime import datetime

import pytest

from pipeline.core.errors import FileError
from pipeline.defs.build import Build
from pipeline.defs.graph import ASSETS, bring_up_to_date
from pipeline.ingest.readers import registry
from pipeline.settings import Settings
from pipeline.storage.archive import Document
from pipeline.storage.build import BuildDatabase
from tests.replies import odds_event, odds_reply
from tests.servers import KEY, files_with_secrets
from tests.support import fixture, fixtures, results, season

FRIDAY, SATURDAY = "2024-09-20 10:00", "2024-09-21 15:00"
USUAL = {"skybet": (2.1, 3.4, 3.6)}


def read(reply):
    content = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
    kind = registry.recognise(content, "reply.json")
    return registry.read(Document(kind, "reply.json", {"reply.json": content}), is_new=True)


def match(firms, kickoff=SATURDAY):
    return odds_event("Southam", "Northby", kickoff, firms)


def prices(records):
    return set(records.odds["bookmaker", "market", "selection", "line", "side", "odds"].rows())


def test_every_market_is_read_by_name_with_its_time():
    firms = {
        "betfair_ex_uk": {"h2h": (2.2, 3.5, 1.0), "h2h_lay": (2.24, 3.6, 3.9)},
        "betfair_sb_uk": {
            "totals": (2.5, 1.8, 2.0),
            "spreads": (-0.25, 1.85, 1.95),
            "at": "2024-09-20 09:41",
        },
    }
    records = read(odds_reply(FRIDAY, match(firms)))
    assert prices(records) == {
        ("Betfair Exchange", "match_odds", "home", None, "back", 2.2),
        ("Betfair Exchange", "match_odds", "draw", None, "back", 3.5),
        ("Betfair Exchange", "match_odds", "home", None, "lay", 2.24),
        ("Betfair Exchange", "match_odds", "draw", None, "lay", 3.6),
        ("Betfair Exchange", "match_odds", "away", None, "lay", 3.9),
        ("Betfair Sportsbook", "total", "over", 2.5, "back", 1.8),
        ("Betfair Sportsbook", "total", "under", 2.5, "back", 2.0),
        ("Betfair Sportsbook", "handicap", "home", -0.25, "back", 1.85),
        ("Betfair Sportsbook", "handicap", "away", 0.25, "back", 1.95),
    }
    assert set(records.odds["bookmaker", "quoted_at"].rows()) == {
        ("Betfair Exchange", datetime(2024, 9, 20, 10)),
        ("Betfair Sportsbook", datetime(2024, 9, 20, 9, 41)),
    }
    assert records.sightings["competition", "kickoff"].rows() == [("E0", datetime(2024, 9, 21, 15))]


def test_a_match_in_play_is_dropped_even_if_its_own_prices_are_from_before():
    started = match({"skybet": {"h2h": (2.1, 3.4, 3.6), "at": "2024-09-21 14:58"}})
    later = odds_event("Eastwick", "Westmere", "2024-09-21 17:30", USUAL)
    withdrawn = odds_event("Highton", "Lowdale", "2024-09-21 17:30", {})
    records = read(odds_reply("2024-09-21 15:10", started, later, withdrawn))
    assert records.sightings["home_name"].to_list() == ["Eastwick", "Highton"]
    assert records.odds["sighting_id"].to_list() == [0, 0, 0]


def test_american_odds_and_unix_times_give_the_same_prices():
    reply = json.loads(odds_reply(FRIDAY, match({"skybet": (-200, 300, 450)})))
    reply[0]["commence_time"] = 1726927200
    records = read({"timestamp": "2024-09-20T09:00:00Z", "data": reply})
    plain = read(odds_reply(FRIDAY, match({"skybet": (1.5, 4.0, 5.5)})))
    assert records.odds.equals(plain.odds)
    assert records.sightings.equals(plain.sightings)


def test_a_firm_has_one_book_and_an_unlisted_exchange_is_named_as_one():
    firms = {
        "unibet_eu": (2.3, 3.4, 3.6),
        "unibet_uk": (2.1, 3.4, 3.6),
        "swapbet": {"h2h_lay": (2.4, 3.6, 3.9)},
    }
    homes = {row[::5] for row in prices(read(odds_reply(FRIDAY, match(firms)))) if "home" in row}
    assert homes == {("Unibet", 2.1), ("Swapbet Exchange", 2.4)}


def test_a_market_that_may_be_another_bet_costs_only_itself():
    books = {"h2h": (2.1, 3.4, 3.6), "spreads": (-1, 3.9, 1.9), "totals": (2.5, 1.8, 2.0)}
    reply = json.loads(odds_reply(FRIDAY, match({"skybet": books})))
    result, handicap, _ = reply[0]["bookmakers"][0]["markets"]
    handicap["outcomes"].append(result["outcomes"].pop(0) | {"point": -1})
    records = read(reply)
    assert set(records.odds["market"]) == {"total"}
    assert "Sky Bet's h2h was left out: it has no draw" in records.notes[0]
    assert "Sky Bet's spreads was left out" in records.notes[1]


def test_a_broken_reply_names_its_fault():
    reply = odds_reply(FRIDAY, match(USUAL))
    with pytest.raises(FileError, match="cut off"):
        read(reply[:-30])
    with pytest.raises(FileError, match="it has no 'commence_time'"):
        read(reply.replace("commence_time", "start"))


def test_a_key_in_a_saved_replys_name_is_neither_shown_nor_kept(user):
    reply = user.write(f"odds?apiKey={KEY}&regions=uk", odds_reply(FRIDAY, match(USUAL)))
    user.write(f"empty?apiKey={KEY}", "[]")
    said = user.types("import", "--no-build", reply.parent).output
    assert ("it holds no matches" in said, KEY in said) == (True, False)
    [copy] = user.home.raw.rglob("*.zip")
    assert (KEY in copy.name, files_with_secrets(user.home.root)) == (False, [])


@pytest.mark.builds("problems")
def test_the_feed_joins_known_clubs_and_never_adds_or_alters_one(user, at):
    at(FRIDAY)
    clubs = ("Northby", "Southam", "AFC Eastwick", "Westmere")
    user.archives(
        results(*season("2003-08-16", ("Northby", "Eastwick"))),
        results(*season("2023-08-19", clubs)),
        fixtures(fixture("2024-09-21", "Northby", "Westmere", USUAL["skybet"])),
    )
    user.runs()
    names = user.rows("from club_names order by all")
    events = [
        ("Northby FC", "The Mere", "2024-09-21 15:00"),
        ("Eastwick", "1. FC Southam 05", "2024-09-22 15:00"),
        ("The Mere", "Southam", "2024-09-28 15:00"),
        ("Northby B", "Eastwick", "2024-09-29 15:00"),
    ]
    user.imports(odds_reply(FRIDAY, *(odds_event(*event, USUAL) for event in events)))
    assert user.rows(
        "select home_team, away_team from sightings where source = 'odds-api' order by match_date"
    ) == [
        ("Northby", "Westmere"),
        ("AFC Eastwick", "Southam"),
        ("Westmere", "Southam"),
        (None, None),
    ]
    assert user.rows("from club_names order by all") == names
    assert user.rows("select count(*) from odds where bookmaker = 'Sky Bet'") == [(9,)]
    [problem] = user.problems("match left out")
    assert "'Northby B' is not a known club. Add to aliases.csv: England,Northby B," in problem


def test_the_real_replies_join_every_match_to_the_right_clubs(real_data, user, at):
    """With only last season to go by, as when they were given, and the old Wimbledon about."""
    at("2024-08-01 18:00")
    seasons = [
        *real_data.glob("football-data/2324/E*.csv"),
        real_data / "football-data/0304/E1.csv",
    ]
    user.types("import", "--no-build", *seasons, real_data / "odds-api")
    with BuildDatabase.open(user.home) as db:
        bring_up_to_date(Build(db, user.home, Settings()), ASSETS["matches"])
        joined = db.query("from sightings where source = 'odds-api'")
    assert joined["match_id"].n_unique() == len(joined) == 37
    played = {
        (
            row["Div"],
            datetime.strptime(row["Date"], "%d/%m/%Y").date(),
            row["HomeTeam"],
            row["AwayTeam"],
        )
        for path in real_data.glob("football-data/2425/E*.csv")
        for row in csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    }
    rows = joined["competition", "match_date", "home_team", "away_team"].rows()
    assert {row[2:] for row in set(rows) - played} == {
        ("Everton", "Coventry"),
        ("Leeds", "Tottenham"),
        ("Arsenal", "Hull"),
    }
