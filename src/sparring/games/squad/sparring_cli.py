"""Squad on the command line. Every command loads this file, so it imports nothing slow."""

from typing import Annotated, Any

from typer import Option


def game_options(
    aim: Annotated[
        str | None, Option(metavar="low-error|goal", help="What the allies adapt towards.")
    ] = None,
    endless: Annotated[bool | None, Option("--endless", help="Hold out against wave after wave.")] = None,
    catch_rate: float | None = None,
) -> dict[str, Any]:
    """Whoever gives the command a catch rate wants the allies to aim at it, unless the waves do."""
    return {"aim": aim or (None if catch_rate is None or endless else "goal"), "endless": endless}
