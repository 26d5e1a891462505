"""The seam between the director and ways of adapting."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable

from sparring.core.goal import Goal
from sparring.core.round import Round
from sparring.core.setup import Setup

Snapshot = dict[str, Any]  # JSON: what a method has learned about one player. It starts empty.


class Method(Protocol):
    """Holds no state of its own: each call is a pure function of its arguments."""

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        """Take in a reported round, within milliseconds. Stored in one transaction with the round."""

    def propose(self, snapshot: Snapshot, goal: Goal, seed: int) -> Setup:
        """The next setup, at once."""


@runtime_checkable
class Rehearsing(Method, Protocol):
    """A method that also thinks between rounds."""

    @property
    def memory(self) -> int:
        """How many of the latest rounds it needs."""

    def rehearse(self, snapshot: Snapshot, rounds: Sequence[Round], goal: Goal, seed: int) -> Snapshot:
        """Slow work, with a budget in simulated rounds rather than seconds, so that seeds hold."""
