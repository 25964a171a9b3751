"""Attack and defence by maximum likelihood (Maher, 1982), refitted at every cut-off."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from types import MappingProxyType
from typing import ClassVar, Literal

import numpy as np
import polars as pl
from pydantic import Field

from pipeline.core.arrays import Floats, Ints
from pipeline.core.errors import XgbetError
from pipeline.markets.scores import MAX_RATE
from pipeline.models import likelihood, typical
from pipeline.models.base import Model
from pipeline.models.likelihood import Likelihood, Prior, Sample
from pipeline.models.lookback import IS_LEAGUE

TEAMS = ("home_team", "away_team")


@dataclass(frozen=True)
class Fit:
    """A side's rate is its attack x the opponent's defence, x the home advantage for the host.

    Attacks have a geometric mean of one, so a defence is the goals that an average visitor scores.
    """

    attack: Mapping[str, float]
    defence: Mapping[str, float]
    home_advantage: float
    rho: float
    log_likelihood: float

    def rates(self, home_team: str, away_team: str) -> tuple[float, float]:
        for team in (home_team, away_team):
            if team not in self.attack:
                raise XgbetError(f"{team} played none of the fitted matches")
        home = self.attack[home_team] * self.defence[away_team] * self.home_advantage
        away = self.attack[away_team] * self.defence[home_team]
        return min(max(home, typical.MIN_RATE), MAX_RATE), min(
            max(away, typical.MIN_RATE), MAX_RATE
        )


class Maher(Model):
    """An attack and a defence for each club and one home advantage, by maximum likelihood."""

    fits_rho: ClassVar[bool] = False

    fit_on: Literal["goals", "xg"] = "goals"
    window_days: int = Field(730, ge=30, le=36500)
    decay_per_day: float = Field(0.0, ge=0, le=0.02)
    # A club with fewer matches, goals for or goals against is pulled towards its division.
    min_matches: int = Field(10, ge=5, le=1000)

    def rates(self, history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
        walk = _Walk(self, history.filter(IS_LEAGUE))
        fixtures = fixtures.sort("cutoff")
        clubs, tiers = walk.numbered(fixtures), _integers(fixtures["tier"].fill_null(0))
        cutoffs, firsts = np.unique(_integers(fixtures["cutoff"]), return_index=True)
        rates, rho = np.full(clubs.shape, np.nan), np.zeros(len(fixtures))
        for cutoff, rows in zip(cutoffs, map(slice, firsts, [*firsts[1:], None]), strict=False):
            if walk.refit(cutoff):
                rates[:, rows], rho[rows] = walk.rates(clubs[:, rows], tiers[rows]), walk.common[1]
        priced = fixtures.select("match_id").with_columns(home_rate=rates[0], away_rate=rates[1])
        if self.fits_rho:
            priced = priced.with_columns(rho=rho)
        return typical.valid_prices(priced.drop_nans())

    def fit(self, matches: pl.DataFrame, cutoff: date | None = None) -> Fit:
        """Fit the league matches in the window before `cutoff`, by default the day after the last.

        `matches` needs `match_date`, the two teams and their goals, and their xG to fit on that.
        """
        absent = {"stage": pl.lit("league"), "tier": pl.lit(1)}
        matches = matches.with_columns(**{k: v for k, v in absent.items() if k not in matches})
        played = matches.filter(IS_LEAGUE).drop_nulls(["home_goals", "away_goals"])
        walk = _Walk(self, played.sort("match_date"))
        day = (cutoff - date(1970, 1, 1)).days if cutoff else walk.days.max(initial=0) + 1
        fitted = walk.refit(day)
        if fitted is None:
            raise XgbetError("there are no league matches to fit in that period")
        teams = walk.teams.filter(walk.present[:-1])
        attack, defence = strengths = walk.strengths[:, walk.present]
        return Fit(
            attack=MappingProxyType(
                dict(zip(teams, np.exp(attack - attack.mean()).tolist(), strict=True))
            ),
            defence=MappingProxyType(
                dict(zip(teams, np.exp(defence + attack.mean()).tolist(), strict=True))
            ),
            home_advantage=float(np.exp(walk.common[0])),
            rho=float(walk.common[1]),
            log_likelihood=fitted.value(np.append(strengths, walk.common)),
        )


class _Walk:
    """A history as arrays, and the latest fit to it, from which the next one starts."""

    def __init__(self, model: Maher, league: pl.DataFrame) -> None:
        self.model = model
        self.teams = pl.concat([league[team] for team in TEAMS]).unique().sort()
        self.clubs = self.numbered(league)
        self.days, self.match_tiers = _integers(league["match_date"]), _integers(league["tier"])
        measure = league.select(f"home_{model.fit_on}", f"away_{model.fit_on}")
        self.scored = np.ascontiguousarray(measure.cast(pl.Float64).to_numpy().T)
        home, away = _integers(league["home_goals"]), _integers(league["away_goals"])
        self.low_score = np.where((home < 2) & (away < 2), 2 * home + away, 4)

        # The last slot is for any club that the history does not know.
        self.present = np.zeros(len(self.teams) + 1, dtype=bool)
        self.tiers = np.zeros(len(self.present), dtype=np.int64)
        self.strengths = np.zeros((2, len(self.present)))
        self.common = np.zeros(2)

    def numbered(self, matches: pl.DataFrame) -> Ints:
        number = pl.col(TEAMS).cast(pl.Enum(self.teams), strict=False).to_physical().cast(pl.Int64)
        return np.ascontiguousarray(matches.select(number.fill_null(len(self.teams))).to_numpy().T)

    def refit(self, cutoff: int) -> Likelihood | None:
        """Fit the window before a day. There is no fit when it holds no match."""
        window = slice(*np.searchsorted(self.days, [cutoff - self.model.window_days, cutoff]))
        clubs, days = self.clubs[:, window], self.days[window]
        if not len(days):
            return None
        last_match = np.full(len(self.present), -1)
        for side in clubs:
            np.maximum.at(last_match, side, np.arange(window.start, window.stop))
        was_present, self.present = self.present, last_match >= 0
        self.tiers = self.match_tiers[last_match]

        # Weights run from the last match, so a summer's wait does not fade the whole sample.
        weights = np.exp(self.model.decay_per_day * (days - days[-1]))
        renumbered = (self.present.cumsum() - 1).take(clubs)
        sample = Sample(renumbered, self.scored[:, window], self.low_score[window], weights)
        tiers = self.tiers[self.present]
        prior = Prior(sample, tiers, self.model.min_matches)
        fitted = Likelihood(sample, len(tiers), self.model.fits_rho)

        known = np.where(was_present, self.strengths, likelihood.typical_strengths(self.tiers))
        best = likelihood.maximise(fitted, prior, np.append(known[:, self.present], self.common))
        self.strengths[:, self.present], self.common = best[:-2].reshape(2, -1), best[-2:]
        return fitted

    def rates(self, clubs: Ints, tiers: Ints) -> Floats:
        """[home, away] rates. A club outside the fit is a newcomer to the fixture's tier."""
        strengths, new = self.strengths[:, clubs], ~self.present[clubs]
        if new.any():
            for tier in np.unique(tiers):
                strengths[:, new & (tiers == tier)] = self._newcomer(tier)
        attack, defence = strengths
        rates: Floats = np.exp(attack + defence[::-1] + [[self.common[0]], [0.0]])
        return rates

    def _newcomer(self, tier: int) -> Floats:
        peers = self.strengths[:, self.present & (self.tiers == tier)]
        if not peers.size:
            return np.full((2, 1), np.nan)
        mean: Floats = peers.mean(axis=1, keepdims=True)
        return mean + likelihood.WEAKER * likelihood.NEWCOMER_STEP


def _integers(column: pl.Series) -> Ints:
    return column.cast(pl.Int64).to_numpy()
