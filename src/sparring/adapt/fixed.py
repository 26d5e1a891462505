"""Not adapting, as a method."""

import numpy as np

from sparring.core.game import Game
from sparring.core.goal import Goal
from sparring.core.method import Snapshot
from sparring.core.round import Round
from sparring.core.setup import Setup


class Fixed:
    """Always the same setup: the one given, or else the game's start."""

    def __init__(self, game: Game, setup: Setup | None = None) -> None:
        start = np.array([axis.start for axis in game.space.axes])
        reason = f"The {game.description.opponents} do not adapt."
        self._setup = setup or Setup(brains=game.space.brains(start), reason=reason)

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        return snapshot

    def propose(self, snapshot: Snapshot, goal: Goal, seed: int) -> Setup:
        return self._setup
