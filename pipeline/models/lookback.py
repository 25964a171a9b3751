"""What was known of a club or a division before a day, for every fixture at once."""

from collections.abc import Sequence

import polars as pl

IS_LEAGUE = pl.col("stage") == "league"
OPPOSITE = {"home": "away", "away": "home"}


def club_matches(matches: pl.DataFrame, measures: Sequence[str] = ()) -> pl.DataFrame:
    """One row a club a match, in date order, with `<measure>_for` and `<measure>_against`."""
    sides = [
        matches.select(
            "match_date",
            "competition",
            "season",
            *(pl.col(f"{side}_{name}").alias(f"{name}_for") for name in measures),
            *(pl.col(f"{other}_{name}").alias(f"{name}_against") for name in measures),
            team=f"{side}_team",
            venue=pl.lit(side),
        )
        for side, other in OPPOSITE.items()
    ]
    return pl.concat(sides).sort("match_date", maintain_order=True)


def latest_before(rows: pl.DataFrame, asked: pl.DataFrame, day: str = "cutoff") -> pl.DataFrame:
    """For each row of `asked`, the last of `rows` before its day, or nulls.

    `rows` is in date order, and is matched on every column that the two frames share.
    """
    keys = [name for name in asked.columns if name in rows.columns]
    found = (
        asked.with_row_index()
        .sort(day)
        .join_asof(
            rows,
            left_on=day,
            right_on="match_date",
            by=keys,
            allow_exact_matches=False,
            check_sortedness=False,
        )
    )
    return found.sort("index").drop("index", "match_date", *asked.columns)


def period_totals(rows: pl.DataFrame, asked: pl.DataFrame, values: Sequence[str]) -> pl.DataFrame:
    """For each row of `asked`, `matches` and the sums from its `since` to before its `cutoff`."""
    keys = asked.drop("since", "cutoff").columns
    running = rows.with_columns(matches=1).select(
        "match_date", *keys, pl.col("matches", *values).cast(pl.Float64).cum_sum().over(keys)
    )
    end, start = (latest_before(running, asked, day).fill_null(0) for day in ("cutoff", "since"))
    return end - start


def since_season(league: pl.DataFrame, fixtures: pl.DataFrame, seasons: int) -> pl.Series:
    """The first day of each fixture's last so many seasons, its own included."""
    year = pl.col("season").str.head(4).cast(pl.Int32)
    openings = league.group_by(year=year).agg(pl.col("match_date").min()).sort("year")
    first = fixtures.select("cutoff", year=year - seasons + 1).with_row_index().sort("year")
    opened = first.join_asof(openings, on="year", strategy="forward").sort("index")
    return opened.select(since=pl.min_horizontal("match_date", "cutoff")).to_series()


def within_one_division(league: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
    """The fixtures less cup ties and those with a club that is in another division that season."""
    divisions = club_matches(league).select("match_date", "team", "season", division="competition")
    for side in OPPOSITE:
        asked = fixtures.select("cutoff", "season", team=f"{side}_team")
        division = latest_before(divisions, asked)["division"]
        fixtures = fixtures.filter((division == fixtures["competition"]).fill_null(True))
    return fixtures.filter(pl.col("stage") != "cup")


def filled_mean(
    total: pl.Series, matches: pl.Series, at_least: int, filler: pl.Series | float
) -> pl.Series:
    """The mean a match, with any matches short of `at_least` counted at `filler`."""
    missing = (at_least - matches).clip(lower_bound=0)
    return (total + missing * filler) / (matches + missing)
