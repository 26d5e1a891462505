"""The options that say which maze, for every command that takes one."""

import functools
import inspect
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import sparring
from sparring.core.errors import SparringError

if TYPE_CHECKING:
    from sparring.games.pacman import Maze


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
) -> "Maze | None":
    if not maze and (walls or start or ghost_start):
        raise SparringError("--walls, --start and --ghost-start need --maze.")
    cells = [_cell(one) for one in ghost_start or ()]
    return sparring.load_maze(maze, walls, _cell(start) if start else None, cells) if maze else None


def _cell(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d+)\s*,\s*(\d+)\s*", text)):
        raise SparringError(f"A cell is two whole numbers, such as 3,12, not {text!r}.")
    return int(found[1]), int(found[2])


def with_maze(command: Callable[..., None]) -> Callable[..., None]:
    """Puts the options above in place of the command's parameter `maze`, which gets what they name."""
    options, signature = inspect.signature(_maze_from).parameters, inspect.signature(command)
    is_required = signature.parameters["maze"].default is inspect.Parameter.empty

    @functools.wraps(command)
    def run(**given: Any) -> None:
        maze = _maze_from(**{name: given.pop(name) for name in options})
        if is_required and not maze:
            raise SparringError("Name the maze with --maze.")
        command(**given, maze=maze)

    parameters = [
        one.replace(kind=one.KEYWORD_ONLY)
        for name, parameter in signature.parameters.items()
        for one in (options.values() if name == "maze" else [parameter])
    ]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in parameters}
    return run
