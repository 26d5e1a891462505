"""Gymnasium vector environments that step all their rounds in one compiled call."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from sparring.core.errors import SparringError
from sparring.core.game import Game
from sparring.envs.sides import RENDERING, NpcSide, PlayerSide, Side
from sparring.games import DEFAULT_GAME

Array = NDArray[Any]


class BatchedEnv(VectorEnv[Array, Array, Array]):
    """Each agent of each round is one of its environments. A round that ends restarts on the next step."""

    metadata = {**RENDERING, "autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, side: Side, render_mode: str | None) -> None:
        self._side, self.render_mode, rounds = side, render_mode, len(side.arena.over)
        self._generators = np.random.default_rng().spawn(rounds)
        self.num_envs = rounds * len(side.agents)
        self.single_observation_space, self.single_action_space = side.spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Round i takes `seed` + i, as Gymnasium's own vector environments do."""
        if seed is not None:
            seeds = seed + np.arange(len(self._generators)) if np.ndim(seed) == 0 else np.asarray(seed)
            if len(seeds) != len(self._generators):
                raise SparringError(f"Give one seed, or one for each of the {len(self._generators)} rounds.")
            self._generators = [np.random.default_rng(one) for one in seeds]
        self._side.start(self._generators)
        return self._side.observe().reshape(self.num_envs, -1), {}

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        side, were_over = self._side, self._side.arena.over
        rewards = side.act(actions)
        if were_over.any():
            side.start(self._generators, were_over)
        terminated, truncated = (flags.ravel() for flags in side.endings())
        infos: dict[str, Any] = {}
        if (ended := terminated | truncated).any():
            infos = {"outcome": side.outcomes().repeat(len(side.agents)), "_outcome": ended}
        return side.observe().reshape(self.num_envs, -1), rewards.ravel(), terminated, truncated, infos

    def render(self) -> Any:
        pictures = map(self._side.arena.picture, range(len(self._generators)))
        return tuple(one for one in pictures for _ in self._side.agents) if self.render_mode else None


def player_vector_env(
    num_envs: int, game: str | Game = DEFAULT_GAME, render_mode: str | None = None, **options: Any
) -> BatchedEnv:
    """`PlayerEnv`, this many times."""
    return BatchedEnv(PlayerSide(game, num_envs, render_mode, **options), render_mode)


def npc_vector_env(
    rounds: int,
    game: str | Game = DEFAULT_GAME,
    player: str | None = None,
    render_mode: str | None = None,
    **options: Any,
) -> BatchedEnv:
    """`NpcEnv`, this many times: the first round's NPCs, then the second's, and so on."""
    return BatchedEnv(NpcSide(game, rounds, render_mode, player, **options), render_mode)
