"""Whether a bet stands on its match's score, or is void."""

import polars as pl

from pipeline.markets.selections import Selection

DECIDED = "decided before the match was abandoned"
SCORE_WHEN_ABANDONED = ("abandoned_home_goals", "abandoned_away_goals")


def with_verdicts(bets: pl.DataFrame, outcomes: pl.DataFrame) -> pl.DataFrame:
    """Add `verdict`, `note` and the goals to settle on. With no evidence yet, they are null.

    `bets` has `match_id`, a selection, the `match_date` that was bet on and `void_if_moved_days`.
    `outcomes` has the rows of `outcomes.sql`.
    """
    day, played_on = pl.col("match_date"), pl.col("played_on")
    joined = bets.join(outcomes, on="match_id", how="left", maintain_order="left")
    was_abandoned = day.is_between("abandoned_from", "abandoned_to")
    stands = (was_abandoned & _were_decided(joined)).fill_null(False)
    why_void = (
        pl.when(was_abandoned)
        .then(pl.lit("the match was abandoned"))
        .when("was_awarded")
        .then(pl.lit("the match was awarded"))
        .when((played_on - day).dt.total_days().abs() > pl.col("void_if_moved_days"))
        .then(pl.format("the match moved to {}", played_on))
    )
    is_void = why_void.is_not_null() & ~stands
    goals = {
        name: pl.when(stands).then(f"abandoned_{name}").when(~is_void).then(name)
        for name in ("home_goals", "away_goals")
    }
    return joined.with_columns(
        **goals,
        note=pl.when(stands).then(pl.lit(DECIDED)).otherwise(why_void),
        verdict=pl.when(is_void)
        .then(pl.lit("void"))
        .when(goals["home_goals"].is_not_null())
        .then(pl.lit("score")),
    ).drop("played_on", "was_awarded", "^abandoned_.*$")


def _were_decided(bets: pl.DataFrame) -> pl.Series:
    rows = bets.select(*Selection._fields, *SCORE_WHEN_ABANDONED).iter_rows()
    return pl.Series(
        [
            None not in (home, away) and Selection(*selection).is_decided_at(home, away)
            for *selection, home, away in rows
        ],
        dtype=pl.Boolean,
    )
