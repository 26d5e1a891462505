"""The games being served: their directors, and the two processes that do their slow work."""

import asyncio
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from sparring.core.errors import NotFoundError
from sparring.core.game import is_simulated
from sparring.director import Director
from sparring.server.service.jobs import Recipe
from sparring.server.warming import compile_kernels
from sparring.server.worker import Worker

Answer = TypeVar("Answer")


class Games:
    def __init__(self, sources: Sequence[str | Path], place: str, seed: int) -> None:
        recipe = Recipe.of(sources, place, seed)
        self.store, self.directors = recipe.open()
        for director in self.directors.values():
            if is_simulated(director.game):
                compile_kernels(director.game)
            director.learn()  # the file may have changed since the pool was fitted
        # Apart, so that the dashboard never waits for learning, nor learning for it.
        self._learner, self._reader = Worker(recipe), Worker(recipe)
        self._learner.start()

    def __getitem__(self, game: str) -> Director[Any]:
        if game not in self.directors:
            raise NotFoundError(f"game: none called {game!r:.80} is being served.")
        return self.directors[game]

    async def call(self, work: Callable[[], Answer], *, is_heavy: bool = False) -> Answer:
        """SQLite takes one call at a time in any case, so a thread would only add a fifth to a light one."""
        return await asyncio.to_thread(work) if is_heavy or self.store.is_remote else work()

    def learn(self, game: str, player: str | None = None, context: str | None = None) -> asyncio.Future[str]:
        """In the background."""
        return self._learner.submit("learn", game, player, context)

    async def read(self, job: str, game: str, *arguments: object) -> str:
        return await self._reader.submit(job, self[game].game.description.name, *arguments)

    def close(self) -> None:
        self._learner.close()
        self._reader.close()
        self.store.close()
