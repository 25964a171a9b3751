"""Attempts from the machine-written lines that Sporting Life, the BBC and ESPN share.

Lines have `sighting_id` (their match), `sequence` (oldest first), `clock` and `text`.
"""

import polars as pl

MATCH = "sighting_id"
TEXT = pl.col("text")
# Names hold digits, dots and brackets; a shoot-out adds its kicks in brackets.
SCORELINE = (
    r"(?P<home>.+?) (?P<home_goals>\d\d?)(?:\(\d+\))?, "
    r"(?P<away>.+?) (?P<away_goals>\d\d?)(?:\(\d+\))?\."
)
IS_GOAL = TEXT.str.starts_with("Goal!") | TEXT.str.starts_with("Own Goal by")
NEW_SCORE = r" (?P<home_goals>[0-9]{1,2}), (?P<away>.+?) (?P<away_goals>[0-9]{1,2})\."
STOPPAGE = r"^(?:Delay|Substitution|Fourth official|VAR|Second yellow)|is shown the"
ATTEMPT = (
    r"^(?:Attempt (?:missed|saved|blocked)\.|Goal!|Penalty (?:saved|missed)[.!])"
    r"|\) hits the (?:bar|left post|right post)"
)
OPENING = (
    r"^(?:Attempt \w+\.|(?:(?:Goal! ?)+|Penalty missed! Still).+? \d\d?, .+? \d\d?\."
    r"|Penalty \w+[.!]) ?"
)
# The shooter's club is the first in brackets: a save goes on to name the keeper's.
SHOOTER = r"^(?P<player>[^(]*)\((?P<club>(?:[^()]|\([^()]*\))+)\)(?P<action>.*)$"

# In each of these, the first phrase that a line holds decides.
OUTCOMES = {
    "^Goal!": "goal",
    "^Attempt blocked": "blocked",
    "^(?:Attempt|Penalty) saved": "saved",
    r"\) hits the (?:bar|left post|right post)": "woodwork",
    "^(?:Attempt|Penalty) missed": "missed",
}
BODY_PARTS = {
    "right footed": "right_foot",
    "left footed": "left_foot",
    "header": "head",
    "with an attempt": "other",
}
LOCATIONS = {
    "from the centre of the box": "centre_box",
    "from outside the box": "outside_box",
    "side of the box": "side_box",
    "from very close range": "very_close_range",
    "side of the six yard box": "side_six_yard_box",
    r"long range|more than \d+ yards": "long_range",
    "from a difficult angle": "difficult_angle",
}
ASSISTS = {
    " with a cross": "cross",
    " with a through ball": "through_ball",
    " with a headed pass": "headed_pass",
    ".": "pass",
}
SITUATIONS = {
    "from a (?:direct )?free kick": "free_kick",
    "following a corner": "corner",
    "following a set piece": "set_piece",
    "following a fast break": "fast_break",
}
PLACEMENT = (
    r"(?:top|bottom) (?:left|right) corner|(?:(?:top|high) )?centre of the goal|too high"
    r"|high and wide to the (?:left|right)|misses to the (?:left|right)|the bar|(?:left|right) post"
)
ASSISTER_END = r"(?: with a | following | from a | after |\.Goal |\. Goal |\.$).*"


def in_play(lines: pl.DataFrame) -> pl.DataFrame:
    """Tidy lines in order, up to any shoot-out, with `minute`, `added_minute`, `is_extra_time`."""

    def has_begun(period: str) -> pl.Expr:
        return TEXT.str.starts_with(f"{period} begins").cum_max().over(MATCH)

    clock, minute = pl.col("clock"), pl.col("minute")
    # A list of shots alone has no line to mark extra time, so the clock must tell.
    unmarked = ~TEXT.str.starts_with("Second Half ends").any().over(MATCH)
    is_late = (minute > 90).fill_null(False).cum_max().over(MATCH)
    by_clock = unmarked & (minute.max().over(MATCH) > 105) & is_late
    return (
        lines.lazy()
        # A match that was collected twice has each line twice, and the later stands.
        .unique([MATCH, "sequence"], keep="last")
        .sort(MATCH, "sequence")
        .with_columns(
            TEXT.str.strip_chars().str.replace_all(r"\s\s+|[^\S ]", " "),
            minute=clock.str.extract(r"[0-9]{1,3}", 0).cast(pl.Int32),
            added_minute=clock.str.extract(r"\+\s*([0-9]{1,2})").cast(pl.Int32).fill_null(0),
        )
        .filter(~has_begun("Penalty Shootout"))
        .with_columns(is_extra_time=has_begun("First Half Extra Time") | by_clock.fill_null(False))
        .collect()
    )


