"""A rating, as the search sees it."""

from typing import Any

import numpy as np

from sparring.adapt.predictors.base import Predictor
from sparring.adapt.predictors.rating import Outlook, Rating
from sparring.core.arrays import Bools, Floats

VARIETY = 0.07  # of each range. Knobs that always moved together could never be told apart
PERSISTENCE = 0.85  # of that variety from round to round, since every change is felt as a swing
CURIOSITY = 0.15  # the share of rounds that try another choice, for the same reason
ALTERNATIVES = 8  # origins, in case whole numbers or choices leave the first short of the goal


class KnobPredictor(Predictor):
    """With no outlook, it gives just what the knobs add."""

    def __init__(self, rating: Rating[Any], outlook: Outlook | None = None) -> None:
        self._rating, (self._base, self._slope) = rating, outlook or Outlook()
        self.home, self.direction = np.array(rating.fit.home), rating.direction
        self.is_unsure = np.array(rating.fit.harder) == 0

    def levels(self, points: Floats) -> Floats:
        return self._base + self._slope * self._rating.added_by(points)

    def origins(self, last: Floats | None, rng: np.random.Generator) -> Floats:
        knobs = self._rating.encoder.knobs
        count = int(max(ALTERNATIVES, *knobs.spans[~knobs.is_ordered] + 2, 0)) if knobs.is_whole.any() else 1
        variety = np.where(knobs.is_whole, np.maximum(VARIETY, 0.3 / knobs.spans), VARIETY)
        is_kept = ~(self.is_unsure | knobs.is_whole) & (last is not None)
        kept = PERSISTENCE * is_kept
        middle = self.home if last is None else self.home + kept * self._off_the_line(last, is_kept)
        origins = middle + rng.normal(0, variety * np.sqrt(1 - kept**2), (count, len(variety)))
        for knob in np.flatnonzero(~knobs.is_ordered):
            origins[:, knob] = (
                np.resize(rng.permutation(int(knobs.spans[knob]) + 1), count) / knobs.spans[knob]
            )
            if rng.random() > CURIOSITY:
                origins[0, knob] = self.home[knob]
        return np.asarray(origins)

    def _off_the_line(self, point: Floats, among: Bools) -> Floats:
        """Only that part persists, or a whole number would never catch up with the knobs that move freely."""
        offset, direction = (point - self.home) * among, self.direction * among
        return np.asarray(offset - direction * (offset @ direction) / (direction @ direction + 1e-12))
