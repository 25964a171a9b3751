"""The verdict on a record, in the words that every command, the report and Python all give."""

import polars as pl

from pipeline.betting.skill import CLV, Skill
from pipeline.core.clock import FIRST_REPORTING_SEASON

PUBLISHED = "published"
FOR_THE_RECORD = "The published method is here for the record."
LOST_FOR_THE_RECORD = "The published method has lost money, and is here for the record."
UNTESTED = "It has no back-test at your bookmakers yet, so there is no reason to trust it."
TUNED_ON = f"Seasons before {FIRST_REPORTING_SEASON} flatter it: the models were tuned on them."
BY_SKILL: dict[Skill, str] = {
    "ahead": "Ahead of the closing price: {}.",
    "level": "No sign of an edge: {}, which chance alone could give.",
    "behind": "Expect losses: {}.",
}
ROI = pl.col("profit").sum() / pl.col("liability").sum()
# A season with fewer bets may have only just begun, and must not hide a bad one before it.
FULL_SEASON_BETS = 30


def verdict(settled: pl.DataFrame, skill: Skill | None, on_profit: str) -> str:
    """Closing-line value leads wherever it shows a `skill`, and otherwise `on_profit` does."""
    clv, valued = settled.select(CLV.alias("mean"), pl.col("clv").count()).row(0)
    bets = (f"{valued:,} of " if valued < len(settled) else "") + count_of_bets(len(settled))
    value = valued and f"closing-line value (CLV) is {clv:+z.1%} on {bets}"
    if skill:
        judgement = [BY_SKILL[skill].format(value), on_profit]
    else:
        judgement = [on_profit, value and f"So far {value}."]
    is_published = set(settled["strategy"]) == {PUBLISHED}
    purpose = LOST_FOR_THE_RECORD if settled["profit"].sum() < 0 else FOR_THE_RECORD
    tuned_on = settled.filter(pl.col("season") < FIRST_REPORTING_SEASON, book="backtest")
    sentences = (
        purpose if is_published else None,
        *judgement,
        _worse_lately(settled, by_clv=bool(skill)),
        TUNED_ON if len(tuned_on) else None,
    )
    return " ".join(filter(None, sentences))


def untested(strategy: str) -> str:
    """The verdict on a strategy that has no back-test."""
    return f"{FOR_THE_RECORD} {UNTESTED}" if strategy == PUBLISHED else UNTESTED


def count_of_bets(count: int) -> str:
    return f"{count:,} bet{'s' * (count != 1)}"


def _worse_lately(settled: pl.DataFrame, *, by_clv: bool) -> str | None:
    seasons = settled["season"].drop_nulls().unique().sort(descending=True)
    for season, which in zip(
        seasons, ("The latest season", "The latest full season"), strict=False
    ):
        own = settled.filter(season=season)
        name, measure, bets = "a return of", ROI, len(own)
        if by_clv and own["clv"].count():
            name, measure, bets = "CLV", CLV, own["clv"].count()
        lately, overall = (round(part.select(measure).item(), 3) for part in (own, settled))
        if lately < overall:
            return f"{which} is worse: {name} {lately:+z.1%} on {count_of_bets(bets)} in {season}."
        if bets >= FULL_SEASON_BETS:
            break
    return None
