"""The features of a point of knobs, which a rating weighs, and their prior."""

import numpy as np

from sparring.adapt.space import KnobBlock
from sparring.core.arrays import Floats

# Before any rounds: the levels from a lone knob's easy end to its hard one, and how that shrinks with more.
SWING, SHARING = 8.0, 0.7
PER_VALUE = 1.5  # at most, for a knob with few values; or the next would never seem worth a try
BEND = 0.4  # of the swing: how far from straight a knob's effect may be


class KnobEncoder:
    """A slope per knob, a bend per knob, and a flag per unordered option. The start's are all 0."""

    def __init__(self, knobs: KnobBlock) -> None:
        self.knobs = knobs
        options = [
            (int(knob), option)
            for knob in np.flatnonzero(~knobs.is_ordered)
            for option in range(int(knobs.spans[knob]) + 1)
        ]
        self._owners, self._options = np.reshape(options, (-1, 2)).astype(int).T
        self._at_start = self._raw_features(knobs.start)
        self.size = len(self._at_start)

    def features(self, points: Floats) -> Floats:
        return self._raw_features(points) - self._at_start

    def _raw_features(self, points: Floats) -> Floats:
        knobs = self.knobs
        chosen = np.round(points[..., self._owners] * knobs.spans[self._owners]) == self._options
        bends = (points - 0.5) ** 2 * knobs.is_ordered
        return np.concatenate([points * knobs.is_ordered, bends, chosen], axis=-1)

    def prior(self, harder: Floats) -> tuple[Floats, Floats]:
        """The mean and standard deviation of each feature's effect, given each knob's direction or 0."""
        knobs, count = self.knobs, len(self.knobs.axes)
        swing = SWING / max(count, 1) ** SHARING
        expected = np.where(knobs.is_whole, np.minimum(swing, PER_VALUE * knobs.spans), swing)
        options = np.ones(len(self._owners))
        slopes = np.where(harder, 0.6, 1) * np.sqrt(expected * swing)
        return (
            np.concatenate([expected * harder, np.zeros(count + len(options))]),
            np.concatenate([slopes, BEND * expected, options]),
        )
