"""`sparring face install`."""

from typing import Annotated

from typer import Option, Typer

face = Typer(help="Read expressions from a player's camera.", no_args_is_help=True, rich_markup_mode=None)


@face.command()
def install(
    data: Annotated[
        str | None, Option("--data", metavar="DIR", help="Where to keep it. Default: your data folder.")
    ] = None,
) -> None:
    """Install the face model, MediaPipe Face Mesh. Needs npm."""
    from sparring.cli.output import results, working
    from sparring.server.face import install_face

    with working("Installing the face model"):
        folder = install_face(data)
    results.print(f"The face model is in {folder}")
