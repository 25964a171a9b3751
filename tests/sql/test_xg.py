from datetime import date, timedelta

import pytest
from pytest import approx

from tests.support import commentary_csv, goal, match_lines, miss, result, results

pytestmark = pytest.mark.builds("match_xg")
OUTSIDE, CENTRE = (1948 + 395) / (54510 + 2712), 5149 / 29592
MATCH = result("2024-08-17", "Northby", "Southam")


@pytest.mark.builds("league_tables", "player_xg", "player_ratings")
def test_match_xg_players_and_exact_points(user):
    penalty = "Penalty saved. Jo Kay (Southam) right footed shot saved in the bottom left corner."
    lines = [(5, miss("Northby")), (30, goal("Northby", "Northby 1, Southam 0")), (60, penalty)]
    user.imports(
        results(result("2024-08-17", "Northby", "Southam", shots=(2, 1, 1, 1))),
        commentary_csv(lines),
    )
    spot = 2158 / 2869
    assert user.rows("select home_xg, away_xg, xg_source from match_xg") == [
        (approx(OUTSIDE + CENTRE), approx(spot), "commentary")
    ]
    players = [
        (row["player"], row["attempts"], row["goals"], row["xg"]) for row in user.sees("players")
    ]
    assert players == [("Jo Kay", 1, 0, approx(spot)), ("Al Reed", 2, 1, approx(OUTSIDE + CENTRE))]
    none, both = (1 - OUTSIDE) * (1 - CENTRE), OUTSIDE * CENTRE
    one = 1 - none - both
    win, draw = both + one * (1 - spot), none * (1 - spot) + one * spot
    northby, southam = user.sees("table")
    assert (northby["exact_xpts"], southam["exact_xpts"]) == approx(
        (3 * win + draw, 3 * (1 - win - draw) + draw)
    )


@pytest.mark.builds("league_tables")
def test_expected_points_bands_are_open_below_and_closed_above(user):
    rows = [
        f"E0,{17 + n}/08/2024,H{n},A{n},0,0,{xg},1.1" for n, xg in enumerate((1.6, 1.4, 1.1, 5))
    ]
    user.imports("\n".join(["Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HxG,AxG", *rows, ""]))
    points = {row["team"]: row["xpts"] for row in user.sees("table")}
    assert points == {
        "H0": 1.77,
        "A0": 0.95,
        "H1": 1.43,
        "A1": 1.11,
        "H2": 1.27,
        "A2": 1.27,
        "H3": 2.78,
        "A3": 0.15,
    }
    assert user.rows("select distinct xg_source from match_xg") == [("provider",)]


def test_each_season_is_calibrated_on_the_ones_before(user):
    free_kick = "Goal! Northby Town 1, Southam Rovers 0. Al Reed (Northby Town) from a free kick with a right footed shot to the top left corner."
    later = [(clock, free_kick if "Goal!" in text else text) for clock, text in match_lines()]
    user.imports(
        results(MATCH, result("2025-08-16", "Northby", "Southam")),
        commentary_csv(match_lines()),
        commentary_csv(later, "2025-08-16"),
    )
    table = "select season, attempts, goals, xg from xg_calibration where attempt_type = 'shot_outside_box' order by 1"
    assert user.rows(table) == [
        ("2024-25", 57222, 2343, approx(OUTSIDE)),
        ("2025-26", 57242, 2343, approx(2343 / 57242)),
    ]
    free_kick_xg = "select attempt_type, xg from attempts where situation = 'free_kick'"
    assert user.rows(free_kick_xg) == [("shot_outside_box", approx(2343 / 57242))]
    user.set("xgbet.toml", "[xg]\ntable = 'as_printed'")
    user.runs()
    assert user.rows(free_kick_xg) == [("free_kick", 0.146)]
    assert [row[-1] for row in user.rows(table)] == [0.036, 0.036]


def test_shot_counts_are_fitted_on_recent_earlier_matches(user):
    def matches(year, goals):
        days = (date(year, 8, 1) + timedelta(n) for n in range(200))
        return [
            result(day, f"H{n % 20}", f"A{n // 20}", (goals, goals), (10 + n % 7, 10, 10, 10))
            for n, day in enumerate(days)
        ]

    user.set("xgbet.toml", "xg.min_xg_per_miss = 0")
    user.imports(
        results(
            *matches(2022, 1),
            *matches(2024, 5),
            result("2025-03-15", "A0", "H0", (2, 0), ("",) * 4),
        )
    )
    xg = dict(user.rows("select match_id, away_xg from match_xg where xg_source = 'shots'"))
    assert xg["E0_2022-23_h19_v_a9"] == approx(1, abs=0.02)
    assert xg["E0_2024-25_h0_v_a0"] == approx(3), (
        "with nothing recent, a shot on target is worth 0.3"
    )
    assert xg["E0_2024-25_h19_v_a9"] == approx(5, abs=0.03)
    assert user.rows("select home_xg, away_xg from match_xg where xg_source = 'goals'") == [(2, 0)]


