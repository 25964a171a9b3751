"""Power ratings from goals."""

import polars as pl
from pydantic import Field

from pipeline.models import lookback, typical
from pipeline.models.base import Model

# A division's means lean on typical scoring until it has played this many matches.
DIVISION_MATCHES = 30


class GoalRatio(Model):
    """Home and away attack and defence as ratios of goals to one division's average."""

    # The period is the fixture's season and those just before it.
    seasons: int = Field(3, ge=1, le=100)
    # A club with fewer matches at a venue is filled out with the division's average.
    min_matches: int = Field(10, ge=1, le=1000)

    def rates(self, history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
        league = history.filter(lookback.IS_LEAGUE)
        fixtures = lookback.within_one_division(league, fixtures)
        fixtures = fixtures.with_columns(lookback.since_season(league, fixtures, self.seasons))

        def totals(*keys: str) -> pl.DataFrame:
            asked = fixtures.select("since", "cutoff", "competition", *keys)
            return lookback.period_totals(league, asked, ["home_goals", "away_goals"])

        division, host, visitor = totals(), totals("home_team"), totals("away_team")

        def rate(goals: str, usual: float) -> pl.Series:
            mean = lookback.filled_mean(
                division[goals], division["matches"], DIVISION_MATCHES, usual
            ).clip(lower_bound=typical.MIN_RATE)
            # For home goals these are the host's attack and the visitor's defence.
            host_ratio, visitor_ratio = (
                lookback.filled_mean(club[goals], club["matches"], self.min_matches, mean) / mean
                for club in (host, visitor)
            )
            return host_ratio * visitor_ratio * mean

        return typical.valid_prices(
            fixtures.with_columns(
                home_rate=rate("home_goals", typical.HOME_GOALS),
                away_rate=rate("away_goals", typical.AWAY_GOALS),
            )
        )
