"""Traces back into the engine's frames."""

from typing import NamedTuple

import numpy as np
import polars as pl

from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.errors import SparringError
from sparring.games.pacman.engine.board import Board
from sparring.games.pacman.engine.frames import STATES
from sparring.simulators.compiled.traces import are_too_many, in_frames, state_codes


class Recording(NamedTuple):
    frames: Ints
    times: Floats  # [frame]
    astray: Bools  # [frame, actor]: outside the maze, and so held at its last place in `frames`


def to_recording(board: Board, trace: pl.DataFrame) -> Recording:
    """Refuses a trace that is too damaged for its few sound steps to be trusted."""
    actors = 1 + len(board.ghost_starts)
    trace, times = in_frames(trace, actors - 1)
    cells = _cells(board, trace).cast(pl.Int16)
    held = trace.with_columns(cells).select(pl.col("cell").forward_fill().over("actor")).to_series()
    if held.has_nulls() or are_too_many(cells.null_count(), len(times)):
        time, actor, x, y = trace.filter(cells.is_null()).select("time", "actor", "x", "y").row(0)
        flipped = not _cells(board, trace.with_columns(y=board.height - 1 - pl.col("y"))).has_nulls()
        fix = (
            "Its y seems flipped: count rows from the top."
            if flipped
            else "Check that this is the right maze."
        )
        raise SparringError(
            f"At time {time:g} the trace has {actor} at ({x:g}, {y:g}), in a wall or outside. {fix}"
        )
    frames = np.column_stack([held, state_codes(trace, STATES)]).astype(np.int16).reshape(-1, actors, 2)
    return Recording(frames, times, cells.is_null().to_numpy().reshape(-1, actors))


def _cells(board: Board, trace: pl.DataFrame) -> pl.Series:
    places = pl.DataFrame({"x": board.x, "y": board.y}).cast(pl.Float64).with_row_index("cell")
    return trace.join(places, on=["x", "y"], how="left", maintain_order="left")["cell"]
