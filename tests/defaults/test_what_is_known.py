"""Which copy of a fact stands, and since when it has been known."""

import zipfile
from datetime import datetime

import pytest

from pipeline.storage.archive import Archive, Document
from tests.support import commentary_csv, fixture, fixtures, match_lines, result, results, season

pytestmark = pytest.mark.builds("selections")
FRIDAY, SATURDAY, MATCH = "2024-09-20 18:00", "2024-09-21", ("Westmere", "Southam")
HISTORY = results(*season(days_apart=3)[:10])
OWN = "competition,date,home_team,away_team,market,selection,odds\n"


def own(odds):
    return f"{OWN}E0,{SATURDAY},Westmere,Southam,match_odds,home,{odds}\n"


@pytest.fixture(autouse=True)
def friday(at):
    at(FRIDAY)


@pytest.mark.parametrize("as_of", [None, "2024-09-20 09:00"])
@pytest.mark.builds("odds")
def test_the_last_import_stands(user, as_of):
    typo = HISTORY.replace("Northby,Southam,0,0", "Northby,Southam,0,1")
    for files in ((HISTORY, own(3.3)), (typo, own(3.8)), (HISTORY, own(3.3))):
        user.archives(*files, as_of=as_of)
    assert "had 2 already" in user.archives(HISTORY, own(3.3), as_of=as_of).stderr
    user.runs(as_of)
    assert user.rows("select odds from odds where is_own and is_latest") == [(3.3,)]
    assert user.rows("select away_goals from matches where match_date = '2024-08-17'") == [(0,)]


def test_a_later_file_about_other_matches_leaves_an_import_as_it_is(user):
    user.archives(HISTORY)
    user.archives(results(result("2024-08-17", "Alby", "Bexby", division="E1")))
    assert "0 new files, and had 1 already" in user.archives(HISTORY).stderr


def test_a_typed_price_is_as_old_as_the_first_file_that_gave_it(user):
    user.archives(HISTORY, own(4), as_of="2024-09-07")
    user.archives(own(4) + f"E0,{SATURDAY},Northby,Eastwick,match_odds,home,1.2\n")
    assert "the price is from 07 Sep" in user.runs().stderr
    assert user.sees("ledger", "--book", "paper") == []


def test_a_file_cannot_be_known_from_the_future(user):
    path = user.write("odds.csv", own(4))
    assert "is in the future" in user.is_refused("import", path, "--as-of", "2024-09-20 18:01")
    assert not user.home.raw.exists()


@pytest.mark.builds("odds")
def test_an_archived_file_with_a_future_stamp_does_not_outrank_later_ones(user, at):
    def listed(odds):
        return fixtures(fixture(SATURDAY, *MATCH, odds=odds))

    old = Document("football-data", "old.csv", {"old.csv": listed((6, 4, 1.5)).encode()})
    path = Archive(user.home.raw).add(old, "2024-25", "import-old", datetime(2030, 1, 1))
    # Format 1 may leave out when a file came, and then the zip's own time says.
    with zipfile.ZipFile(path, "w") as packed:
        packed.comment = b'{"format": 1, "origin": "old.csv"}'
        packed.writestr(zipfile.ZipInfo("old.csv", (2024, 9, 18, 12, 0, 0)), old.content)
    user.imports(HISTORY, listed((2, 3.5, 3.6)))
    home_price = "select odds from odds where is_latest and selection = 'home' and match_id like '%westmere_v_so%'"
    assert user.rows(home_price) == [(2,)]


@pytest.mark.parametrize("day", [SATURDAY, "2042-09-21"])
@pytest.mark.builds("ledger", "problems")
def test_a_score_from_before_kick_off_never_settles_a_bet(once, at, day):
    def bet_on_it(user):
        user.archives(HISTORY, fixtures(fixture(SATURDAY, *MATCH)))
        user.runs()

    user = once(bet_on_it)
    at("2024-09-21 14:00")
    told = user.archives(HISTORY + result(day, *MATCH, (0, 0)) + "\n").stderr
    assert "a score of 0-0 before its kick-off" in told
    at("2024-09-22 12:00")
    user.runs()
    assert {bet["status"] for bet in user.sees("ledger", "--book", "paper")} == {"open"}
    assert user.rows("select distinct season from matches") == [("2024-25",)]
    assert "before its kick-off" in user.problems("left out of a file")[0]


def test_a_commentary_cannot_end_a_match_that_is_still_to_come(user):
    told = user.archives(commentary_csv(match_lines(), day="2024-09-28")).stderr
    assert "before its kick-off" in told and "0 new files" in told
