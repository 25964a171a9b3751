import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.ingest.commentary import grammar, summary
from pipeline.ingest.readers.records import line_frame
from tests.support import User, commentary_csv, goal, miss


def parse(*lines):
    timed = [line if isinstance(line, tuple) else ("10'", line) for line in lines]
    return grammar.attempts(grammar.in_play(line_frame(timed))).to_dicts()


def only(attempt, expected):
    return {name: attempt[name] for name in expected}


SHAPES = {
    "Attempt missed. Al Reed (Northby) header from the centre of the box misses to the left. Assisted by Jo Kay with a cross following a corner.": {
        "outcome": "missed", "body_part": "head", "attempt_type": "header_centre_box", "assister": "Jo Kay",
        "assist_kind": "cross", "situation": "corner", "placement": "misses to the left",
    },
    "Goal! Northby 1, Southam 0. Al Reed (Northby) left footed shot from very close range to the bottom left corner.": {
        "is_goal": True, "body_part": "left_foot", "attempt_type": "shot_very_close_range", "assist_kind": None, "placement": "bottom left corner",
    },
    "Goal!  Goal!  Northby 1, Southam 0. Al Reed (Northby)  right footed shot from outside the box to the top right corner. Assisted by Jo Kay  following a fast break.": {
        "is_goal": True, "attempt_type": "shot_outside_box", "assister": "Jo Kay", "assist_kind": "pass", "situation": "fast_break",
    },
    "Goal! Northby 1, Southam 0. Al Reed (Northby) header from very close range to the centre of the goal. Assisted by J. P. Kay Jr..Goal awarded following VAR Review.": {
        "assister": "J. P. Kay Jr.", "situation": None,
    },
    "Al Reed (Northby) hits the bar with a header from the centre of the box.": {"outcome": "woodwork", "attempt_type": "header_centre_box", "is_goal": False},
    "Goal! Northby 1, Southam 0. Al Reed (Northby) converts the penalty with a right footed shot to the top left corner.": {"is_goal": True, "is_penalty": True, "attempt_type": "penalty"},
    "Penalty saved. Al Reed (Northby) right footed shot saved in the bottom left corner.": {"outcome": "saved", "attempt_type": "penalty"},
    "Penalty missed. Al Reed (Northby) right footed shot is too high.": {"outcome": "missed", "attempt_type": "penalty"},
    "Penalty missed! Still  Northby 0, Southam 0. Al Reed (Northby) hits the left post with a left footed shot.": {"outcome": "woodwork", "attempt_type": "penalty"},
    "Penalty saved! Al Reed (Northby) fails to capitalise on this great opportunity,  left footed shot saved  in the centre of the goal.": {"outcome": "saved", "attempt_type": "penalty"},
    "Goal! Northby 1, Southam 0. Al Reed (Northby) from a free kick with a right footed shot to the top left corner.": {"location": None, "situation": "free_kick", "attempt_type": "shot_outside_box"},
    "Attempt saved. Al Reed (Northby) with an attempt from the left side of the six yard box is saved in the top centre of the goal by Sam Dale (Southam). Assisted by Jo Kay with a through ball.": {
        "body_part": "other", "attempt_type": "shot_side_six_yard_box", "assist_kind": "through_ball",
    },
    "Attempt blocked. Al Reed (Northby) right footed shot from the right side of the box is blocked. Assisted by Jo Kay with a headed pass.": {
        "outcome": "blocked", "body_part": "right_foot", "attempt_type": "shot_side_box", "assist_kind": "headed_pass",
    },
    "Attempt saved. Al Reed (Northby) is saved.": {"attempt_type": None},
}  # fmt: skip


@pytest.mark.parametrize(("text", "expected"), SHAPES.items(), ids=range(len(SHAPES)))
def test_each_shape_of_line(text, expected):
    [attempt] = parse(text)
    expected = {"player": "Al Reed", "club": "Northby", **expected}
    assert only(attempt, expected) == expected


@pytest.mark.parametrize(
    ("words", "location"),
    [
        ("a difficult angle on the left", "difficult_angle"),
        ("a difficult angle and long range on the right", "long_range"),
        ("long range on the left", "long_range"),
        ("more than 35 yards", "long_range"),
        ("more than 40 yards on the right wing", "long_range"),
    ],
)
def test_far_locations(words, location):
    assert parse(miss("Northby", shot=f"left footed shot from {words}"))[0]["location"] == location


def test_other_lines_are_not_attempts():
    assert not parse(
        "Own Goal by Sam Dale, Southam. Northby 1, Southam 0.",
        "GOAL OVERTURNED BY VAR: Al Reed (Northby) scores but the goal is ruled out after a VAR review.",
        "VAR Decision: No Goal Northby 0-0 Southam.",
        "Penalty conceded by Sam Dale (Southam) after a foul in the penalty area.",
        "Penalty Northby. Al Reed draws a foul in the penalty area.",
    )


