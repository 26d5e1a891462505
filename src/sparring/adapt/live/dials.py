"""Knobs as numbers. A point has a place from 0 to 1 for each knob; its features are what models weigh."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.knob import Knob, Setting

# Before any rounds: the log-odds from a lone knob's easy end to its hard one, and how it shrinks with more.
SWING, SHARING = 8.0, 0.7
PER_LEVEL = 1.5  # at most, for a knob with few values; or the next would never seem worth a try
BEND = 0.4  # of the swing: how far from straight a knob's effect may be
WIDE = 30  # high over low, from which a knob that starts near its low end is taken to work by ratios


class Dials:
    def __init__(self, knobs: Mapping[str, Knob]) -> None:
        self.knobs = knobs
        self._low, self._high = np.reshape([knob.bounds for knob in knobs.values()], (-1, 2)).T
        self.spans = self._high - self._low
        self.is_whole = np.array([knob.is_whole for knob in knobs.values()], bool)
        self.is_choice = np.array([bool(knob.choices) for knob in knobs.values()], bool)
        self.harder = np.array([{"up": 1, "down": -1, None: 0}[knob.harder] for knob in knobs.values()])
        self.is_ordered = ~self.is_choice | (self.harder != 0)
        first = np.array([knob.number(knob.first) for knob in knobs.values()])
        is_wide = (self._low > 0) & (self._high >= WIDE * self._low) & (first < self._low + self.spans / 5)
        self._ratios = np.flatnonzero(is_wide)
        self.start = self.places(first)
        options = [
            (int(knob), n)
            for knob in np.flatnonzero(~self.is_ordered)
            for n in range(int(self.spans[knob]) + 1)
        ]
        self._owners, self._options = np.reshape(options, (-1, 2)).astype(int).T
        self._at_start = self._raw_features(self.start)

    def places(self, numbers: Floats) -> Floats:
        points = (numbers - self._low) / self.spans
        for knob in self._ratios:
            low, high = self._low[knob], self._high[knob]
            points[..., knob] = np.log(np.maximum(numbers[..., knob] / low, 1e-9)) / np.log(high / low)
        return np.asarray(points)

    def numbers(self, points: Floats) -> Floats:
        numbers = self._low + points * self.spans
        for knob in self._ratios:
            numbers[..., knob] = self._low[knob] * (self._high[knob] / self._low[knob]) ** points[..., knob]
        return np.asarray(np.where(self.is_whole, numbers.round(), numbers))

    def points(self, columns: Mapping[str, Sequence[Setting | None]], count: int) -> Floats:
        """A knob that did not exist yet counts as at its start. Its bounds may once have been wider."""
        numbers = [
            knob.numbers(columns[name]) if name in columns else [math.nan] * count
            for name, knob in self.knobs.items()
        ]
        points = self.places(np.array(numbers, float).T)
        return np.asarray(np.where(np.isnan(points), self.start, np.clip(points, -0.5, 1.5)))

    def settings(self, point: Floats, max_step: float) -> dict[str, Setting]:
        """Rounded to a thousandth of a step or finer."""
        grain = self.spans * max_step
        grain[self._ratios] = np.minimum(grain, self._low)[self._ratios]
        numbers, digits = self.numbers(point).tolist(), 3 - np.floor(np.log10(grain))
        return {
            name: knob.setting(round(number, int(places)))
            for (name, knob), number, places in zip(self.knobs.items(), numbers, digits, strict=True)
        }

    def steps(self, max_step: float) -> Floats:
        """In each knob's own units. A whole number may always move by one, and an unordered choice freely."""
        steps = max_step * self.spans
        allowed = np.where(self.is_whole, np.maximum(1, np.floor(steps + 1e-9)), 0.999 * steps)
        return np.asarray(np.where(self.is_ordered, allowed, self.spans))

    def reach(self, point: Floats, max_step: float) -> Floats:
        """The lowest and the highest point that may follow this one."""
        ends = self.numbers(point) + np.outer([-1, 1], self.steps(max_step))
        return self.places(np.clip(ends, self._low, self._high))

    def snapped(self, points: Floats) -> Floats:
        return self.places(self.numbers(points)) if self.is_whole.any() else points

    def features(self, points: Floats) -> Floats:
        """A slope per knob, a bend per knob, and a flag per unordered option. The start's are all 0."""
        return self._raw_features(points) - self._at_start

    def _raw_features(self, points: Floats) -> Floats:
        chosen = np.round(points[..., self._owners] * self.spans[self._owners]) == self._options
        bends = (points - 0.5) ** 2 * self.is_ordered
        return np.concatenate([points * self.is_ordered, bends, chosen], axis=-1)

    @property
    def prior(self) -> tuple[Floats, Floats]:
        """The mean and standard deviation of each feature's effect on difficulty."""
        swing, count = SWING / len(self.knobs) ** SHARING, len(self.knobs)
        expected = np.where(self.is_whole, np.minimum(swing, PER_LEVEL * self.spans), swing)
        options = np.ones(len(self._owners))
        slopes = np.where(self.harder, 0.6, 1) * np.sqrt(expected * swing)
        return (
            np.concatenate([expected * self.harder, np.zeros(count + len(options))]),
            np.concatenate([slopes, BEND * expected, options]),
        )
