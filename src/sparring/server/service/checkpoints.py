"""Checkpoints of rounds in progress, answered in a process that no other call waits for."""

import asyncio
from typing import Any

from starlette.exceptions import HTTPException

from sparring.core.value import Value
from sparring.director import Director
from sparring.server.schemas import Adjustment, Progress
from sparring.server.worker import Worker

PATIENCE = 10  # seconds after which an answer is too old to be of use
MOST_WAITING = 64  # checkpoints of one game


def adjust(director: Director[Any], player: str, round_id: str, body: str) -> Adjustment:
    """The worker's side."""
    so_far = Progress.model_validate_json(body).result()
    return Adjustment(change=director.adjuster.adjust(player, round_id, so_far))


class CheckpointQueue:
    """One game's. Each player has one place in it, so they take turns. The first starts the process."""

    def __init__(self, config: Value, game: str) -> None:
        self._worker, self._game, self._players = Worker(config), game, set[str]()

    async def answer(self, player: str, round_id: str, progress: Progress) -> str:
        """An `Adjustment`, as JSON."""
        if player in self._players:
            raise _later(429, "This player's last checkpoint is still being answered.")
        if len(self._players) >= MOST_WAITING:
            raise _later(503, f"{MOST_WAITING} checkpoints are already waiting.")
        self._players.add(player)
        try:
            body = progress.model_dump_json(by_alias=True, exclude={"events", "series"})
            job = self._worker.submit("adjust", self._game, player, round_id, body)
            return await asyncio.wait_for(job, PATIENCE)
        except TimeoutError:
            raise _later(503, f"This checkpoint was not answered within {PATIENCE} seconds.") from None
        finally:
            self._players.remove(player)

    def reconfigure(self, config: Value) -> None:
        """A game that has sent checkpoints is about to send more."""
        was_running = self._worker.is_running
        self._worker.reconfigure(config)
        if was_running:
            self._worker.start()

    def close(self) -> None:
        self._worker.close()


def _later(status: int, cause: str) -> HTTPException:
    return HTTPException(status, f"{cause} Play on, and send a newer one.", {"Retry-After": "1"})
