"""What the search asks of a predictor."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

import numpy as np

from sparring.adapt.space import Block, ParameterSpace
from sparring.core.arrays import Bools, Floats


class Predictor(ABC):
    """Cheap to ask: any slow fitting or simulating has been done.

    Attributes:
        home: The most interesting point known.
        direction: From easier to harder, with the axis that matters most at 1.
        is_unsure: The axes whose direction is still to be found by trying them.
    """

    home: Floats
    direction: Floats
    is_unsure: Bools

    @abstractmethod
    def levels(self, points: Floats) -> Floats:
        """The objective's level to expect at each point, allowing for all that is uncertain."""

    def level_at(self, point: Floats) -> float:
        """The best estimate for one point, which may have been measured by itself."""
        return float(self.levels(point))

    def changes(self, before: Floats, after: Floats) -> Floats:
        """The level that each axis's move adds by itself."""
        alone = np.where(np.eye(len(before), dtype=bool), after, before)
        return np.asarray(self.levels(alone) - self.levels(before))

    def origins(self, last: Floats | None, rng: np.random.Generator) -> Floats:
        """Points at or near home for the search to start from, the preferred one first."""
        return self.home[None]


class Sum(Predictor):
    """A predictor for the whole space, from those of its blocks. Other axes stay as in `rest`."""

    def __init__(self, space: ParameterSpace, parts: Mapping[Block, Predictor], rest: Floats) -> None:
        self._space, self._parts, self._rest = space, parts, rest
        self._sliced = [(part, space.slices[block]) for block, part in parts.items()]
        self.home = space.joined({block: part.home for block, part in parts.items()}, rest)
        self.direction = space.joined({block: part.direction for block, part in parts.items()}, 0)
        self.is_unsure = (
            space.joined({block: part.is_unsure.astype(float) for block, part in parts.items()}, 1) > 0
        )

    def levels(self, points: Floats) -> Floats:
        nothing = np.zeros(points.shape[:-1])
        return sum((part.levels(points[..., axes]) for part, axes in self._sliced), nothing)

    def level_at(self, point: Floats) -> float:
        return sum(part.level_at(point[axes]) for part, axes in self._sliced)

    def changes(self, before: Floats, after: Floats) -> Floats:
        changes = np.zeros(len(before))
        for part, axes in self._sliced:
            changes[axes] = part.changes(before[axes], after[axes])
        return changes

    def origins(self, last: Floats | None, rng: np.random.Generator) -> Floats:
        origins = {
            block: part.origins(None if last is None else last[self._space.slices[block]], rng)
            for block, part in self._parts.items()
        }
        return self._space.joined(origins, self._rest)
