import zipfile

import pytest

from tests.support import fixture, fixtures, result, results, season

pytestmark = pytest.mark.builds("odds")
SCORES = "select home_team, away_team, match_date::varchar, home_goals, away_goals from matches order by match_date"


def files_in(home):
    return {path: path.read_bytes() for path in home.raw.rglob("*.zip")}


@pytest.mark.builds("ledger")
def test_importing_twice_changes_nothing(user):
    content = results(*season(), result("2024-11-09", "Northby", "Southam", odds=(9, 4, 1.4)))
    user.imports(content)
    before = files_in(user.home), user.sees("ledger")
    assert "0 new files, and had 1 already" in user.imports(content).stderr
    assert (files_in(user.home), user.sees("ledger")) == before
    assert before[1]


def test_the_archive_keeps_the_very_bytes(user):
    content = results(result("2024-08-17", "Sankt Örn", "Southam")).encode("cp1252")
    user.archives(content)
    [path] = files_in(user.home)
    with zipfile.ZipFile(path) as packed:
        assert [packed.read(name) for name in packed.namelist()] == [content]


def test_a_later_copy_corrects_and_a_short_one_removes_nothing(user):
    first = [
        result("2024-08-17", "Northby", "Southam"),
        result("2024-08-24", "Eastwik", "Northby"),
        result("2024-08-31", "Southam", "Eastwick", (0, 10)),
    ]
    user.archives(results(*first))
    user.archives(
        results(
            result("2024-08-18", "Northby", "Southam", (2, 2), odds=(2.5, 3, 3)),
            result("2024-08-24", "Eastwick", "Northby"),
        )
    )
    cut_in_the_score = results(first[2]).split("0,10")[0] + "0,1"
    user.archives(
        results(), cut_in_the_score, fixtures(fixture("2024-08-31", "Southam", "Eastwick"))
    )
    user.runs()
    assert user.rows(SCORES) == [
        ("Northby", "Southam", "2024-08-18", 2, 2),
        ("Eastwick", "Northby", "2024-08-24", 1, 0),
        ("Southam", "Eastwick", "2024-08-31", 0, 10),
    ]
    assert user.rows(
        "select odds from odds where is_latest and selection = 'home' order by match_id"
    ) == [
        (2.1,),
        (2.5,),
        (2.1,),
    ]


@pytest.mark.builds("matches")
def test_a_damaged_file_is_named_and_a_deleted_one_is_forgotten(user):
    user.imports(results(*season()))
    kept = files_in(user.home)
    user.archives(results(result("2025-08-16", "Northby", "Southam")))
    [newest] = files_in(user.home).keys() - kept.keys()
    content = newest.read_bytes()
    newest.write_bytes(content[:50])
    assert user.is_refused("run", "--offline").startswith(f"{newest}: damaged")
    newest.write_bytes(content)
    user.runs()
    assert len(user.rows(SCORES)) == 13
    newest.unlink()
    user.runs()
    assert len(user.rows(SCORES)) == 12


def test_weekly_copies_do_not_pile_up_and_a_price_can_change_back(user):
    def copy(odds, week):
        return results(
            result("2024-08-17", "Northby", "Southam", odds=(odds, 3.4, 3.6)), *season()[1:week]
        )

    for week, odds in enumerate((2.1, 2.2, 2.1), 2):
        user.archives(copy(odds, week))
    user.runs()
    first_match = "select odds from odds where is_latest and selection = 'home' and match_id like '%northby_v_southam'"
    assert user.rows(first_match) == [(2.1,)]
    assert user.private_rows("select count(*) from source_odds") == [(3 * 5,)]
    max(user.home.raw.rglob("*.zip")).unlink()
    user.runs()
    assert user.rows(first_match) == [(2.2,)]


@pytest.mark.builds("matches")
def test_of_two_copies_in_one_import_the_one_named_later_stands(user):
    user.imports(
        *(results(result("2024-08-17", "Northby", "Southam", (goals, 0))) for goals in (1, 4, 2, 3))
    )
    assert user.rows("select home_goals from matches") == [(3,)]
