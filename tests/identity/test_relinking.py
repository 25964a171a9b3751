"""Files that come one at a time give the tables that they give all together."""

import shutil
from datetime import date, datetime

from pipeline.defs.build import Build
from pipeline.defs.graph import ASSETS, bring_up_to_date
from pipeline.identity.linking import Linker
from pipeline.identity.names import Clubs
from pipeline.identity.register import Sighting
from pipeline.settings import Settings
from pipeline.storage.build import BuildDatabase
from tests.replies import Event, espn_scoreboard
from tests.sheets import both_sheets, lineups, sheet, squad
from tests.support import fixture, fixtures, result, results, season

TABLES = ("matches", "sightings", "club_names", "unmatched", "lineups", "player_names")


def built(user, as_of=None):
    with BuildDatabase.open(user.home) as db:
        build = Build(db, user.home, Settings(), as_of)
        for name in ("matches", "lineups"):
            bring_up_to_date(build, ASSETS[name])
        return {table: db.rows(f"from {table} order by all") for table in TABLES}


def test_each_step_gives_the_tables_of_a_build_from_nothing(dagster_user, at):
    user = dagster_user
    at("2024-09-20 18:00")
    ties = [
        Event(str(year), f"{year}-09-11T14:00Z", "Northby", "Lowfield Town")
        for year in (2021, 2024)
    ]
    user.archives(
        results(*season("2021-08-14"), *season(days_apart=3)[:4]),
        espn_scoreboard(ties, "eng.fa"),
        lineups(
            *both_sheets("2021-08-14", "Northby", "Southam"),
            *sheet("2021-10-09", "The Wicks", "The Mere", "The Wicks"),
        ),
    )
    before = built(user)
    # A second man of one name gives the first a number, in the old season too.
    namesake = [squad("Northby")[0], *squad("Southam")[1:]]
    steps = (
        results(result("2024-09-14", "Southam", "Eastwick")),
        lineups(
            *sheet("2024-08-17", "Northby", "Southam", "Northby"),
            *sheet("2024-08-17", "Northby", "Southam", "Southam", namesake),
        ),
        # This shows who The Wicks are, and so which match their old sheet is of.
        lineups(*sheet("2024-08-20", "Northby", "The Wicks", "The Wicks")),
        # The club that only ESPN had named takes football-data's spelling in every season.
        fixtures(fixture("2024-09-28", "LOWFIELD TOWN", "Southam", division="FAC")),
    )
    for step in steps:
        user.archives(step)
        stepwise = built(user)
        assert stepwise != before
        shutil.rmtree(user.home.derived)
        assert stepwise == (before := built(user))
    assert {"abe-abenorth_1", "abe-abenorth_2"} <= {row["player_id"] for row in before["lineups"]}
    assert [row["away_team"] for row in before["matches"]].count("LOWFIELD TOWN") == 2
    an_hour_ago = built(user, datetime(2024, 9, 20, 17))
    assert [row["away_team"] for row in an_hour_ago["matches"]].count("Lowfield Town") == 2


def test_a_club_known_only_from_a_listing_does_not_capture_a_providers_spelling():
    def sighting(source, competition, year, home):
        day = date(year, 8, 17)
        match = source, "1", competition, f"{year}-{year - 1999}", "league", "played", day, 0
        away = "Southam" if competition == "E0" else "Lowfield"
        return Sighting(*match, home, away, None, None, 1, 0, 1, 1)

    played = sighting("football-data", "E0", 2021, "Northby")
    xg = sighting("xg", "E0", 2021, "AC Northby")
    linker = Linker(Clubs([], []))
    linker.link([played, xg, sighting("espn", "E1", 2024, "AC Northby")])
    matches = dict(linker.register.identified())
    assert matches["E0_2021-22_northby_v_southam"].sightings == [played, xg]
