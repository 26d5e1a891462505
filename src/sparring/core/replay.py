"""The seam between a game's recorded rounds and models of its players."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.simulator import Choices, Trail


class Replay(Protocol):
    """One round. Every array has a row for each step on which the player had a choice."""

    @property
    def steps(self) -> Choices: ...

    @property
    def delays(self) -> Sequence[int]:
        """The numbers of steps by which a player may react late."""

    def seen(self, delay: int) -> Choices:
        """The steps as they looked to a player who sees the opponents this late."""

    @property
    def times(self) -> Floats:
        """Before the move."""

    @property
    def trail(self) -> Trail:
        """A move for every step of the round, with or without a choice."""

    @property
    def moved(self) -> Bools:
        """Whether the player's position changed, if only by a fault in the record."""

    @property
    def hunting(self) -> Bools:
        """Whether any opponent could be eaten."""

    @property
    def situations(self) -> Ints:
        """[step, level]: numbers that repeat when the player is in the same spot again, coarse to fine."""

    @property
    def faults(self) -> Mapping[str, int]:
        """What is wrong with the record, and how often."""

    def foresee(self, weights: Floats, depth: int, last: int | None = None) -> Floats:
        """[step, move, feature]: the game's `outlook` along the best path that starts with each move."""