def attempts(lines: pl.DataFrame) -> pl.DataFrame:
    """One row an attempt, from lines that have been through `in_play`."""
    action = pl.col("action")
    shot = action.str.split(" Assisted by ").list.first()
    assist = action.str.split(" Assisted by ").list.get(1, null_on_oob=True)
    is_penalty = TEXT.str.starts_with("Penalty") | action.str.starts_with(" converts the penalty")
    return (
        _with_what_came_before(without_repeated_goals(lines))
        .filter(TEXT.str.contains(ATTEMPT))
        .with_columns(shooter=TEXT.str.replace(OPENING, "").str.extract_groups(SHOOTER))
        .unnest("shooter")
        .with_columns(shot=shot, assist=assist)
        .select(
            MATCH,
            "sequence",
            "minute",
            "added_minute",
            "is_extra_time",
            "club",
            player=pl.col("player").str.strip_chars().replace("", None),
            outcome=_first_phrase(TEXT, OUTCOMES),
            body_part=_first_phrase(pl.col("shot"), BODY_PARTS),
            location=_first_phrase(pl.col("shot"), LOCATIONS),
            placement=pl.col("shot").str.extract(PLACEMENT, 0),
            situation=_first_phrase(action, SITUATIONS),
            assister=pl.col("assist").str.replace(ASSISTER_END, ""),
            assist_kind=_first_phrase(pl.col("assist"), ASSISTS),
            is_penalty=is_penalty.fill_null(False),
            preceded_by=_preceded_by(),
            goal_lead=_goal_lead(),
        )
        .with_columns(is_goal=pl.col("outcome") == "goal", attempt_type=_attempt_type())
        .collect()
    )


def without_repeated_goals(lines: pl.DataFrame) -> pl.DataFrame:
    """Two goals cannot give one score, so the earlier line is a repeat or was withdrawn.

    Other identical lines stay: they are often two real shots.
    """
    goals = lines.filter(IS_GOAL).with_columns(TEXT.str.extract_groups(NEW_SCORE)).unnest("text")
    score = pl.struct(MATCH, "home_goals", "away_goals")
    repeats = goals.drop_nulls("home_goals").filter(~score.is_last_distinct())
    return lines.join(repeats, on=[MATCH, "sequence"], how="anti", maintain_order="left")


def _first_phrase(text: pl.Expr, meanings: dict[str, str]) -> pl.Expr:
    return pl.coalesce(
        pl.when(text.str.contains(phrase)).then(pl.lit(name)) for phrase, name in meanings.items()
    )


def _attempt_type() -> pl.Expr:
    """The row of the calibration table. Left and right are merged already."""
    is_header = pl.col("body_part").eq_missing("head")
    # A free kick is called one only if it scores or misses, and a goal then names no location.
    # So that its type cannot follow from its outcome, every free kick is from outside the box.
    is_free_kick = (pl.col("situation") == "free_kick") | (
        (pl.col("preceded_by") == "free_kick")
        & pl.col("assister").is_null()
        & (pl.col("location") == "long_range")
    )
    location = pl.when(is_free_kick).then(pl.lit("outside_box")).otherwise("location")
    return (
        pl.when("is_penalty")
        .then(pl.lit("penalty"))
        .when(is_header)
        .then("header_" + location.replace("long_range", "outside_box"))
        .otherwise("shot_" + location)
    )


def _with_what_came_before(lines: pl.DataFrame) -> pl.LazyFrame:
    """Each line with the last one about play, and the last one about a goal."""
    match = pl.col(MATCH)
    same_match_as_goal = match == pl.when(IS_GOAL).then(match).shift().forward_fill()
    return (
        lines.lazy()
        .filter(~TEXT.str.contains(STOPPAGE))
        .with_columns(score=pl.when(IS_GOAL).then(TEXT).str.extract_groups(NEW_SCORE))
        .unnest("score")
        .with_columns(
            pl.when(same_match_as_goal)
            .then(pl.col("home_goals", "away", "away_goals").shift().forward_fill())
            .name.keep(),
            text_before=pl.when(match == match.shift()).then(TEXT.shift()),
            minutes_since=(pl.col("minute") + pl.col("added_minute")).diff(),
        )
    )


def _goal_lead() -> pl.Expr:
    home_lead = pl.col("home_goals").cast(pl.Int32) - pl.col("away_goals").cast(pl.Int32)
    is_away = pl.col("club") == pl.col("away")
    return pl.when(is_away).then(-home_lead).otherwise(home_lead).fill_null(0)


def _preceded_by() -> pl.Expr:
    """What the same club did just before. Unlike `situation`, it cannot give the outcome away."""
    before, minutes, club = pl.col("text_before"), pl.col("minutes_since"), pl.col("club")
    first_named = before.str.extract(r"\(((?:[^()]|\([^()]*\))+)\)")
    kept_out = before.str.contains(r"^(?:Attempt|Penalty) saved|\) hits the ")
    just_now = minutes.is_between(0, 1)
    return (
        pl.when((minutes == 0) & (first_named == club) & kept_out)
        .then(pl.lit("save"))
        .when((minutes == 0) & (first_named == club) & before.str.starts_with("Attempt blocked"))
        .then(pl.lit("block"))
        .when(just_now & before.str.starts_with("Corner, " + club + "."))
        .then(pl.lit("corner"))
        .when(just_now & (first_named == club) & before.str.contains("wins a free kick"))
        .then(pl.lit("free_kick"))
        .when(just_now & (first_named != club) & before.str.contains("^(?:Foul|Hand ball) by"))
        .then(pl.lit("free_kick"))
    )
