"""The options that say which game and which maze, for every command that takes them."""

import functools
import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import sparring
from sparring.cli.options import Maze, RulesName
from sparring.core.errors import SparringError
from sparring.core.files import check_destination

if TYPE_CHECKING:
    from sparring.core.game import Game
    from sparring.games.pacman import Maze as LoadedMaze

Command = Callable[..., Any]


def _expanding(name: str, build: Command, shared: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Puts the parameters of `build` in place of a command's parameter `name`, which gets what they build.

    `build` also sees those of the command's own parameters that are `shared`.
    """

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own, default = signature.parameters, signature.parameters[name].default
        added = {key: one for key, one in inspect.signature(build).parameters.items() if key not in shared}
        added[name] = added[name].replace(default=default)

        @functools.wraps(command)
        def run(**given: Any) -> Any:
            seen = {key: given.pop(key) for key in added} | {key: given.get(key) for key in shared}
            return command(**given, **{name: build(**seen)})

        parameters = [
            one.replace(kind=one.KEYWORD_ONLY)
            for key, parameter in own.items()
            for one in (added.values() if key == name else [parameter])
        ]
        run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {one.name: one.annotation for one in parameters}
        return run

    return decorate


def _maze_from(
    maze: Annotated[
        str | None,
        Option(
            metavar="FILE", help="A .lay, .map, .tmx or Tiled .json file, or built in: 2007, 2004, arcade."
        ),
    ] = None,
    walls: Annotated[
        str | None, Option(metavar="TILES", help="A Tiled map's wall ids, such as 1-6,8.")
    ] = None,
    start: Annotated[str | None, Option(metavar="X,Y", help="The player's cell in a map of tiles.")] = None,
    ghost_start: Annotated[
        list[str] | None, Option(metavar="X,Y", help="A ghost's; repeat it for more.")
    ] = None,
) -> "LoadedMaze | None":
    if not maze and (walls or start or ghost_start):
        raise SparringError("--walls, --start and --ghost-start need --maze.")
    cells = [_cell(one) for one in ghost_start or ()]
    return sparring.load_maze(maze, walls, _cell(start) if start else None, cells) if maze else None


def _cell(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d+)\s*,\s*(\d+)\s*", text)):
        raise SparringError(f"A cell is two whole numbers, such as 3,12, not {text!r}.")
    return int(found[1]), int(found[2])


with_maze = _expanding("maze", _maze_from)


def with_game(
    *, for_people: bool = False, starting: bool = False, own: bool = False
) -> Callable[[Command], Command]:
    """With `starting`, the command's `opponents` are the game's first. With `own`, a file passes through."""

    @with_maze
    def load(
        game: Annotated[str, Argument(metavar="GAME", help="pacman, dead-end, squad or a plug-in's.")],
        rules: RulesName = None,
        maze: Maze = None,
        ghosts: Annotated[
            int | None, Option(metavar="N", help="How many. Default: one per G in the maze.")
        ] = None,
        dogs: Annotated[int | None, Option(metavar="N", help="How many, in Dead End. Default: 4.")] = None,
        aim: Annotated[
            str | None, Option(metavar="low-error|goal", help="What Squad's allies adapt towards.")
        ] = None,
        opponents: Any = None,
        out: Any = None,
        catch_rate: Any = None,
    ) -> "Game | str":
        from sparring.core.game import simulated

        if Path(game).suffix:
            if not own:
                raise SparringError(
                    f"{game}: this command plays a built-in game. Yours runs with `sparring serve`."
                )
            return game
        first = opponents if starting else None
        if game == "squad" and catch_rate is not None:
            aim = aim or "goal"
        if out and out.is_file():
            check_destination(out, maze, first)
        options = {
            "rules": rules,
            "maze": maze,
            "ghosts": ghosts,
            "dogs": dogs,
            "aim": aim,
            "opponents": first,
        }
        loaded = sparring.load_game(game, for_people=for_people, **options)
        return loaded if own else simulated(loaded, "This command")

    return _expanding("game", load, shared=("opponents", "out", "catch_rate"))
