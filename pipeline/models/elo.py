"""Performances weighed by the opponent's Elo rating."""

import polars as pl
from pydantic import Field

from pipeline.models import lookback, typical
from pipeline.models.base import Model

# A division's averages follow about its last season, and start from typical scoring.
DIVISION_HALF_LIFE = 300
DIVISION_PRIOR_MATCHES = 30


class Elo(Model):
    """Recent goals, shots and corners, each match scaled by the opponent's Elo rating."""

    # The defaults come from benchmarks/fit_elo.py.
    k_factor: float = Field(10.3, ge=0, le=100)
    # A new club starts this far down for each tier below the top.
    tier_points: float = Field(68.5, ge=0, le=400)
    # The change in a side's log goal rate for a lead of 400 points.
    rating_effect: float = Field(1.18, ge=0, le=3)

    # A performance is a weighted mean in which goals have a weight of one.
    shots_weight: float = Field(1.1, ge=0, le=100)
    on_target_weight: float = Field(0.39, ge=0, le=100)
    corners_weight: float = Field(0.93, ge=0, le=100)
    # Goals count for less and less as they near this.
    goal_ceiling: float = Field(6.0, ge=1, le=100)

    half_life_matches: float = Field(8.6, ge=1, le=1000)
    # Form is shrunk towards the rating by this many matches that went just as it expects.
    prior_matches: float = Field(8.1, gt=0, le=1000)
    rho: float = Field(-0.033, ge=-0.3, le=0.3)

    def rates(self, history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
        league = history.filter(lookback.IS_LEAGUE)
        form = self._form(self._with_performances(self._with_ratings(league)))
        host, visitor = (self._club(form, fixtures, side) for side in ("home", "away"))
        level = lookback.latest_before(_scoring(league), fixtures.select("cutoff", "competition"))
        lead = host["strength"] / visitor["strength"]
        home = level["home"].fill_null(typical.HOME_GOALS) * host["attack"] * visitor["defence"]
        away = level["away"].fill_null(typical.AWAY_GOALS) * visitor["attack"] * host["defence"]
        priced = fixtures.with_columns(home_rate=home * lead, away_rate=away / lead, rho=self.rho)
        # A cup tie has no tier from which to rate a club that has played no league match.
        return typical.valid_prices(priced.drop_nulls("home_rate"))

    def _first_rating(self) -> pl.Expr:
        return (1 - pl.col("tier").cast(pl.Float64)) * self.tier_points

    def _strength(self, rating: pl.Expr) -> pl.Expr:
        return (rating * (self.rating_effect / 400)).exp()

    def _with_ratings(self, league: pl.DataFrame) -> pl.DataFrame:
        """Add each side's rating after the match, and `strength` from its rating before it."""
        result = (
            (pl.col("home_goals") > pl.col("away_goals")).cast(pl.Float64)
            + (pl.col("home_goals") >= pl.col("away_goals"))
        ) / 2
        ratings: dict[str, float] = {}
        hosts, visitors, changes = [], [], []
        k_factor = self.k_factor
        matches = league.select("home_team", "away_team", result, self._first_rating())
        for home_team, away_team, won, first in matches.iter_rows():
            home, away = ratings.get(home_team, first), ratings.get(away_team, first)
            # Home advantage evens out over a season: allowing for it here fits no better.
            change = k_factor * (won - 1 / (1 + 10 ** ((away - home) / 400)))
            ratings[home_team], ratings[away_team] = home + change, away - change
            hosts.append(home)
            visitors.append(away)
            changes.append(change)
        host, visitor, gain = (
            pl.lit(pl.Series(values, dtype=pl.Float64)) for values in (hosts, visitors, changes)
        )
        return league.with_columns(
            home_rating=host + gain,
            away_rating=visitor - gain,
            home_strength=self._strength(host),
            away_strength=self._strength(visitor),
        )

    def _with_performances(self, league: pl.DataFrame) -> pl.DataFrame:
        """Add each side's `performance`: one is the division's average at that venue."""

        def performance(side: str) -> pl.Expr:
            measures = [
                (1.0, (pl.col(f"{side}_goals") / self.goal_ceiling).tanh()),
                (self.shots_weight, pl.col(f"{side}_shots")),
                (self.on_target_weight, pl.col(f"{side}_on_target")),
                (self.corners_weight, pl.col(f"{side}_corners")),
            ]
            # Ratios to a moving average survive a publisher's change in what it counts.
            ratios = [(weight, (x / _recent(x)).fill_nan(1)) for weight, x in measures]
            total = pl.sum_horizontal(weight * ratio for weight, ratio in ratios)
            return total / pl.sum_horizontal(weight * x.is_not_null() for weight, x in measures)

        return league.with_columns(
            home_performance=performance("home"), away_performance=performance("away")
        )

    def _form(self, league: pl.DataFrame) -> pl.DataFrame:
        """Each club after each match. An attack or defence of one is just what its rating says."""
        decay: float = 0.5 ** (1 / self.half_life_matches)
        matches: pl.Expr = (1 - decay ** pl.col("venue").cum_count().over("team")) / (1 - decay)
        own, opponent = self._strength(pl.col("rating_for")), pl.col("strength_against")

        def recent(scaled: pl.Expr) -> pl.Expr:
            return scaled.ewm_mean(half_life=self.half_life_matches).over("team")

        def shrunk(ratio: pl.Expr) -> pl.Expr:
            return 1 + (ratio - 1) * matches / (matches + self.prior_matches)

        return lookback.club_matches(league, ["performance", "rating", "strength"]).select(
            "match_date",
            "team",
            strength=own,
            attack=shrunk(recent(pl.col("performance_for") * opponent) / own),
            defence=shrunk(recent(pl.col("performance_against") / opponent) * own),
        )

    def _club(self, form: pl.DataFrame, fixtures: pl.DataFrame, side: str) -> pl.DataFrame:
        known = lookback.latest_before(form, fixtures.select("cutoff", team=f"{side}_team"))
        return known.with_columns(fixtures["tier"]).select(
            pl.col("attack", "defence").fill_null(1),
            pl.col("strength").fill_null(self._strength(self._first_rating())),
        )


def _recent(measure: pl.Expr) -> pl.Expr:
    mean = measure.cast(pl.Float64).ewm_mean(half_life=DIVISION_HALF_LIFE, ignore_nulls=True)
    return mean.over("competition")


def _scoring(league: pl.DataFrame) -> pl.DataFrame:
    """Each division's recent home and away goals a match, after each match."""
    matches = pl.col("match_date").cum_count().over("competition")
    trust = matches / (matches + DIVISION_PRIOR_MATCHES)
    return league.select(
        "match_date",
        "competition",
        home=trust * _recent(pl.col("home_goals")) + (1 - trust) * typical.HOME_GOALS,
        away=trust * _recent(pl.col("away_goals")) + (1 - trust) * typical.AWAY_GOALS,
    )
