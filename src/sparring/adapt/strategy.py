"""The search for networks, whose weights mean nothing one by one: an evolution strategy."""

import numpy as np

from sparring.adapt.search import EARLY_COST, MISS_COST, Forecaster, Tried, bounds_of
from sparring.core.arrays import Floats
from sparring.core.goal import Goal
from sparring.core.simulator import Space

GENERATIONS, OFFSPRING, PARENTS, FINALISTS = 15, 48, 12, 7
NARROWEST, WIDEST = 0.1, 0.6  # the spread of a mutation, in steps; each offspring has its own
# An offspring plays about three rounds. That says little about its durations and much about its coverage.
COVERAGE_WORTH = 4
CATCH_PULL = 4
FAR_OFF = 0.15  # a miss of the catch rate


class Strategy:
    """It spends 0.9 of the budget, and stays within one step of the last point."""

    def __init__(self, space: Space, last: Floats, goal: Goal, forecast: Forecaster) -> None:
        low, high = bounds_of(space.axes)
        self._step, last_inside = goal.max_step * (high - low), np.clip(last, low, high)
        self._box = np.maximum(low, last_inside - self._step), np.minimum(high, last_inside + self._step)
        self._space, self._last, self._goal, self._forecast = space, last, goal, forecast

    def run(self, generator: np.random.Generator) -> tuple[Tried, Tried]:
        """The last point and the next, which is the same unless a rival beats it."""
        means = [self._last]
        for _ in range(GENERATIONS):
            means.append(self._generation(means[-1], generator))
        finalists = np.array([self._last, *means[-FINALISTS:]])
        forecast = self._forecast(finalists, 0.22)
        miss = forecast.catch_rate - self._goal.catch_rate
        worth = forecast.interest - MISS_COST * miss**2 - EARLY_COST * forecast.early
        # A dull network is not worth keeping: the way out may take several steps, and begin downhill.
        is_dull = forecast.spatial_diversity[0] < forecast.spatial_diversity[-1] / 2
        is_no_nearer = abs(miss[0]) > np.abs(miss[1:]).min() - FAR_OFF / 2
        worth[0] -= (is_dull or abs(miss[0]) > FAR_OFF) and is_no_nearer
        best = worth.argmax()
        return Tried(self._last, forecast.catch_rate[0]), Tried(finalists[best], forecast.catch_rate[best])

    def _generation(self, mean: Floats, generator: np.random.Generator) -> Floats:
        spread = np.exp(generator.uniform(np.log(NARROWEST), np.log(WIDEST), (OFFSPRING, 1))) * self._step
        offspring = self._allowed(mean + spread * generator.standard_normal((OFFSPRING, len(mean))))
        forecast = self._forecast(offspring, 0.68 / GENERATIONS)
        # The pull is linear: a squared miss over so few rounds would mostly punish rates near a half.
        pull = CATCH_PULL * (self._goal.catch_rate - forecast.catch_rate.mean())
        worth = forecast.interest + COVERAGE_WORTH * forecast.spatial_diversity
        worth += pull * forecast.catch_rate - EARLY_COST * forecast.early
        parents = offspring[np.argsort(-worth, kind="stable")[:PARENTS]]
        shares = np.log(PARENTS + 0.5) - np.log(np.arange(1, PARENTS + 1))
        return self._allowed(np.average(parents, axis=0, weights=shares))

    def _allowed(self, points: Floats) -> Floats:
        return np.clip(self._space.poised(np.clip(points, *self._box)).round(4), *self._box)
