"""What the director needs of any game, and what a built-in one offers besides."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, TypeGuard, runtime_checkable

import polars as pl

from sparring.core.arena import Arena, Coach
from sparring.core.arrays import Floats, Ints
from sparring.core.description import Description, Scale
from sparring.core.errors import SparringError
from sparring.core.personality import Personalities
from sparring.core.replay import Replay
from sparring.core.round import Outcome, Result, Round
from sparring.core.setup import Brains, Setup
from sparring.core.simulator import Feature, Played, Players, Simulator


class Described(Protocol):
    @property
    def description(self) -> Description: ...

    @property
    def method(self) -> str:
        """The name of the method that suits it."""

    @property
    def start(self) -> Setup:
        """The setup before anything is learned."""

    def check(self, round: Round) -> None:
        """Refuse a reported round that this game cannot have played."""


@runtime_checkable
class Playable(Described, Protocol):
    """A game with no simulator, whose bots can still play it."""

    @property
    def bots(self) -> Sequence[str]: ...

    def play_round(self, setup: Setup, bot: str, seed: int) -> Result: ...


class Match(Protocol):
    """One round on the same compiled step as the simulator, for browsers and Python players."""

    @property
    def outcome(self) -> Outcome | None: ...

    def step(self, move: str | None) -> None:
        """Advance one step. With None or a blocked move the player stands still."""

    def steer(self, keys: Sequence[str]) -> None:
        """Advance one step for a person, given the keys that the page sends for this game."""

    def play_out(self, player: Players, *, events: bool = True) -> None:
        """Let a bot or a twin play to the end. That is far faster without noting `events`."""

    def view(self) -> Any:
        """What a Python player sees."""

    def frame(self) -> dict[str, Any]:
        """What a page draws, as JSON."""

    def played(self, *, traces: bool = False) -> Played:
        """The round so far, as the simulator would give it."""

    def replay(self) -> Replay:
        """The round so far. Its last step is the one about to be made, with no move known."""

    def result(self, *, trace: bool = True) -> Result:
        """The round so far, ready to report. An unfinished one counts as quit."""


class Game(Described, Simulator, Protocol):
    @property
    def scale(self) -> Scale: ...

    @property
    def moves(self) -> Sequence[str]: ...

    @property
    def bots(self) -> Sequence[str]: ...

    @property
    def bot(self) -> str:
        """The one that plays when none is named."""

    @property
    def npcs(self) -> Sequence[str]:
        """Those that have brains."""

    @property
    def opponents(self) -> Brains | None:
        """The user's own choice of brains to start from."""

    @property
    def period(self) -> int:
        """The steps over which online learning judges an NPC."""

    @property
    def scripts(self) -> Mapping[str, Brains]:
        """The scripted opponents, by name."""

    @property
    def outlook(self) -> Sequence[Feature]:
        """What looking ahead finds along a path, with weights set by hand."""

    @property
    def styles(self) -> Mapping[str, Mapping[str, float]]:
        """Each style of play, as typical weights for the features that tell them apart."""

    @property
    def page(self) -> Path | None: ...

    def replay(self, trace: pl.DataFrame) -> Replay: ...

    def scenery(self) -> dict[str, Any]:
        """What a page draws that never changes, as JSON."""

    def match(self, brains: Brains, seed: int, coach: Coach | None = None) -> Match: ...

    def with_team(self, personalities: Personalities) -> "Game":
        """The same game, in which its NPCs have these personalities."""

    def arena(self, count: int, *, traces: bool = False) -> Arena: ...

    def steered(self, moves: Ints) -> Floats:
        """Setups in which each NPC makes the move given, indexed [setup, NPC], or stays if it cannot."""


def is_simulated(game: Described) -> TypeGuard[Game]:
    return hasattr(game, "space")


def simulated(game: Described, method: str) -> Game:
    if not is_simulated(game):
        raise SparringError(f"{method} needs a simulator, and {game.description.name} has none.")
    return game


def opponents_of(source: str | Path | Setup, scripts: Mapping[str, Brains]) -> tuple[str, Setup]:
    """A name for them and their setup, from a script's name, a setup file or a setup."""
    if isinstance(source, Setup):
        return "setup", source
    if isinstance(source, str) and source in scripts:
        return source, Setup(brains=scripts[source])
    if not Path(source).exists():
        raise SparringError(
            f"There are no opponents called {str(source)!r}. "
            f"Choose from {', '.join(scripts)}, or name a setup file."
        )
    return Path(source).stem, Setup.load(source)
