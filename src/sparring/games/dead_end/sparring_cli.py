"""Dead End on the command line. Every command loads this file, so it imports nothing slow."""

from typing import Annotated, Any

from typer import Option


def game_options(
    dogs: Annotated[int | None, Option(metavar="N", help="How many. Default: 4.")] = None,
) -> dict[str, Any]:
    return {"dogs": dogs}
