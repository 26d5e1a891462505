"""Starting the server on this machine."""

import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from sparring.core.errors import SparringError
from sparring.core.game import Game
from sparring.core.goal import Goal
from sparring.core.registry import load_game
from sparring.director import Director
from sparring.server.play.app import create_app
from sparring.server.warming import compile_kernels
from sparring.server.web import LOOPBACK, address_of, has_page, listen, run_server

LARGEST_MESSAGE = 32_000  # bytes


def play(
    game: str | Game = "pacman",
    *,
    method: str | None = None,
    goal: Goal | None = None,
    player: str = "me",
    data: str | Path | None = None,
    port: int = 8765,
    browser: bool = True,
    seed: int = 0,
    ready: Callable[[str], None] = print,
) -> None:
    """Serve a game to this machine's browser until Ctrl-C. `ready` is given its address; port 0 picks any.

    Pac-Man, if given by name, is played under the arcade rules.
    """
    game = load_game(game, for_people=True) if isinstance(game, str) else game
    if not has_page(game):
        raise SparringError(
            f"The page cannot draw {game.description.name}. Play it through `sparring serve`."
        )
    with (
        listen(LOOPBACK, port) as listener,
        closing(Director.open(game, data=data, method=method, goal=goal, seed=seed)) as director,
    ):
        director.preferences(player)  # refuses a bad name here rather than in the page
        compile_kernels(game)
        director.preview(player, wait=False)  # online learning first evolves its networks
        address = address_of(listener, LOOPBACK)
        ready(address)
        if browser:
            _open_browser(address)
        run_server(create_app(director, player, data), listener, ws_max_size=LARGEST_MESSAGE)


def _open_browser(address: str) -> None:
    """In a thread, because a text-mode browser would keep this one until it quits."""
    threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
