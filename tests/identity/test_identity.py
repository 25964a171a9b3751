import json

import pytest

from tests import replies
from tests.replies import Event
from tests.support import commentary_csv, fixture, fixtures, match_lines, result, results, season

pytestmark = pytest.mark.builds("match_xg", "problems")
WITH_COMMENTARY = "select match_id from match_xg where xg_source = 'commentary' order by 1"


@pytest.mark.builds("matches")
def test_names_are_learnt_from_days_and_scores_and_never_from_likeness(user):
    # Each long name looks most like another club's short one.
    long_names = {
        "Northby": "Southam Wanderers",
        "Southam": "Eastwick City",
        "Eastwick": "Westmere Albion",
        "Westmere": "Northby United",
    }
    rows = [row.split(",") for row in season(days_apart=3)]
    events = [
        Event(
            str(n),
            "-".join(day.split("/")[::-1]) + "T14:00Z",
            long_names[home],
            long_names[away],
            (int(scored), int(conceded)),
        )
        for n, (_, day, _, home, away, scored, conceded, *_) in enumerate(rows)
    ]
    user.imports(results(*season(days_apart=3)), replies.espn_scoreboard(events))
    assert dict(user.rows("select club, name from club_names where name like '% %'")) == long_names
    assert user.rows("select count(*) from matches") == [(12,)]


def test_an_unknown_name_is_listed_with_the_line_that_mends_it(user):
    lines = match_lines("The Millers", "The Saints")
    user.imports(
        results(*season()[1:], result("2024-08-17", "Northby", "Southam")),
        commentary_csv(lines, home="The Millers", away="The Saints"),
    )
    assert user.rows(WITH_COMMENTARY) == []
    [reason] = user.problems("match left out")
    assert reason.endswith("Add to aliases.csv: England,The Millers,<football-data's name>")
    user.set("aliases.csv", "Country;Alias;Club\nengland;the millers;Northby\n")
    user.runs()
    assert user.rows(WITH_COMMENTARY) == [("E0_2024-25_northby_v_southam",)]
    assert user.rows("select team, count(*) from attempts group by 1 order by 1") == [
        ("Northby", 12),
        ("Southam", 9),
    ]


def test_three_sources_for_one_match_count_once(user):
    event = Event()
    user.imports(
        results(result("2024-08-17", "Northby", "Southam")),
        replies.espn_summary(event),
        replies.bbc_listing([event]),
        json.dumps(replies.bbc_pages(event)),
        commentary_csv(event.lines),
    )
    assert user.rows("select count(*), count(distinct match_id) from attempts") == [(21, 1)]
    assert user.rows("select count(*) from matches") == [(1,)]
    assert user.sees("status") == []


@pytest.mark.builds("league_tables", "problems")
def test_an_abandoned_match_and_a_play_off_do_not_join_the_league_match_of_the_same_score(user):
    abandoned = [
        *match_lines()[:-1],
        ("60'", "Match abandoned due to weather problems, Northby Town 1, Southam Rovers 0."),
    ]
    user.imports(
        results(
            result("2024-08-17", "Southam", "Northby"), result("2025-02-15", "Northby", "Southam")
        ),
        commentary_csv(abandoned, day="2024-12-07"),
        commentary_csv(match_lines(), day="2025-05-17"),
        replies.espn_summary(
            Event(
                kickoff="2025-05-17T14:00Z",
                home="Northby",
                away="Southam",
                stage="Promotion Semifinals",
            )
        ),
    )
    assert user.rows(WITH_COMMENTARY) == [("E0_2024-25_northby_v_southam_play-off",)]
    assert user.problems("commentary set aside") == ["csv: the match was abandoned"]
    assert user.rows("select match_date::varchar from problems where kind = 'abandoned'") == [
        ("2024-12-07",)
    ]
    assert [row["played"] for row in user.sees("table")] == [2, 2]


