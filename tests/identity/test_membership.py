"""A league keeps its own clubs and matches, whatever a file misspells, misfiles or misdates."""

from datetime import date, timedelta

import pytest

from tests import replies
from tests.identity.test_league_shapes import round_robin
from tests.replies import Event
from tests.support import fixture, fixtures, result, results

pytestmark = pytest.mark.builds("problems")
SECOND = ("Alder", "Birch", "Cedar", "Damson", "Elm", "Fir")
TOP = ("Oak", "Pine", "Rowan", "Spruce", "Teak", "Yew")
COMING = "select competition, home_team, away_team from matches where status = 'scheduled'"
SIZES = """
    select season, count(*), count(distinct home_team), count(distinct away_team)
    from matches group by 1 order by 1"""
ODDS = "competition,date,home_team,away_team,market,selection,odds\n"
# The second round of 2024-25, which has Alder v Elm.
DAY = "2024-08-17"


def league(year, clubs=SECOND, division="E1", times=2):
    """Three matches each Saturday from mid-August. Six clubs that meet twice play thirty."""
    first = {2023: date(2023, 8, 12), 2024: date(2024, 8, 10)}[year]
    return [
        result(first + timedelta(weeks=week), *pair, (week % 3, n), division=division)
        for week, pairs in enumerate(round_robin(clubs, times))
        for n, pair in enumerate(pairs)
    ]


def clubs(user):
    return {club for (club,) in user.rows("select club from club_names")}


def left_out(user):
    reasons = user.rows("select reason from problems where kind = 'match left out' order by 1")
    return [reason for (reason,) in reasons]


def new_clubs(user):
    return sorted(user.rows("select subject from problems where kind = 'new club'"))


def test_a_club_is_kept_out_of_a_division_that_the_results_contradict(user):
    user.imports(
        results(*league(2024, TOP, "E0")[:18]),
        results(*league(2024)[:18], result("2024-09-17", "Oak", "Pine", division="E1")),
        fixtures(
            fixture("2024-10-01", "Rowan", "Teak", division="E1"),
            fixture("2024-10-02", "Alder", "Nowhere", division="E1"),
        ),
        f"{ODDS}E2,2024-10-03,Yew,Oak,match_odds,home,9\n",
    )
    assert user.rows("select count(*) from matches") == [(36,)]
    assert clubs(user) == {*TOP, *SECOND}
    assert [reason.split(".")[0] for reason in left_out(user)] == [
        "fixtures: 'Nowhere' is not a club of football-data's E1 in 2024-25",
        "fixtures: 'Rowan' plays in E0 in 2024-25",
        "football-data: 'Oak' plays in E0 in 2024-25",
        "odds: 'Yew' plays in E0 in 2024-25",
    ]


def test_clubs_that_changed_division_keep_their_first_fixtures(user):
    user.imports(
        results(*league(2023, TOP, "E0"), *league(2023)),
        results(result("2024-08-10", "Birch", "Cedar", division="E1")),
        fixtures(fixture(DAY, "Alder", "Oak"), fixture(DAY, "Yew", "Birch", division="E1")),
    )
    assert sorted(user.rows(COMING)) == [("E0", "Alder", "Oak"), ("E1", "Yew", "Birch")]
    assert left_out(user) == new_clubs(user) == []


def test_a_season_imported_again_with_two_clubs_respelt_keeps_their_names(user):
    season = results(*league(2024))
    user.archives(results(*league(2023)), season)
    user.imports(season.replace("Alder", "The Reds").replace("Birch", "The Blues"))
    assert user.rows(SIZES) == [("2023-24", 30, 6, 6), ("2024-25", 30, 6, 6)]
    assert clubs(user) == set(SECOND)
    assert left_out(user) == []


@pytest.mark.builds("matches")
def test_both_clubs_of_an_opening_match_respelt(user):
    opening = results(*league(2024)[:3])
    user.archives(results(*league(2023)), opening)
    user.imports(opening.replace("Alder", "The Reds").replace("Fir", "The Blues"))
    assert user.rows(SIZES)[1] == ("2024-25", 3, 3, 3)
    assert clubs(user) == set(SECOND)


@pytest.mark.builds("matches")
def test_a_corrected_opponent_does_not_make_two_clubs_one(user):
    rows = league(2024)
    user.archives(results(rows[0].replace("Fir", "Elm"), *rows[1:]))
    user.imports(results(*rows))
    assert user.rows(SIZES) == [("2024-25", 30, 6, 6)]
    assert clubs(user) == set(SECOND)