def test_a_miss_is_worth_something_by_default(user):
    user.imports(results(result("2024-08-17", "Northby", "Southam", shots=(12, 9, 4, 0))))
    assert user.rows("select home_xg, away_xg from match_xg") == [
        approx((4 * 0.3 + 8 * 0.04, 9 * 0.04))
    ]


@pytest.mark.builds("match_xg", "problems")
def test_each_bad_commentary_is_set_aside_and_the_rest_carry_on(user):
    def lines(n, **options):
        return match_lines(f"H{n}", f"A{n}", **options)

    own_goal = ("50'", "Own Goal by Sam Dale, A5. H5 1, A5 0.")
    commentaries = [
        [line for line in lines(0) if "Goal!" not in line[1]],
        [line for line in lines(1) if "Attempt" not in line[1]],
        lines(2)[:8],
        lines(3, shots=(30, 25)),
        [*lines(4)[:-2], *lines(4)[-3:]],
        [own_goal if "Goal!" in line[1] else line for line in lines(5)],
    ]
    user.imports(
        results(*(result("2024-08-17", f"H{n}", f"A{n}") for n in range(6))),
        *(commentary_csv(some, home=f"H{n}", away=f"A{n}") for n, some in enumerate(commentaries)),
    )
    assert user.problems("commentary set aside") == [
        "csv: its goals make 0-0, but the score is 1-0",  # An own goal that it leaves out.
        "csv: it has only goals and cards",
        "csv: it stops before full time",
        "csv: it has 55 attempts, but the official total is 21",
    ]
    assert [
        source for (source,) in user.rows("select xg_source from match_xg order by match_id")
    ] == ["shots"] * 4 + ["commentary"] * 2
    assert user.rows(
        "select count(*), sum(is_goal::int) from attempts group by match_id order by match_id"
    ) == [(21, 1), (20, 0)]


@pytest.mark.builds("match_xg", "problems")
def test_a_user_corrects_an_awarded_score_with_the_line_given(user):
    user.imports(
        results(result("2024-08-17", "Northby", "Southam", (0, 2))),
        commentary_csv(match_lines(score=(1, 1))),
    )
    [advice] = user.problems("scores disagree")
    line = advice.split("corrections.csv: ")[1]
    user.set(
        "corrections.csv",
        f"competition,date,home_team,away_team,home_goals,away_goals\n{line}\nE0,2024-09-21,Northby,Southam,5,5\n",
    )
    user.runs()
    assert user.rows(
        "select home_goals, away_goals, xg_source from matches join match_xg using (match_id)"
    ) == [(1, 1, "commentary")]
    assert [problem["kind"] for problem in user.sees("status")] == ["correction unused"]


@pytest.mark.parametrize(
    "shot", ["header from the centre of the box", "right footed shot from more than 35 yards"]
)
@pytest.mark.builds("attempts")
def test_an_attempts_xg_does_not_follow_from_its_outcome(user, shot):
    is_free_kick = "yards" in shot
    before = (
        "Al Reed (Northby) wins a free kick in the attacking half."
        if is_free_kick
        else "Corner, Northby. Conceded by Sam Dale."
    )
    assist, origin = (
        ("", " from a direct free kick")
        if is_free_kick
        else (". Assisted by Jo Kay with a cross", " following a corner")
    )
    scoring = (
        "from a free kick with a right footed shot to the top left corner"
        if is_free_kick
        else f"{shot} to the top left corner{assist}{origin}"
    )
    outcomes = [
        f"Goal! Northby 1, Southam 0. Al Reed (Northby) {scoring}.",
        f"Attempt missed. Al Reed (Northby) {shot} is too high{assist}{origin}.",
        f"Attempt saved. Al Reed (Northby) {shot} is saved in the top left corner{assist}.",
        f"Attempt blocked. Al Reed (Northby) {shot} is blocked{assist}.",
        f"Al Reed (Northby) hits the bar with a {shot}{assist}{origin}.",
    ]
    days = [f"2026-0{n + 1}-13" for n in range(len(outcomes))]
    files = [
        commentary_csv(
            [
                (5, miss("Southam")),
                (20, before),
                (20, text),
                (90, f"Second Half ends, Northby {int(n == 0)}, Southam 0."),
            ],
            day,
            competition="FAC",
        )
        for n, (day, text) in enumerate(zip(days, outcomes, strict=True))
    ]
    user.imports(results(MATCH), commentary_csv(match_lines()), *files)
    rewritten = "from attempts where season = '2025-26' and team = 'Northby'"
    assert user.rows(
        f"select count(distinct outcome), count(distinct xg), count(distinct model_xg) {rewritten}"
    ) == [(5, 1, 1)]
