"""A game as a Gymnasium environment, in which the agent is the player."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from sparring.core.game import Game
from sparring.envs.sides import RENDERING, PlayerSide
from sparring.games import DEFAULT_GAME

Observation = NDArray[np.float32]


class PlayerEnv(gymnasium.Env[Observation, np.int64]):
    """The reward is the score gained. `options` are the game's own, such as `rules` and `opponents`."""

    metadata = RENDERING

    def __init__(
        self, game: str | Game = DEFAULT_GAME, render_mode: str | None = None, **options: Any
    ) -> None:
        self._side, self.render_mode = PlayerSide(game, 1, render_mode, **options), render_mode
        self.observation_space, self.action_space = self._side.spaces()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._side.start([self.np_random])
        return self._side.observe()[0, 0], {}

    def step(self, action: np.int64) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        reward, (terminated, truncated) = self._side.act(action).item(), self._side.endings()
        return self._side.observe()[0, 0], reward, terminated.item(), truncated.item(), self._side.info()

    def render(self) -> Any:
        return self._side.arena.picture(0) if self.render_mode else None
