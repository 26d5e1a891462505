"""A game from the player's side or the NPCs', many rounds at once. The environments are faces on these."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box, Discrete
from numpy.typing import NDArray

from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.errors import SparringError, choose
from sparring.core.game import Game, simulated
from sparring.core.registry import load_game
from sparring.core.round import CAUGHT, OUTCOMES, TIMEOUT
from sparring.core.simulator import Bot
from sparring.simulators.kernels.batch import MOVES

RENDERING = {"render_modes": ["rgb_array"], "render_fps": 7}
MOST_ROUNDS = 100_000  # side by side


class Side(ABC):
    """Arrays are indexed [round, agent]."""

    agents: Sequence[str]
    moves: Sequence[str]

    def __init__(self, game: str | Game, count: int, render_mode: str | None, **options: Any) -> None:
        if render_mode not in (None, "rgb_array"):
            raise SparringError(f"render_mode must be None or 'rgb_array', not {render_mode!r}.")
        if not (isinstance(count, int | np.integer) and 1 <= count <= MOST_ROUNDS):
            raise SparringError(
                f"From 1 to {MOST_ROUNDS:,} rounds can be played side by side, not {count!r}."
            )
        if options and not isinstance(game, str):
            raise SparringError(f"Give {', '.join(options)} to `load_game`, or name the game instead.")
        self.game = simulated(load_game(game, **options) if isinstance(game, str) else game, "An environment")
        self.arena, self._count, self._is_started = self.game.arena(count), count, False
        self._played = self.arena.played()

    def spaces(self) -> tuple[Box[np.float32], Discrete[np.int64]]:
        """One agent's. The last action is standing still."""
        return Box(0, 1, self.observe().shape[-1:], np.float32), Discrete(len(self.moves) + 1)

    def start(self, generators: Sequence[np.random.Generator], which: Bools | None = None) -> None:
        seeds = np.zeros(self._count, np.uint64)
        for index in range(self._count) if which is None else np.flatnonzero(which).tolist():
            seeds[index] = generators[index].integers(2**48)
        self.arena.start(seeds, which)
        self._played, self._is_started = self.arena.played(), True

    def act(self, actions: Any) -> Floats:
        """Play a step and give the rewards."""
        moves, count, last = np.asarray(actions), self._count * len(self.agents), len(self.moves)
        if not self._is_started:
            raise SparringError("Call reset before step.")
        if moves.dtype.kind not in "iu" or moves.size != count or not 0 <= moves.min() <= moves.max() <= last:
            raise SparringError(
                f"A step takes a whole number from 0 to {last} for each agent, not {actions!r:.80}."
            )
        before = self._worth()
        self._advance(moves.reshape(self._count, -1))
        self._played = self.arena.played()
        return self._each(self._worth() - before)

    def endings(self) -> tuple[Bools, Bools]:
        """Terminated and truncated."""
        truncated = self._played.outcome[0] == TIMEOUT
        return self._each(self.arena.over & ~truncated), self._each(truncated)

    def outcomes(self) -> NDArray[np.object_]:
        """None for a round under way."""
        return np.array([*OUTCOMES, None])[np.where(self.arena.over, self._played.outcome[0], -1)]

    def info(self) -> dict[str, Any]:
        """On a lone round."""
        return {"outcome": self.outcomes().item()} if self.arena.over.item() else {}

    def _each(self, values: NDArray[Any]) -> NDArray[Any]:
        return values[:, None].repeat(len(self.agents), axis=1)

    @abstractmethod
    def observe(self) -> NDArray[np.float32]: ...

    @abstractmethod
    def _advance(self, moves: Ints) -> None: ...

    @abstractmethod
    def _worth(self) -> Floats:
        """The rewards of each round so far."""


class PlayerSide(Side):
    agents = ("player",)

    def __init__(self, game: str | Game, count: int, render_mode: str | None, **options: Any) -> None:
        super().__init__(game, count, render_mode, **options)
        self.moves, self._setup = self.game.moves, self.game.pack(self.game.start.brains)[None]

    def observe(self) -> NDArray[np.float32]:
        return self.arena.observations()[:, None]

    def _advance(self, moves: Ints) -> None:
        self.arena.step(self._setup, moves[:, 0])

    def _worth(self) -> Floats:
        return np.asarray(self._played.measures["score"][0])


class NpcSide(Side):
    def __init__(
        self, game: str | Game, count: int, render_mode: str | None, player: str | None, **options: Any
    ) -> None:
        super().__init__(game, count, render_mode, **options)
        self.agents, self.moves = self.game.npcs, MOVES
        self._bot = choose("bot", player or self.game.bot, {name: Bot(name) for name in self.game.bots})

    def observe(self) -> NDArray[np.float32]:
        return self.arena.npc_observations()

    def _advance(self, moves: Ints) -> None:
        self.arena.advance(self.game.steered(moves), self._bot, math.ceil(self.game.scale.tick))

    def _worth(self) -> Floats:
        return np.where(self.arena.over, np.where(self._played.outcome[0] == CAUGHT, 1.0, -1.0), 0.0)
