"""Knobs as numbers. A point has a place from 0 to 1 for each knob; its features are what models weigh."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.knob import Knob, Setting

# Before any rounds: the log-odds from a lone knob's easy end to its hard one, and how it shrinks with more.
SWING, SHARING = 8.0, 0.7
BEND = 0.4  # of that: how far from straight a knob's effect may be


class Dials:
    def __init__(self, knobs: Mapping[str, Knob]) -> None:
        self.knobs = knobs
        self._low, high = np.reshape([knob.bounds for knob in knobs.values()], (-1, 2)).T
        self.spans = high - self._low
        self.is_whole = np.array([knob.is_whole for knob in knobs.values()], bool)
        self.is_choice = np.array([bool(knob.choices) for knob in knobs.values()], bool)
        self.harder = np.array([{"up": 1, "down": -1, None: 0}[knob.harder] for knob in knobs.values()])
        self.is_ordered = ~self.is_choice | (self.harder != 0)
        self.start = (np.array([knob.number(knob.first) for knob in knobs.values()]) - self._low) / self.spans
        options = [(index, n) for index, knob in enumerate(knobs.values()) for n in range(len(knob.choices))]
        self._owners, self._options = np.reshape(options, (-1, 2)).astype(int).T
        self._at_start = self._raw_features(self.start)

    def points(self, columns: Mapping[str, Sequence[Setting | None]], count: int) -> Floats:
        """A knob that did not exist yet counts as at its start. Its bounds may once have been wider."""
        numbers = [
            knob.numbers(columns[name]) if name in columns else [math.nan] * count
            for name, knob in self.knobs.items()
        ]
        points = (np.array(numbers, float).T - self._low) / self.spans
        return np.asarray(np.where(np.isnan(points), self.start, np.clip(points, -0.5, 1.5)))

    def settings(self, point: Floats, max_step: float) -> dict[str, Setting]:
        """Rounded to a thousandth of a step or finer."""
        numbers, digits = self._low + point * self.spans, 3 - np.floor(np.log10(self.spans * max_step))
        return {
            name: knob.setting(round(number, int(places)))
            for (name, knob), number, places in zip(self.knobs.items(), numbers.tolist(), digits, strict=True)
        }

    def steps(self, max_step: float) -> Floats:
        """A whole number may always move by one, and a choice with no order to any other."""
        whole = np.maximum(1, np.floor(max_step * self.spans + 1e-9)) / self.spans
        return np.where(self.is_ordered, np.where(self.is_whole, whole, 0.999 * max_step), 1)

    def snapped(self, points: Floats) -> Floats:
        return np.where(self.is_whole, np.round(points * self.spans) / self.spans, points)

    def features(self, points: Floats) -> Floats:
        """A slope per knob, a bend per knob, and a flag per option. The start's are all 0."""
        return self._raw_features(points) - self._at_start

    def _raw_features(self, points: Floats) -> Floats:
        chosen = np.round(points[..., self._owners] * self.spans[self._owners]) == self._options
        return np.concatenate(
            [points * self.is_ordered, (points - 0.5) ** 2 * ~self.is_choice, chosen], axis=-1
        )

    @property
    def prior(self) -> tuple[Floats, Floats]:
        """The mean and standard deviation of each feature's effect on difficulty."""
        swing, count = SWING / len(self.knobs) ** SHARING, len(self.knobs)
        options = np.where(self.is_ordered, 0.3, 1.0)[self._owners]
        return (
            np.concatenate([swing * self.harder, np.zeros(count + len(options))]),
            np.concatenate([swing * np.where(self.harder, 0.6, 1), np.full(count, BEND * swing), options]),
        )
