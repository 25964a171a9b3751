"""`dynamic`: ratings from play alone."""

from pipeline.models.state_space.country import Country
from pipeline.models.state_space.kalman import STRENGTH, Evidence, Forecast, walk
from pipeline.models.state_space.model import StateSpaceModel
from pipeline.models.state_space.pitch import (
    log_total_from_play,
    supremacy_from_chances,
    supremacy_from_goals,
)
from pipeline.models.state_space.settings import TUNED, Doubt, Motion, Motivation, Pitch, Scoreline

DEFAULTS = TUNED["models"]["dynamic"]


class Dynamic(StateSpaceModel):
    """Ratings for a whole pyramid from goals, xG, shots, corners and red cards, with no odds."""

    strength: Motion = Motion(**DEFAULTS["strength"])
    tempo: Motion = Motion(**DEFAULTS["tempo"])
    pitch: Pitch = Pitch(**DEFAULTS["pitch"])
    motivation: Motivation = Motivation(**DEFAULTS["motivation"])
    scoreline: Scoreline = Scoreline(**DEFAULTS["scoreline"])
    doubt: Doubt = Doubt(**DEFAULTS["doubt"])

    def strengths(self, country: Country) -> Forecast:
        goals = supremacy_from_goals(country, self.pitch)
        value, precision = goals.pooled(supremacy_from_chances(country, self.pitch))
        evidence = Evidence(value - country.standings.edge(self.motivation), precision)
        return walk(country.timeline, STRENGTH, self.strength, evidence, self._keep)

    def total_evidence(self, country: Country) -> Evidence:
        return log_total_from_play(country, self.pitch)