NAMES = [
    "1. FC Nordheim 1846",
    "N.O.R.",
    "Norte (Santa Ana del Sur)",
    "Nordau 04",
    "Sankt Örn",
    "Still Town",
]


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.permutations(NAMES), st.integers(0, 11), st.integers(1, 11))
def test_any_club_names_and_score(names, home_goals, away_goals):
    home, away = names[:2]
    score = f"{home} {home_goals}, {away} {away_goals}"
    lines = [
        goal(away, score),
        miss(home, "Jo Kay"),
        f"Own Goal by Sam Dale, {away}. {home} {home_goals + 1}, {away} {away_goals}.",
    ]
    scored, missed = parse(*lines)
    assert (scored["player"], scored["club"], missed["club"]) == ("Al Reed", away, home)
    assert missed["goal_lead"] == home_goals - away_goals
    in_play = grammar.in_play(line_frame([("1'", text) for text in lines]))
    assert summary.own_goals(in_play)["scoring_side"].to_list() == ["home"]
    described = summary.summaries(in_play).select(
        "home_name", "away_name", "home_goals", "away_goals"
    )
    assert described.row(0) == (home, away, home_goals + 1, away_goals)


def test_clocks():
    attempts = parse(*((clock, miss("Northby")) for clock in ("57'", "90'+7", "90'+7'", None)))
    assert [(one["minute"], one["added_minute"]) for one in attempts] == [
        (57, 0),
        (90, 7),
        (90, 7),
        (None, 0),
    ]


def test_extra_time_is_flagged_and_a_shoot_out_is_cut_even_when_newest_first(user: User):
    lines = [
        ("80'", miss("Northby")),
        ("90'+3'", "Second Half ends, Northby 0, Southam 0."),
        ("90'", "First Half Extra Time begins Northby 0, Southam 0."),
        ("99'", miss("Southam")),
        ("120'", "Penalty Shootout begins Northby 0, Southam 0."),
        (
            "120'",
            "Penalty saved. Al Reed (Northby) right footed shot saved in the bottom left corner.",
        ),
    ]
    for order in (lines, lines[::-1]):
        attempts = user.sees("parse", user.write("tie.csv", commentary_csv(order)))
        assert [(one["team"], one["is_extra_time"]) for one in attempts] == [
            ("Northby", False),
            ("Southam", True),
        ]


def test_identical_shots_both_count_but_a_goal_listed_twice_counts_once():
    scored = goal("Northby", "Northby 1, Southam 0")
    attempts = parse(miss("Northby"), miss("Northby"), ("30'", scored), ("32'", scored))
    assert [one["outcome"] for one in attempts] == ["missed", "missed", "goal"]


def test_what_came_before():
    saved = "Attempt saved. Al Reed (Northby) header from very close range is saved in the centre of the goal."
    attempts = parse(
        ("5'", "Corner, Northby. Conceded by Sam Dale."),
        ("5'", saved),
        ("5'", miss("Northby")),
        ("20'", "Foul by Sam Dale (Southam)."),
        ("20'", "Sam Dale (Southam) is shown the yellow card for a bad foul."),
        ("21'", miss("Northby")),
        ("40'", "Corner, Northby. Conceded by Sam Dale."),
        ("40'", miss("Southam")),
    )
    assert [one["preceded_by"] for one in attempts] == ["corner", "save", "free_kick", None]


def test_parse_keeps_a_files_matches_apart(user: User):
    lines = [(9, goal("Northby", "Northby 1, Southam 0"))]
    content = commentary_csv(lines) + commentary_csv(lines, day="2025-01-18")
    attempts = user.sees("parse", user.write("two.csv", content))
    assert [one["match"] for one in attempts] == [
        "2024-08-17 Northby Southam",
        "2025-01-18 Northby Southam",
    ]


def test_parse_reads_pasted_text(user: User):
    pasted = f"Live text\n23'\n{miss('Northby')}\n45'+2 {goal('Southam', 'Northby 0, Southam 1')}\n"
    attempts = user.sees("parse", user.write("pasted.txt", pasted))
    assert [(one["minute"], one["team"]) for one in attempts] == [(23, "Northby"), (45, "Southam")]
    assert [one["xg"] for one in attempts] == pytest.approx(
        [(1948 + 395) / (54510 + 2712), 5149 / 29592]
    )


@pytest.mark.parametrize(
    "file",
    [
        "bbc/premier-league-2014-15-shots.csv",
        "espn-archive/commentary_data/commentary_2025_USA.1.csv",
    ],
)
def test_real_attempts_get_a_type(user: User, real_data, file):
    attempts = user.sees("parse", real_data / file)
    text = (real_data / file).read_text()
    assert sum(one["outcome"] == "blocked" for one in attempts) == text.count("Attempt blocked.")
    assert sum(bool(one["attempt_type"] and one["team"]) for one in attempts) >= 0.999 * len(
        attempts
    )
