"""The engine's frames and summaries in Sparring's own words, and traces back into frames."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from sparring.core.arrays import Floats, Ints
from sparring.core.errors import SparringError
from sparring.core.round import QUIT, UNKNOWN
from sparring.core.simulator import Coverage, Played
from sparring.games.pacman.engine import batch
from sparring.games.pacman.engine.board import Board
from sparring.games.pacman.engine.frames import CELL, STATE, STATES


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


def to_frames(board: Board, trace: pl.DataFrame) -> Ints:
    actors = 1 + len(board.ghost_starts)
    trace = trace.sort("time", pl.col("role") != "player", "actor")
    moments = trace.group_by("time", maintain_order=True).agg(
        whole=(pl.len() == actors) & ((pl.col("role") == "player").sum() == 1)
    )
    if len(broken := moments.filter(~pl.col("whole"))):
        raise SparringError(
            f"At time {broken['time'][0]:g} the trace lacks one player and {actors - 1} ghosts."
        )
    places = pl.DataFrame({"x": board.x, "y": board.y}).cast(pl.Float64).with_row_index("cell")
    trace = trace.join(places, on=["x", "y"], how="left", maintain_order="left")
    if len(astray := trace.filter(pl.col("cell").is_null())):
        time, actor, x, y = astray.select("time", "actor", "x", "y").row(0)
        raise SparringError(f"At time {time:g} the trace has {actor} at ({x:g}, {y:g}), not an open cell.")
    codes = {state: code for code, state in enumerate(STATES) if state}
    frames = trace.select("cell", pl.col("state").replace_strict(codes, default=0))
    return np.array(frames.to_numpy(), np.int16, order="C").reshape(-1, actors, 2)