@pytest.mark.builds("league_tables", "problems")
def test_a_postponed_match_listed_under_both_dates_is_one_and_a_cancelled_one_does_no_harm(user):
    unplayed = {"score": ("", ""), "shots": ("",) * 4}
    user.imports(
        results(
            result("2024-08-17", "Northby", "Southam", **unplayed),
            result("2024-08-24", "Southam", "Northby", ("P", "P"), ("",) * 4),
            result("2024-09-14", "Northby", "Southam", (2, 0)),
            result("2024-09-21", "Eastwick", "Northby", (0, 1)),
            result("2024-09-28", "Eastwick", "Northby", (0, 1)),
        )
    )
    assert user.rows("select match_date::varchar, status from matches order by 1") == [
        ("2024-08-24", "postponed"),
        ("2024-09-14", "played"),
        ("2024-09-28", "played"),
    ]
    assert {row["team"]: row["points"] for row in user.sees("table")}["Northby"] == 6
    assert len(user.problems("listed twice")) == 1


@pytest.mark.builds("match_xg")
def test_clubs_that_meet_twice_at_one_ground(user):
    meetings = [
        result(day, "Northby", "Southam", (goals, 0), division="SC0")
        for day, goals in (("2024-08-17", 1), ("2024-12-14", 1))
    ]
    user.archives(results(*meetings))
    user.archives(results(meetings[1]))
    user.imports(
        fixtures(fixture("2025-04-19", "Northby", "Southam", division="SC0")),
        commentary_csv(match_lines(), "2024-12-14", competition="SC0"),
    )
    stem = "SC0_2024-25_northby_v_southam"
    assert user.rows("select match_id from matches order by match_date") == [
        (stem,),
        (f"{stem}_2",),
        (f"{stem}_3",),
    ]
    assert user.rows(WITH_COMMENTARY) == [(f"{stem}_2",)]


@pytest.mark.builds("matches")
def test_the_pandemic_season_runs_into_august(user):
    user.imports(
        results(
            result("2020-08-02", "A", "B", division="I1"),
            result("2020-08-01", "C", "D", division="SC0"),
            result("2021-07-24", "E", "F", division="B1"),
        )
    )
    assert user.rows("select competition, season from matches order by 1") == [
        ("B1", "2021-22"),
        ("I1", "2019-20"),
        ("SC0", "2020-21"),
    ]


@pytest.mark.parametrize(
    ("aliases", "message"),
    [
        (
            "country,alias,club\nEngland,The Millers,<football-data's name>\n",
            "line 2: club '<football-data's name>' still needs",
        ),
        (
            "country,alias,club\nEngland,Town,Northby\nEngland,town,Southam\n",
            "line 2: alias 'Town' is given to two clubs",
        ),
        ("country,alias,club\nNarnia,Town,Northby\n", "line 2: country 'Narnia' is not one of"),
    ],
)
def test_a_mistake_in_the_aliases_is_named(user, aliases, message):
    user.set("aliases.csv", aliases)
    assert message in user.is_refused("import", user.write("E0.csv", results(*season())))
    assert not user.home.raw.exists()


@pytest.mark.builds("attempts")
def test_the_bulk_archive_with_a_match_collected_twice_and_missing_from_its_fixtures(user):
    header = "seasonType,eventId,commentaryOrder,clockDisplayValue,commentaryText,updateDateTime\n"
    lines = "".join(
        f'7,55,{n},{clock},"{text}",2024-09-30 05:00:00\n'
        for n, (clock, text) in enumerate(match_lines("Northby", "Southam"))
    )
    user.write(
        "archive/base_data/leagues.csv",
        "seasonType,seasonSlug,midsizeName\n7,regular-season,ENG.1\n",
    )
    user.archives(results(result("2024-08-17", "Northby", "Southam")))
    file = user.write("archive/commentary_data/any.csv", header + lines * 2)
    assert [one["is_goal"] for one in user.sees("parse", file)] == [False] * 20 + [True]
    user.types("import", file)
    assert user.rows("select match_id, count(*) from attempts group by 1") == [
        ("E0_2024-25_northby_v_southam", 21)
    ]
