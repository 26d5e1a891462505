"""Games and methods by name. Any installed package can add its own through entry points."""

import inspect
from importlib.metadata import entry_points
from typing import Any, cast

from sparring.core.errors import SparringError, choose
from sparring.core.game import Described, Game
from sparring.core.method import Method


def load_game(name: str, **options: Any) -> Game:
    """The game registered under `sparring.games`. Options that are None keep the game's defaults."""
    given = {option: value for option, value in options.items() if value is not None}
    make = _load("game", name)
    try:
        inspect.signature(make).bind(**given)
    except TypeError as error:
        raise SparringError(f"The game {name} does not take these options: it {error}.") from error
    return cast(Game, make(**given))


def load_method(name: str, game: Described) -> Method:
    """The method registered under `sparring.methods`, made for this game."""
    return cast(Method, _load("method", name)(game))


def _load(kind: str, name: str) -> Any:
    return choose(kind, name, {entry.name: entry for entry in entry_points(group=f"sparring.{kind}s")}).load()
