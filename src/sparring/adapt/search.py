"""Find the most interesting point at the goal's catch rate, within one step of the last point played."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression

from sparring.core.arrays import Floats
from sparring.core.description import Scale
from sparring.core.goal import Formula, Goal
from sparring.core.round import CAUGHT
from sparring.core.simulator import Axis, Played
from sparring.interest.metric import catch_rate, terms

WIDE_LINE, NARROW_LINE = np.linspace(-1, 1, 7), np.array([-0.5, -0.15, 0.15, 0.5])  # in steps
PROBES_PER_AXIS = 6
PROBE_SPREAD = 0.3  # in steps
MISS_COST = 3  # interest given up per squared miss of the catch rate
EARLY_COST = 2  # and per share of rounds caught before t_min
STRIDE, LONGEST = 20, 0.35  # steps moved per unit of slope, and at most
REACHED = 0.03  # a difference in catch rate too small to act on


class Forecast(NamedTuple):
    """One number per point."""

    catch_rate: Floats
    interest: Floats
    spatial_diversity: Floats
    early: Floats  # the share of rounds caught before t_min


def forecast_of(played: Played, scale: Scale, formula: Formula) -> Forecast:
    scored = terms(played.duration, played.coverage, scale, formula)
    return Forecast(
        catch_rate=catch_rate(played.outcome),
        interest=np.nan_to_num(scored.interest),
        spatial_diversity=np.nan_to_num(scored.spatial_diversity),
        early=((played.outcome == CAUGHT) & (played.duration < scale.t_min)).mean(axis=1),
    )


def bounds_of(axes: Sequence[Axis]) -> Floats:
    """The lowest point and the highest."""
    return np.array([(axis.low, axis.high) for axis in axes], float).T


def spans_of(axes: Sequence[Axis]) -> Floats:
    return np.array([axis.high - axis.low for axis in axes], float)


class Tried(NamedTuple):
    point: Floats
    catch_rate: float


# Given points and a share of the budget to spend on them.
Forecaster = Callable[[Floats, float], Forecast]


class Search:
    """Slide to the catch rate, climb towards interest, and slide again. It spends 0.9 of the budget.

    A few thousand noisy rounds can measure a slope but cannot rank close rivals, so it climbs by regression
    rather than by selection, and stays put along any axis whose slope is lost in the noise.
    """

    def __init__(self, axes: Sequence[Axis], last: Floats, goal: Goal, forecast: Forecaster) -> None:
        (low, high), harder = bounds_of(axes), np.array([axis.harder for axis in axes], float)
        self._step = goal.max_step * (high - low)
        self._low, self._high = np.maximum(low, last - self._step), np.minimum(high, last + self._step)
        self._bounds, self._harder = (low, high), harder
        self._last, self._goal, self._forecast = last, goal, forecast

    def run(self, generator: np.random.Generator) -> tuple[Tried, Tried]:
        """The last point and the next."""
        slid, rate_before = self._slide(self._last, WIDE_LINE, share=0.14)
        climbed = self._climb(slid, generator, share=0.36)
        return Tried(self._last, rate_before), self._slide(climbed, NARROW_LINE, share=0.4)[0]

    def _slide(self, point: Floats, offsets: Floats, share: float) -> tuple[Tried, float]:
        """The point on the line from easier to harder that best meets the goal, and the rate at `point`."""
        rates = self._forecast(
            self._allowed(point + offsets[:, None] * self._harder * self._step), share
        ).catch_rate
        rising = isotonic_regression(rates).x + 1e-6 * offsets  # interpolation needs it strictly so
        offset = np.interp(self._goal.catch_rate, rising, offsets)
        if self._goal.catch_rate > rising[-1]:  # against an expert, the far end may be past the peak
            offset = offsets[np.argmax(rates + 2 * REACHED * offsets)]
        there, here = np.interp([offset, 0], offsets, rising).tolist()
        return Tried(self._allowed(point + offset * self._harder * self._step), there), here

    def _climb(self, start: Tried, generator: np.random.Generator, share: float) -> Floats:
        point, miss = start.point, self._goal.catch_rate - start.catch_rate
        jitter = PROBE_SPREAD * generator.choice([-1, 1], (PROBES_PER_AXIS * (len(point) + 2), len(point)))
        probes = np.clip(point + jitter * self._step, *self._bounds)
        moved, forecast = (probes - point) / self._step, self._forecast(probes, share)
        catching, _ = _slopes(moved, forecast.catch_rate)
        # What counts is interest with the catch rate held still, plus the catch rate if the slide fell short.
        worth = forecast.interest - EARLY_COST * forecast.early + 2 * MISS_COST * miss * forecast.catch_rate
        held = [forecast.catch_rate, forecast.catch_rate**2] if abs(miss) < REACHED else []
        slopes, errors = _slopes(moved, worth, *held)
        stride = np.clip(STRIDE * np.sign(slopes) * np.maximum(np.abs(slopes) - errors, 0), -LONGEST, LONGEST)
        if held and (rate_per_step := catching @ self._harder) > REACHED:
            stride -= self._harder * (catching @ stride) / rate_per_step
        return self._allowed(point + stride * self._step)

    def _allowed(self, points: Floats) -> Floats:
        return np.clip(points.round(3), self._low, self._high)


def _slopes(moved: Floats, result: Floats, *held: Floats) -> tuple[Floats, Floats]:
    """By least squares, with their standard errors."""
    causes = np.column_stack([moved, *held, np.ones(len(result))])
    solver = np.linalg.pinv(causes)
    slopes = solver @ result
    noise = np.linalg.norm(result - causes @ slopes) / np.sqrt(len(result) - len(slopes))
    return slopes[: moved.shape[1]], noise * np.linalg.norm(solver, axis=1)[: moved.shape[1]]
