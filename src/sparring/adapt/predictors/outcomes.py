"""The rating for a catch rate: a round is lost with log-odds equal to its level, as in a Rasch model."""

from dataclasses import replace
from typing import Self

import numpy as np
from scipy.special import expit

from sparring.adapt.history import Rounds
from sparring.adapt.objectives import CatchRate
from sparring.adapt.predictors import hints
from sparring.adapt.predictors.rating import CONTEXT_SPREAD, Evidence, KnobPredictor, Rating
from sparring.core.arrays import Floats
from sparring.core.round import CAUGHT
from sparring.players.skill import DRIFT, Belief

# Its own parameters: the logarithms of skill's spread and of its further drift, then each hint's strength.
SPREAD, DRIFTING, STRENGTHS = -2 - hints.KINDS, -1 - hints.KINDS, slice(-hints.KINDS, None)


def skill_prior(parameters: Floats) -> tuple[Floats, Floats]:
    """The variance of a newcomer's skill, and its drift."""
    return np.exp(2 * parameters[..., SPREAD]), DRIFT + np.exp(parameters[..., DRIFTING])


class OutcomeRating(Rating[CatchRate]):
    OWN_PRIOR = (0, np.log(DRIFT / 10), *hints.STRENGTH), (0.3, 1, *hints.STRENGTH_SPREAD)

    @classmethod
    def assumed_hints(cls, columns: int) -> Floats:
        return hints.assumed(columns)

    def with_usual_hints(self, rounds: Rounds, design: Floats, pressure: Floats, trust: Floats) -> Self:
        return replace(self, usual_hints=hints.usual_in(rounds.endings, design, pressure, trust))

    def for_player(self, rounds: Rounds, context: str, earlier: int) -> KnobPredictor:
        belief = self._skill(rounds)
        shrinkage = belief.shrinkage(self._variance_of(context))
        return KnobPredictor(self, shrinkage * (self.base(context, earlier) - belief.mean), shrinkage)

    def _variance_of(self, context: str) -> float:
        return CONTEXT_SPREAD**2 if context and context not in self.contexts else 0.0

    def _skill(self, rounds: Rounds) -> Belief:
        """What `evidence` does, for one player and one model. Plain floats make it ten times as fast."""
        (variance, drift), design = map(float, skill_prior(self.mean)), self.design_of(rounds)
        belief, read = Belief(0.0, variance), hints.read(rounds.endings, design, self.usual_hints)
        strengths = self.mean[STRENGTHS][read.kind] * read.is_given
        columns = [rounds.endings.outcome == CAUGHT, self.levels(design), read.level, read.tilt, strengths]
        for context, row in zip(rounds.context, np.column_stack(columns).tolist(), strict=True):
            caught, difficulty, level, tilt, strength = row
            hint = min(max(level - tilt * (difficulty - belief.mean), -hints.LOUDEST), hints.LOUDEST)
            belief = belief.after(caught, difficulty, drift, self._variance_of(context)).hinted(
                hint, strength
            )
        return belief

    def evidence(self, rounds: Rounds, design: Floats, models: Floats) -> Evidence:
        known = self.objective.start_level + rounds.simulated[:, None]
        difficulty = known + design @ models[:, self.of_effects].T
        read, caught = hints.read(rounds.endings, design, self.usual_hints), rounds.endings.outcome == CAUGHT
        unknown = np.array([self._variance_of(name) for name in rounds.context])
        (variance, drift), strengths = skill_prior(models), models[:, STRENGTHS].T
        beliefs = np.zeros((2, rounds.player[-1] + 1, len(models)))
        beliefs[1] = variance
        forecasts, pressures = np.zeros_like(difficulty), np.zeros(len(design))
        for rows in rounds.by_turns():
            belief, column = Belief(*beliefs[:, rounds.player[rows]]), rows[:, None]
            pressure = difficulty[rows] - belief.mean
            forecasts[rows], pressures[rows] = belief.shrinkage(unknown[column]) * pressure, pressure[:, 0]
            hint = np.clip(read.level[column] - read.tilt[column] * pressure, -hints.LOUDEST, hints.LOUDEST)
            belief = belief.after(caught[column], difficulty[rows], drift, unknown[column])
            strength = strengths[read.kind[rows]] * read.is_given[column]
            beliefs[:, rounds.player[rows]] = belief.hinted(hint, strength)
        log_likelihood = -np.logaddexp(0, np.where(caught, -1, 1)[:, None] * forecasts)
        chance, misfit = expit(forecasts[:, 0]), -log_likelihood[:, 0] - np.log(2)
        return Evidence(log_likelihood, forecasts[None], (chance * (1 - chance))[None], misfit, pressures)
