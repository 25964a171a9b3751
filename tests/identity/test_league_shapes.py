"""Leagues whose clubs meet more than twice, and others outside England, as their files grow."""

from collections import Counter
from datetime import date, timedelta

import pytest

from tests import replies
from tests.replies import Event
from tests.support import commentary_csv, fixture, fixtures, match_lines, result, results, season

pytestmark = pytest.mark.builds("matches")
FIRST_DAY = date(2024, 7, 27)
DAYS = "select match_date::varchar, status from matches order by 1"


def round_robin(clubs, times):
    """Rounds of (home, away), with the grounds swapped each time round."""
    rounds = []
    for turn in range(times):
        ring = list(clubs)
        for _ in clubs[1:]:
            pairs = zip(ring[: len(ring) // 2], ring[::-1], strict=False)
            rounds.append([pair[::-1] if turn % 2 else pair for pair in pairs])
            ring.insert(1, ring.pop())
    return rounds


def league(name, size, times, after_the_split=0):
    clubs = [f"{name} {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"[:size]]
    halves = (round_robin(clubs[half::2], after_the_split) for half in (0, 1))
    return round_robin(clubs, times) + [top + bottom for top, bottom in zip(*halves, strict=True)]


LEAGUES = {
    "SC0": league("Glen", 12, 3, after_the_split=1),
    "SC1": league("Loch", 10, 4),
    "B1": league("Liège", 12, 2, after_the_split=2),
    "SP2": league("Peña", 6, 2),
    "T1": league("Gölcük", 6, 2),
}
# Division, day, home, away, home goals and away goals.
MATCHES = [
    (division, FIRST_DAY + timedelta(weeks=week), *pair, (week + n) % 3, n % 2)
    for division, rounds in LEAGUES.items()
    for week, pairs in enumerate(rounds)
    for n, pair in enumerate(pairs)
]


@pytest.mark.builds("league_tables", "problems")
def test_every_match_is_kept_once_under_one_id_as_the_files_grow(user):
    ids = {}
    for week in (12, 24, 25, 34, 38):
        day = FIRST_DAY + timedelta(weeks=week)
        played = [match for match in MATCHES if match[1] < day]
        coming = [match for match in MATCHES if match[1] == day]
        user.imports(
            results(
                *(result(on, h, a, score, division=code) for code, on, h, a, *score in played)
            ).encode("cp1252"),
            fixtures(*(fixture(str(on), h, a, division=code) for code, on, h, a, *_ in coming)),
            options=["--as-of", day - timedelta(1)],
        )
        rows = user.rows(
            """select match_id, competition, match_date, home_team, away_team, home_goals,
                away_goals, odds
            from matches left join odds using (match_id) where is_latest and selection = 'home'"""
        )
        assert Counter(row[1:] for row in rows) == Counter(
            [(*match, 2.1) for match in played] + [(*match[:4], None, None, 6) for match in coming]
        )
        assert all(ids.setdefault(row[0], row[1:5]) == row[1:5] for row in rows)
    points = Counter()
    for *_, home, away, scored, conceded in MATCHES:
        points[home] += 3 * (scored > conceded) + (scored == conceded)
        points[away] += 3 * (scored < conceded) + (scored == conceded)
    tables = [row for division in LEAGUES for row in user.sees("table", division)]
    assert {row["team"]: row["points"] for row in tables} == points
    assert user.sees("status") == []


def scottish(day, score=(1, 0), home="Northby", away="Southam"):
    return result(day, home, away, score, division="SC1")


def coming(*days):
    return fixtures(*(fixture(day, "Northby", "Southam", division="SC1") for day in days))


def test_meetings_with_no_result_stay_apart(user):
    played = Event(home="Northby", away="Southam")
    user.imports(coming("2024-10-19", "2025-01-25"), replies.espn_scoreboard([played], "sco.2"))
    assert user.rows(DAYS) == [
        ("2024-08-17", "played"),
        ("2024-10-19", "scheduled"),
        ("2025-01-25", "scheduled"),
    ]


def test_a_meeting_that_the_results_pass_over_was_postponed(user):
    user.archives(coming("2024-10-19"), as_of="2024-10-18")
    others = results(scottish("2024-08-17"), scottish("2024-10-26", away="Eastwick"))
    user.imports(others, coming("2024-11-19"), options=["--as-of", "2024-11-18"])
    assert user.rows(DAYS) == [
        ("2024-08-17", "played"),
        ("2024-10-26", "played"),
        ("2024-11-19", "scheduled"),
    ]


@pytest.mark.parametrize(
    ("later_copy", "days"),
    [
        ([scottish("2025-03-29")], ["03-16", "03-29"]),
        ([scottish("2025-03-18")], ["03-18"]),
        ([scottish("2025-02-15", away="Eastwick"), scottish("2025-04-16")], ["02-15", "04-16"]),
    ],
    ids=["one week's results", "a day corrected", "a month corrected"],
)
def test_a_later_file_adds_a_meeting_or_corrects_its_date(user, later_copy, days):
    user.archives(results(scottish("2025-03-16")))
    user.imports(results(*later_copy))
    assert user.rows(DAYS) == [(f"2025-{day}", "played") for day in days]


@pytest.mark.parametrize("day", ["2024-08-20", "2024-09-17"])
@pytest.mark.builds("league_tables", "problems")
def test_a_misdated_commentary_is_no_further_meeting(user, day):
    user.imports(
        results(*season(division="SC1")),
        commentary_csv(match_lines(score=(0, 0)), day, competition="SC1"),
    )
    assert [row["played"] for row in user.sees("table")] == [6] * 4
    assert user.problems("match left out") == [
        "csv: this league match is dated 2024-08-17 elsewhere"
    ]


@pytest.mark.builds("attempts")
def test_a_commentary_that_was_saved_late_joins_the_meeting_before_it(user):
    header = "seasonType,eventId,commentaryOrder,clockDisplayValue,commentaryText,updateDateTime\n"
    lines = "".join(
        f'7,55,{n},{clock},"{text}",2024-11-02 05:00:00\n'
        for n, (clock, text) in enumerate(match_lines("Northby", "Southam"))
    )
    user.write("leagues.csv", "seasonType,seasonSlug,midsizeName\n7,regular-season,SCO.2\n")
    user.imports(
        results(*map(scottish, ("2024-08-17", "2024-10-19", "2025-01-25"))), header + lines
    )
    assert len(user.rows(DAYS)) == 3
    assert user.rows("select distinct match_id from attempts") == [
        ("SC1_2024-25_northby_v_southam_2",)
    ]


@pytest.mark.builds("league_tables")
def test_a_promoted_club_keeps_its_name_and_changes_its_table(user):
    top, second = ("Nordheim", "Südau", "Ostfeld"), ("Westtal", "Preußen Au", "Altdorf")
    user.imports(
        results(*season("2023-08-19", top, "D1"), *season("2023-08-19", second, "D2")).encode(
            "cp1252"
        ),
        results(*season(clubs=(*top[:2], "Preußen Au"), division="D1")),
    )
    assert user.rows(
        """select season, competition, played from league_tables
        where team like 'Preu%' and venue = 'overall' order by 1"""
    ) == [("2023-24", "D2", 4), ("2024-25", "D1", 4)]
