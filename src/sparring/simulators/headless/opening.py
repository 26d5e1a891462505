"""From a game to its headless build."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial

from sparring.core.game import Described, Playable, bots_of
from sparring.core.headless import Headless
from sparring.core.simulator_keys import SimulatorKeys
from sparring.core.spread import HERE, Spread
from sparring.simulators.headless.launch import launch_of
from sparring.simulators.headless.paced import WithPacing
from sparring.simulators.headless.plugin import Plugin
from sparring.simulators.headless.program import Program
from sparring.simulators.headless.remote import Remote

_usual_spread = ContextVar("spread", default=HERE)


def headless_of(game: Described, spread: Spread | None = None) -> Headless | None:
    """A new one, which the caller closes, or None if the game has none. Nothing is started yet.

    Args:
        game: One whose file has a `[simulator]`, or a plug-in with `bots` and `play_round`.
        spread: Where it plays, as `cluster.spreading` gives. By default here, unless `playing_on` another.
    """
    make: Callable[[], Headless]
    if keys := game.description.simulator:
        make = partial(_program, keys)
    elif isinstance(game, Playable) and bots_of(game):
        make = partial(Plugin, game)
    else:
        return None
    spread = spread or _usual_spread.get()
    headless = make() if spread is HERE else Remote(make, spread)
    return WithPacing(headless, game.description) if game.description.pacing_in(None) else headless


@contextmanager
def playing_on(spread: Spread) -> Iterator[None]:
    """Send a method's rehearsals to a cluster. A method is made from the game alone, so cannot be told."""
    token = _usual_spread.set(spread)
    try:
        yield
    finally:
        _usual_spread.reset(token)


def _program(keys: SimulatorKeys) -> Program:
    return Program(partial(launch_of, keys), keys.bots, keys.rounds)
