"""Find the most interesting point at the goal's catch rate, within one step of the last point played."""

import warnings
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from sparring.core.arrays import Floats
from sparring.core.goal import Goal
from sparring.core.simulator import Axis

with warnings.catch_warnings(action="ignore"):  # it misses matplotlib, which only its plots need
    import cma

POPULATION, GENERATIONS = 12, 7
MISS_COST = 3  # interest given up per squared miss of the catch rate
EARLY_COST = 2  # and per share of rounds caught before t_min

WIDE_LINE, NARROW_LINE = np.linspace(-1, 1, 7), np.linspace(-0.6, 0.6, 5)


class Forecast(NamedTuple):
    """One number per point."""

    catch_rate: Floats
    interest: Floats
    early: Floats


# Given points and a share of the budget to spend on them.
Forecaster = Callable[[Floats, float], Forecast]


class Search:
    """Slide to the catch rate, evolve towards interest, then slide again to undo evolution's noise."""

    def __init__(self, axes: Sequence[Axis], last: Floats, goal: Goal, forecast: Forecaster) -> None:
        low, high, harder = np.array([(axis.low, axis.high, axis.harder) for axis in axes], float).T
        self._step = goal.max_step * (high - low)
        self._low, self._high = np.maximum(low, last - self._step), np.minimum(high, last + self._step)
        self._harder = harder * self._step
        self._last, self._goal, self._forecast = last, goal, forecast

    def run(self, generator: np.random.Generator) -> Floats:
        point = self._slide(self._last, WIDE_LINE, share=0.1)
        point = self._evolve(point, generator, share=0.5)
        return self._slide(point, NARROW_LINE, share=0.2)

    def _slide(self, point: Floats, offsets: Floats, share: float) -> Floats:
        if not self._harder.any():
            return point
        rates = self._forecast(self._allowed(point + offsets[:, None] * self._harder), share).catch_rate
        rising = isotonic_regression(rates).x + 1e-6 * offsets  # interpolation needs it strictly so
        return self._allowed(point + np.interp(self._goal.catch_rate, rising, offsets) * self._harder)

    def _evolve(self, point: Floats, generator: np.random.Generator, share: float) -> Floats:
        """CMA-ES, in units of the largest step."""
        options = {
            "popsize": POPULATION,
            "randn": lambda *shape: generator.standard_normal(shape),
            "seed": np.nan,  # leave NumPy's global generator alone
            "verbose": -9,
            "signals_filename": "",
        }
        strategy = cma.CMAEvolutionStrategy(np.zeros(len(point)), 0.3, options)
        for _ in range(GENERATIONS):
            moves = strategy.ask()
            wanted = point + np.array(moves) * self._step
            points = self._allowed(wanted)
            forecast = self._forecast(points, share / GENERATIONS)
            miss = (forecast.catch_rate - self._goal.catch_rate) ** 2
            overshoot = (((wanted - points) / self._step) ** 2).mean(axis=1)
            cost = MISS_COST * miss + EARLY_COST * forecast.early - forecast.interest + 0.1 * overshoot
            strategy.tell(moves, cost.tolist())
        return self._allowed(point + strategy.mean * self._step)

    def _allowed(self, points: Floats) -> Floats:
        return np.clip(points, self._low, self._high)
