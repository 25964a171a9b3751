"""xG by shot zone."""

import polars as pl
from pydantic import Field

from pipeline.models import lookback, typical
from pipeline.models.base import Model

ZONES = ("six_yard_xg", "box_xg", "outside_xg", "penalty_xg")
CREATED_AND_CONCEDED = [f"{zone}_{way}" for zone in ZONES for way in ("for", "against")]
# Home advantage leans on the typical figure until a division has played this many matches.
DIVISION_MATCHES = 200


class Zones(Model):
    """xG created and conceded in each of four zones. It needs attempts for both clubs."""

    window_days: int = Field(365, ge=1, le=36500)
    # A club with fewer matches in the division is filled out with the division's average.
    min_matches: int = Field(10, ge=1, le=1000)
    # In goals. Left unset, it is each division's own over its last seasons.
    home_advantage: float | None = Field(None, ge=-1, le=2)
    home_advantage_seasons: int = Field(5, ge=1, le=100)

    def rates(self, history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
        league = history.filter(lookback.IS_LEAGUE)
        with_attempts = league.drop_nulls(["home_box_xg", "away_box_xg"])
        played = lookback.club_matches(with_attempts, ZONES)
        fixtures = fixtures.with_columns(
            since=pl.col("cutoff") - pl.duration(days=self.window_days)
        )

        def totals(**keys: str) -> pl.DataFrame:
            asked = fixtures.select("since", "cutoff", **keys)
            return lookback.period_totals(played, asked, CREATED_AND_CONCEDED)

        for key in ({"competition": "competition"}, {"team": "home_team"}, {"team": "away_team"}):
            fixtures = fixtures.filter(totals(**key)["matches"] > 0)
        fixtures = lookback.within_one_division(league, fixtures)

        division = totals(competition="competition")
        host = totals(competition="competition", team="home_team")
        visitor = totals(competition="competition", team="away_team")
        advantage = self._home_advantage(league, fixtures)
        return typical.valid_prices(
            fixtures.with_columns(
                home_rate=self._expected(host, visitor, division) + advantage / 2,
                away_rate=self._expected(visitor, host, division) - advantage / 2,
            )
        )

    def _expected(
        self, side: pl.DataFrame, opponent: pl.DataFrame, division: pl.DataFrame
    ) -> pl.Series:
        by_zone = {}
        for zone in ZONES:
            mean = division[f"{zone}_for"] / division["matches"]
            created, conceded = (
                lookback.filled_mean(club[f"{zone}_{way}"], club["matches"], self.min_matches, mean)
                for club, way in ((side, "for"), (opponent, "against"))
            )
            # A young season may have had no penalty yet.
            by_zone[zone] = created * conceded / mean.clip(lower_bound=1e-9)
        return pl.DataFrame(by_zone).sum_horizontal()

    def _home_advantage(self, league: pl.DataFrame, fixtures: pl.DataFrame) -> pl.Series:
        if self.home_advantage is not None:
            return pl.repeat(self.home_advantage, len(fixtures), eager=True)
        since = lookback.since_season(league, fixtures, self.home_advantage_seasons)
        asked = fixtures.select("cutoff", "competition").with_columns(since)
        goals = lookback.period_totals(league, asked, ["home_goals", "away_goals"])
        lead, usual = (
            goals["home_goals"] - goals["away_goals"],
            typical.HOME_GOALS - typical.AWAY_GOALS,
        )
        return lookback.filled_mean(lead, goals["matches"], DIVISION_MATCHES, usual)
