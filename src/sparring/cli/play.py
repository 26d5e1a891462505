"""`sparring play` and `sparring history`."""

from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from typer import Option

import sparring
from sparring.cli.mazes import with_maze
from sparring.cli.options import Data, GameName, Ghosts, Maze, Person, RulesName, Seed
from sparring.core.files import check_destination


@with_maze
def play(
    game: GameName = "pacman",
    rules: RulesName = "arcade",
    maze: Maze = None,
    ghosts: Ghosts = None,
    player: Person = "me",
    data: Data = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="On 127.0.0.1; 0 picks a free one.")
    ] = 8765,
    browser: Annotated[bool, Option(help="Open the page.")] = True,
    seed: Seed = 0,
) -> None:
    """Play in the browser against opponents that adapt to you."""
    from sparring.cli.output import working

    with ExitStack() as starting:
        starting.enter_context(working("Starting"))

        def announce(address: str) -> None:
            starting.close()
            print(f"Play at {address} and press Ctrl-C here to stop.", flush=True)

        chosen = sparring.load_game(game, rules=rules, maze=maze, ghosts=ghosts)
        sparring.play(chosen, player=player, data=data, port=port, browser=browser, seed=seed, ready=announce)


@with_maze
def history(
    out: Annotated[Path, Option(metavar="LOG", help="The CSV file to write.")],
    game: GameName = "pacman",
    rules: RulesName = "arcade",
    maze: Maze = None,
    ghosts: Ghosts = None,
    player: Person = "me",
    data: Data = None,
) -> None:
    """Export the rounds you have played as a log."""
    chosen = sparring.load_game(game, rules=rules, maze=maze, ghosts=ghosts)
    with closing(sparring.Director.open(chosen, data=data)) as director:
        check_destination(out, maze)
        director.export(player, out)
    print(f"Wrote {out}")