def test_a_stray_name_joins_the_club_with_that_gap_and_two_in_a_row_are_set_aside(user):
    scottish, english = league(2024, TOP, "SC1", times=4), league(2024)
    # The stray name looks most like a club that it is not.
    scottish[0] = scottish[0].replace("Yew", "Pines")
    english[0] = english[0].replace("Alder", "Aldr").replace("Fir", "Fur")
    user.imports(results(*scottish), results(*english))
    assert user.rows("select club from club_names where name = 'Pines'") == [("Yew",)]
    assert user.rows("select competition, count(*) from matches group by 1 order by 1") == [
        ("E1", 29),
        ("SC1", 60),
    ]
    assert clubs(user) == {*TOP, *SECOND}
    [reason] = left_out(user)
    assert "aliases.csv: England,Aldr," in reason


@pytest.mark.parametrize("year", ["2023", "2014"])
def test_a_slip_in_a_year_is_set_aside_until_a_corrected_file_comes(user, year):
    rows = league(2024)
    slipped = [*rows[:-1], rows[-1].replace("2024", year)]
    user.archives(results(*league(2023)), results(*rows[:-1]))
    user.imports(results(*slipped))
    assert user.rows(SIZES) == [("2023-24", 30, 6, 6), ("2024-25", 29, 6, 6)]
    [reason] = left_out(user)
    assert "the rest of its file is of 2024-25" in reason
    user.imports(results(*rows))
    assert user.rows(SIZES) == [("2023-24", 30, 6, 6), ("2024-25", 30, 6, 6)]
    assert left_out(user) == []


@pytest.mark.builds("matches")
def test_a_file_of_one_old_result_counts(user):
    user.archives(results(*league(2024)[:9]))
    user.archives(results(result("2014-08-16", "Alder", "Fir", division="E1")))
    user.imports(results(*league(2024)))
    assert user.rows(SIZES) == [("2014-15", 1, 1, 1), ("2024-25", 30, 6, 6)]


def test_a_corrected_fixture_is_one_match(user):
    first = [
        fixture(DAY, "Alderx", "Elm", division="E1"),
        fixture("2024-08-23", "Birchx", "Fir", division="E1"),
        fixture("2024-08-30", "Alder", "Cedar", division="E1"),
        # These two met at this ground in the first round, so it is neither a match nor a play-off.
        fixture("2024-08-27", "Cedar", "Damson", division="E1"),
        fixture("2024-09-07", "Elm", "Birch", division="E2"),
        fixture("2024-09-14", "Fir", "Cedar", division="E1"),
    ]
    right = [("Alder", "Elm"), ("Birch", "Fir"), ("Cedar", "Alder"), ("Elm", "Birch")]
    second = [
        fixture(str(date(2024, 8, 17) + timedelta(weeks=week)), *pair, division="E1")
        for week, pair in enumerate([*right, ("Firx", "Cedar")])
    ]
    user.archives(results(*league(2023)), results(*league(2024)[:3]))
    user.archives(fixtures(*first), as_of="2024-08-13")
    user.imports(fixtures(*second), options=["--as-of", "2024-08-14"])
    assert sorted(user.rows(COMING)) == [("E1", *pair) for pair in [*right, ("Fir", "Cedar")]]
    assert clubs(user) == set(SECOND)
    assert new_clubs(user) == []


def test_every_match_of_a_new_club_is_pointed_out_until_something_confirms_it(user):
    names = ("Aliased", "Listed", "Scored", "Unheard")
    user.imports(
        results(*league(2023)),
        fixtures(
            *(fixture(DAY, *pair, division="E1") for pair in zip(names, SECOND, strict=False)),
            fixture("2024-08-24", "Fir", "Unheard", division="E1"),
            fixture("2024-08-24", "Elm", "Scored", division="E1"),
            fixture("2024-08-31", "Firr", "Elm", division="E1"),
        ),
    )
    assert len(new_clubs(user)) == 7
    user.set("aliases.csv", "country,alias,club\nEngland,Aliased FC,Aliased\n")
    listed = [
        Event("1", f"{DAY}T14:00Z", "Listed Town", "Birch", state="scheduled"),
        Event("2", "2024-08-31T14:00Z", "Fir", "Elm", state="scheduled"),
    ]
    user.imports(
        results(result(DAY, "Scored", "Cedar", division="E1")),
        replies.espn_scoreboard(listed, "eng.2"),
    )
    assert new_clubs(user) == [("Fir v Unheard",), ("Unheard v Damson",)]
    assert clubs(user) == {*SECOND, *names}
