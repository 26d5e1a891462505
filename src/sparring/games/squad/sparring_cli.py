"""Squad on the command line. Every command loads this file, so it imports nothing slow."""

from typing import Annotated, Any

from typer import Option


def game_options(
    aim: Annotated[
        str | None, Option(metavar="low-error|goal", help="What the allies adapt towards.")
    ] = None,
    catch_rate: float | None = None,
) -> dict[str, Any]:
    """Whoever gives the command a catch rate wants the allies to aim at it."""
    return {"aim": aim or (None if catch_rate is None else "goal")}
