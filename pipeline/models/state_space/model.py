"""What `dynamic` and `informed` share: two filters, and the way from their ratings to a price."""

from abc import abstractmethod

import numpy as np
import polars as pl

from pipeline.arrays import Floats
from pipeline.models.state_space.country import Country
from pipeline.models.state_space.kalman import TEMPO, Evidence, Forecast, walk
from pipeline.models.state_space.market import Shape
from pipeline.models.state_space.pitch import supremacy_from_chances, supremacy_from_goals
from pipeline.models.state_space.settings import (
    Doubt,
    Motion,
    Motivation,
    Pitch,
    Scoreline,
    TunedModel,
)

FINISHING_HALF_LIFE = 45


class StateSpaceModel(TunedModel):
    """Strength is attack plus defence and tempo is half their difference.

    Supremacy measures only strength and total goals only tempo, so each has its own small filter.
    """

    strength: Motion
    tempo: Motion
    pitch: Pitch
    motivation: Motivation
    scoreline: Scoreline
    doubt: Doubt

    def rates(self, history: pl.DataFrame, fixtures: pl.DataFrame) -> pl.DataFrame:
        country = Country(history, fixtures)
        strength = self.strengths(country)
        supremacy = self.supremacy(country, strength)
        tempo = self.tempos(country, supremacy)
        shape = Shape(supremacy, self.log_total(tempo, supremacy), self.rho(country, supremacy))
        columns = (
            shape.rates()
            | {"uncertainty": self.uncertainty(country, strength)}
            | _ratings(strength, tempo)
            | self.signals(country)
        )
        fixture = country.timeline.source - len(history)
        asked = np.flatnonzero(fixture >= 0)[np.argsort(fixture[fixture >= 0])]
        return fixtures.select("match_id")[fixture[asked]].hstack(pl.DataFrame(columns)[asked])

    @abstractmethod
    def strengths(self, country: Country) -> Forecast: ...

    @abstractmethod
    def total_evidence(self, country: Country) -> Evidence: ...

    def signals(self, country: Country) -> dict[str, Floats]:
        """Further columns for the models that read this one's prices."""
        return {}

    def supremacy(self, country: Country, strength: Forecast) -> Floats:
        goals = supremacy_from_goals(country, self.pitch)
        chances = supremacy_from_chances(country, self.pitch)
        beyond = (goals.value - chances.value) * (goals.precision * chances.precision > 0)
        finishing = country.recent_lead(beyond, FINISHING_HALF_LIFE)
        edge = country.standings.edge(self.motivation)
        plain = strength.mean + self.pitch.finishing * finishing + edge
        line = self.scoreline
        return line.home_shift + line.stretch * plain + line.curve * plain**3

    def tempos(self, country: Country, supremacy: Floats) -> Forecast:
        value, precision = self.total_evidence(country)
        evidence = Evidence(value - self._mismatch_goals(supremacy), precision)
        return walk(country.timeline, TEMPO, self.tempo, evidence)

    def log_total(self, tempo: Forecast, supremacy: Floats) -> Floats:
        return tempo.mean + self._mismatch_goals(supremacy) + self.scoreline.total_shift

    def rho(self, country: Country, supremacy: Floats) -> Floats:
        return self.scoreline.rho + self.scoreline.mismatch_rho * supremacy**2

    def uncertainty(self, country: Country, strength: Forecast) -> Floats:
        doubt, run_in = self.doubt, country.standings.run_in(self.motivation).mean(axis=1)
        variance = doubt.scale**2 * strength.variance + doubt.floor**2 + doubt.run_in**2 * run_in**2
        return np.sqrt(variance)

    def _mismatch_goals(self, supremacy: Floats) -> Floats:
        return self.scoreline.mismatch_goals * np.log(np.cosh(supremacy.clip(-3, 3) / 2))


def _ratings(strength: Forecast, tempo: Forecast) -> dict[str, Floats]:
    spreads = np.sqrt(strength.rating_variances / 4 + tempo.rating_variances)
    columns = {}
    for column, side in enumerate(("home", "away")):
        for name, sign in (("attack", 1), ("defence", -1)):
            rating = strength.ratings[:, column] / 2 + sign * tempo.ratings[:, column]
            columns |= {f"{side}_{name}": rating, f"{side}_{name}_sd": spreads[:, column]}
    return columns
