"""The engine's frames and summaries in Sparring's own words, and traces back into frames."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.errors import SparringError
from sparring.core.round import QUIT, TRACE_COLUMNS, UNKNOWN
from sparring.core.simulator import Coverage, Played
from sparring.games.pacman.engine import batch
from sparring.games.pacman.engine.board import Board
from sparring.games.pacman.engine.frames import CELL, STATE, STATES

# A round may have this many faulty steps, or this share of them, before it is refused.
FEW_FAULTS, FAULTY_SHARE = 3, 0.1


def ghost_names(count: int) -> Sequence[str]:
    return [f"ghost{number}" for number in range(1, count + 1)]


def to_played(board: Board, summaries: Floats, frames: Ints | None) -> Played:
    """From summaries indexed [setup, seed, column] and, if wanted, all their frames end to end."""
    column = np.moveaxis(summaries, -1, 0)
    outcome = column[batch.OUTCOME].astype(int)
    return Played(
        duration=column[batch.DURATION],
        outcome=np.where(outcome == UNKNOWN, QUIT, outcome),
        coverage=Coverage(column[batch.ENTROPY], column[batch.VISITS], column[batch.CELLS]),
        fitness=summaries[..., batch.FITNESS :],
        measures={"eaten": column[batch.EATEN], "score": column[batch.SCORE]},
        traces=None if frames is None else _to_traces(board, frames, column[batch.DURATION].ravel()),
    )


def _to_traces(board: Board, frames: Ints, durations: Floats) -> pl.DataFrame:
    lengths, actors = durations.astype(int) + 1, frames.shape[1]
    times = np.arange(len(frames)) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    actor, cells = np.tile(np.arange(actors), len(frames)), frames[..., CELL].ravel()
    return pl.DataFrame(
        {
            "round": np.repeat(np.arange(len(lengths)), lengths * actors),
            "time": np.repeat(times, actors),
            "actor": pl.Series(["pacman", *ghost_names(actors - 1)]).gather(actor),
            "role": pl.Series(["player", "opponent"]).gather(np.minimum(actor, 1)),
            "x": board.x[cells],
            "y": board.y[cells],
            "state": pl.Series(STATES).gather(frames[..., STATE].ravel()),
        }
    )


class Recording(NamedTuple):
    frames: Ints
    times: Floats  # [frame]
    astray: Bools  # [frame, actor]: outside the maze, and so held at its last place in `frames`


def to_recording(board: Board, trace: pl.DataFrame) -> Recording:
    """Refuses a trace that is too damaged for its few sound steps to be trusted."""
    actors = 1 + len(board.ghost_starts)
    trace = (
        trace.select(*TRACE_COLUMNS).cast({"x": pl.Float64, "y": pl.Float64}).filter(pl.col("role") != "ally")
    )
    trace = trace.unique(["time", "actor"], keep="first").sort("time", pl.col("role") != "player", "actor")
    moments = trace.group_by("time", maintain_order=True).agg(
        whole=(pl.len() == actors) & ((pl.col("role") == "player").sum() == 1)
    )
    if len(broken := moments.filter(~pl.col("whole"))):
        raise SparringError(
            f"At time {broken['time'][0]:g} the trace does not have one player and {actors - 1} opponents. "
            "Give every actor a row at every step."
        )
    cells = _cells(board, trace).cast(pl.Int16)
    held = trace.with_columns(cells).select(pl.col("cell").forward_fill().over("actor")).to_series()
    if held.has_nulls() or cells.null_count() > max(FEW_FAULTS, FAULTY_SHARE * len(moments)):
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
    codes = {state: code for code, state in enumerate(STATES) if state}
    states = trace["state"].str.to_lowercase().replace_strict(codes, default=0, return_dtype=pl.Int16)
    frames = np.column_stack([held, states]).astype(np.int16).reshape(-1, actors, 2)
    return Recording(frames, moments["time"].to_numpy(), cells.is_null().to_numpy().reshape(-1, actors))


def _cells(board: Board, trace: pl.DataFrame) -> pl.Series:
    places = pl.DataFrame({"x": board.x, "y": board.y}).cast(pl.Float64).with_row_index("cell")
    return trace.join(places, on=["x", "y"], how="left", maintain_order="left")["cell"]
