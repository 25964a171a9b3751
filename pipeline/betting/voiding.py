"""Whether a bet stands on its match's score, or is void."""

import polars as pl


def with_verdicts(bets: pl.DataFrame, outcomes: pl.DataFrame) -> pl.DataFrame:
    """Add `verdict`, `note` and the goals to settle on. With no evidence yet, they are null.

    `bets` has `match_id`, the `match_date` that was bet on and `void_if_moved_days`. `outcomes`
    has the rows of `outcomes.sql`.
    """
    day, played_on = pl.col("match_date"), pl.col("played_on")
    why_void = (
        pl.when(day.is_between("abandoned_from", "abandoned_to"))
        .then(pl.lit("the match was abandoned"))
        .when((played_on - day).dt.total_days().abs() > pl.col("void_if_moved_days"))
        .then(pl.format("the match moved to {}", played_on))
    )
    is_void, goals = why_void.is_not_null(), pl.col("home_goals", "away_goals")
    return (
        bets.join(outcomes, on="match_id", how="left", maintain_order="left")
        .with_columns(
            pl.when(~is_void).then(goals).name.keep(),
            note=why_void,
            verdict=pl.when(is_void)
            .then(pl.lit("void"))
            .when(pl.col("home_goals").is_not_null())
            .then(pl.lit("score")),
        )
        .drop("played_on", "^abandoned_.*$")
    )
