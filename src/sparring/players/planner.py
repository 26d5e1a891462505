"""Cowley's look-ahead with weights learned from the player, on top of everything a twin notices."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.game import Game
from sparring.core.replay import Replay
from sparring.core.simulator import Choices
from sparring.players.twin import LAPSES, Twin

DEPTH = 6
HEED = 0.15  # how much of the hand-set weights a typical player adds to their other leanings


def hand_set(game: Game) -> Floats:
    return np.array([feature.typical for feature in game.outlook], float)


def utilities(replay: Replay, weights: Floats, depth: int) -> Floats:
    """Cowley's formula 1: the expected utility of each step's moves, or minus infinity."""
    return np.where(replay.steps.legal, replay.foresee(weights, depth) @ weights, -np.inf)


@dataclass(frozen=True)
class Planner:
    """A twin whose last features are the outlook along each move's best path, judged by `path_weights`."""

    twin: Twin
    path_weights: Floats

    @classmethod
    def typical(cls, game: Game) -> Self:
        outlook = [feature._replace(typical=HEED * feature.typical) for feature in game.outlook]
        return cls(Twin.typical([*game.features, *outlook]), HEED * hand_set(game))

    def choices(self, replay: Replay, last: int | None = None) -> Choices:
        steps = replay.steps.take(slice(-last if last else 0, None))
        outlook = replay.foresee(self.path_weights, DEPTH, last)
        return steps._replace(features=np.concatenate([steps.features, outlook], axis=-1))

    def fitted(self, replays: Sequence[Replay], passes: int = 3) -> "Planner":
        """The best paths depend on the weights, and the weights on the paths, so it takes turns."""

        def along_paths_of(planner: Planner) -> Twin:
            return self.twin.fitted(Choices.joined([planner.choices(replay).known for replay in replays]))

        planner = self
        for _ in range(passes - 1):
            twin = along_paths_of(planner)
            planner = Planner(twin, twin.mean[-len(self.path_weights) - len(LAPSES) : -len(LAPSES)])
        return replace(planner, twin=along_paths_of(planner))  # with the paths that it was fitted to
