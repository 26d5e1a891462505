"""Starting the server on this machine."""

import errno
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import uvicorn

from sparring.core.errors import SparringError
from sparring.core.game import Game
from sparring.core.registry import load_game
from sparring.core.seeds import round_seeds
from sparring.core.simulator import Bot
from sparring.director import Director
from sparring.players.planner import hand_set
from sparring.server.app import create_app

HOST = "127.0.0.1"
LARGEST_MESSAGE = 4_096  # bytes


def play(
    game: str | Game = "pacman",
    *,
    player: str = "me",
    data: str | Path | None = None,
    port: int = 8765,
    browser: bool = True,
    seed: int = 0,
    ready: Callable[[str], None] = print,
) -> None:
    """Serve a game to this machine's browser until Ctrl-C. `ready` is given its address; port 0 picks any.

    A game given by name is played under its arcade rules.
    """
    game = load_game(game, rules="arcade") if isinstance(game, str) else game
    with _listen(port) as listener, closing(Director.open(game, data=data, seed=seed)) as director:
        director.preferences(player)  # refuses a bad name here rather than in the page
        _compile(game)
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        config = uvicorn.Config(
            create_app(director, player), log_level="warning", ws_max_size=LARGEST_MESSAGE
        )
        ready(address)
        if browser:
            _open_browser(address)
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except (OSError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            cause = f"Port {port} is already in use, perhaps by another Sparring. Stop that program"
            raise SparringError(f"{cause}, or choose another port with --port.") from error
        raise SparringError(f"Cannot listen on port {port}: {error}. Choose another with --port.") from error


def _open_browser(address: str) -> None:
    """In a thread, because a text-mode browser would keep this one until it quits."""
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()


def _compile(game: Game) -> None:
    """Use every kernel once, so that nothing compiles in the middle of a round."""
    brains = next(iter(game.scripts.values()))
    game.play(game.pack(brains)[None], Bot(game.bots[0]), round_seeds(1))
    match = game.match(brains, seed=0)
    match.step(None)
    match.frame()
    match.played()
    match.replay().foresee(hand_set(game), depth=1)
