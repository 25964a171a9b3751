"""What a commentary says of its own match: the clubs, the score, and how it ended."""

import polars as pl

from pipeline.ingest.commentary.grammar import MATCH, SCORELINE, TEXT, without_repeated_goals

BEFORE_SCORE = (
    r"^(?:(?:First|Second) Half (?:ends,|begins)|Match ends,|Match abandoned[^,]*,|(?:Goal! ?)+"
    r"|Own Goal by .+?, ) ?"
)


def summaries(lines: pl.DataFrame) -> pl.DataFrame:
    """One row a commentary, from lines that have been through `in_play`."""
    status = (
        pl.when(TEXT.str.starts_with("Match abandoned").any())
        .then(pl.lit("abandoned"))
        .when((TEXT.str.starts_with("Second Half ends") | TEXT.str.starts_with("Match ends")).any())
        .then(pl.lit("played"))
        .when(TEXT.str.starts_with("This match has been postponed").any())
        .then(pl.lit("postponed"))
        .when(TEXT.str.starts_with("First Half").any())
        .then(pl.lit("in_play"))
    )
    endings = lines.group_by(MATCH).agg(status=status, lines=pl.len().cast(pl.Int32))
    return endings.join(_scores(lines), on=MATCH, how="left")


def with_what_the_lines_say(sightings: pl.DataFrame, lines: pl.DataFrame) -> pl.DataFrame:
    """A commentary that reaches the end of its match overrules the status that it came with."""
    status, told = pl.col("status"), pl.col("status_right")
    overrules = told.is_in(["played", "abandoned"]) & status.ne_missing("abandoned")
    # The score that came with an abandoned match may be an awarded one, and the text's never is.
    goals = {
        name: pl.coalesce(pl.when(told == "abandoned").then(f"{name}_right"), name, f"{name}_right")
        for name in ("home_goals", "away_goals")
    }
    return (
        sightings.join(summaries(lines), on=MATCH, how="left", maintain_order="left")
        .with_columns(
            status=pl.when(overrules).then(told).otherwise(status.fill_null(told)),
            **goals,
            home_text_name="home_name_right",
            away_text_name="away_name_right",
            has_commentary=pl.col("lines").is_not_null(),
        )
        .drop("^.*_right$", "lines")
    )


def own_goals(lines: pl.DataFrame) -> pl.DataFrame:
    """One row an own goal, with the side that it counts for."""
    scored = without_repeated_goals(lines).filter(TEXT.str.starts_with("Own Goal by"))
    # The line reads "Own Goal by Player, Club. Home 1, Away 0.", and Club is Home or Away.
    rest = TEXT.str.replace(r"^Own Goal by .+?, ", "")
    away = rest.str.extract(r" \d\d?, (.+) \d\d?\.").str.strip_chars_end(".")
    side = pl.when(rest.str.starts_with(away + ".")).then(pl.lit("home")).otherwise(pl.lit("away"))
    return scored.select(MATCH, "sequence", "minute", "is_extra_time", scoring_side=side)


def _scores(lines: pl.DataFrame) -> pl.DataFrame:
    """The clubs as the text spells them, and the last score given in normal time."""
    names_are_clear = ~TEXT.str.starts_with("Own Goal")
    scorelines = (
        lines.filter(~pl.col("is_extra_time"), TEXT.str.contains(BEFORE_SCORE))
        .with_columns(score=TEXT.str.replace(BEFORE_SCORE, "").str.extract_groups(f"^{SCORELINE}"))
        .unnest("score")
        .drop_nulls("home")
    )
    return scorelines.group_by(MATCH).agg(
        home_name=pl.col("home").filter(names_are_clear).last(),
        away_name=pl.col("away").last(),
        home_goals=pl.col("home_goals").last().cast(pl.Int32, strict=False),
        away_goals=pl.col("away_goals").last().cast(pl.Int32, strict=False),
    )
