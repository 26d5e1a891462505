"""A Python game's checkpoints, answered on a thread so that its loop never waits."""

import logging
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Lock
from typing import Any

from sparring.core.change import Change
from sparring.core.errors import ConflictError, SparringError, reported_as
from sparring.core.round import Result
from sparring.core.setup import Setup

MOST_ROUNDS = 10_000  # that are followed at once, since a game need not report a round


@dataclass
class RoundUnderWay:
    taken: list[Change] = field(default_factory=list)
    waiting: Change | None = None
    answering: Future[Change | None] | None = None
    has_warned: bool = False


class RoundsUnderWay:
    """Keeps each round's newest answer, and the changes that the game has taken, until it is reported."""

    def __init__(self, adjust: Callable[[Setup, Result], Change | None]) -> None:
        self._adjust, self._thread = adjust, ThreadPoolExecutor(1, "checkpoints")
        self._rounds, self._lock = dict[str, RoundUnderWay](), Lock()

    def ask(self, setup: Setup, time: float, parts: Mapping[str, Any]) -> Future[Change | None]:
        with self._lock:
            round = self._rounds[setup.id] = self._rounds.pop(setup.id, RoundUnderWay())
            if len(self._rounds) > MOST_ROUNDS:
                del self._rounds[next(iter(self._rounds))]
            if not round.answering or round.answering.done():
                with reported_as("The checkpoint", Result):
                    so_far = Result(
                        **{**parts, "duration": time, "outcome": "timeout", "changes": round.taken}
                    )
                round.answering = self._thread.submit(self._answer, round, setup, so_far)
            return round.answering

    def take(self, setup: Setup, time: float, totals: Mapping[str, Any]) -> Change | None:
        with self._lock:
            if not ((round := self._rounds.get(setup.id)) and round.waiting):
                return None
            with reported_as("The change", Change):
                change = Change(**{**dict(round.waiting), **totals, "time": max(time, round.waiting.time)})
            round.taken, round.waiting = [*round.taken, change], None
            return change.model_copy(deep=True)

    def taken(self, setup: Setup) -> list[Change]:
        with self._lock:
            return self._rounds.get(setup.id, RoundUnderWay()).taken

    def finish(self, setup: Setup) -> None:
        with self._lock:
            self._rounds.pop(setup.id, None)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _answer(self, round: RoundUnderWay, setup: Setup, so_far: Result) -> Change | None:
        try:
            change = self._adjust(setup, so_far)
        except Exception as error:
            # Few games look at the future. A report may well overtake its round's last checkpoint.
            if not (round.has_warned or isinstance(error, ConflictError)):
                round.has_warned, is_fault = True, not isinstance(error, SparringError)
                logging.getLogger("sparring").warning("A checkpoint failed. %s", error, exc_info=is_fault)
            raise
        with self._lock:  # one that was worked out for NPCs who have changed since is of no use
            round.waiting = change if len(round.taken) == len(so_far.changes) else None
            return round.waiting
