"""Exporting a ladder."""

from contextlib import closing
from pathlib import Path

from sparring.core.files import check_destination
from sparring.core.ladder import Ladder
from sparring.director.director import Director
from sparring.director.opening import Source


def export_ladder(game: Source, out: str | Path, *, data: str | Path | None = None, seed: int = 0) -> Ladder:
    """Write what has been learned in `data`, or before any play what the game's file implies, to `out`."""
    with closing(Director.open(game, data=data, seed=seed)) as director:
        check_destination(Path(out), game, director.store.name)
        ladder = director.ladder()
    ladder.save(out)
    return ladder
