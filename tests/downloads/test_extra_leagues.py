"""The extra leagues' files, from a server on loopback."""

import pytest

from pipeline.ingest.downloads import football_data
from pipeline.ingest.downloads.session import Session
from pipeline.settings import Settings
from pipeline.storage.archive import Archive
from tests.extra.files import fixture, fixtures, result, results, rounds

HISTORY = [*rounds("USA", "2023", "2023-08-13", 3), *rounds("USA", "2024", "2024-08-18", 3)]


def download(user):
    with Session.open(user.home, Settings.load(user.home), "results") as session:
        football_data.fetch_results(session, ["2024-25"])
    return session


@pytest.mark.builds("ledger")
def test_a_run_fetches_only_their_two_files(user, site, set_clock):
    set_clock("2024-09-13 18:00")
    user.set("xgbet.toml", site.settings('competitions = ["MLS"]\ncommentary = ["espn"]'))
    site.files["/new/USA.csv"] = "\ufeff" + results(*HISTORY).replace("\n", "\r\n")
    site.files["/new_league_fixtures.csv"] = fixtures(fixture("USA", "2024-09-15", "Sul", "Norte"))
    user.types("run")
    assert set(site.requests) == {"/robots.txt", "/new/USA.csv", "/new_league_fixtures.csv"}
    seasons = "select season, count(*) from matches group by 1 order by 1"
    assert user.rows(seasons) == [("2023", 6), ("2024", 7)]
    assert user.rows("select distinct book, home_team from ledger") == [("paper", "Sul")]


def test_only_a_changed_season_is_archived_again_and_a_wrong_file_never(user, site, set_clock):
    set_clock("2024-09-17 18:00")
    user.set("xgbet.toml", site.settings('competitions = ["USA"]'))
    later = result("USA", "2024", "2024-09-15", "Sul", "Norte")
    for rows in (HISTORY, HISTORY, [*HISTORY, later]):
        site.files["/new/USA.csv"] = results(*rows)
        assert download(user).errors == []
    for reply, cause in (
        (results(*HISTORY).replace("USA", "Japan"), "has rows of JPN instead"),
        (results(), "has no results"),
        (results(*HISTORY)[:-30], "cut off"),
    ):
        site.files["/new/USA.csv"] = reply
        session = download(user)
        assert cause in session.errors[0]
        assert session.unfetched == {"2024-25"}
    entries = Archive(user.home.raw).entries()
    assert [entry.season for entry in entries] == ["2023", "2024", "2024"]
    assert entries[-1].open().content.decode() == results(*HISTORY[6:], later)
