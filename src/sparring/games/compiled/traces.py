"""Checks on a trace that is to be read back as frames."""

import polars as pl

from sparring.core.arrays import Floats
from sparring.core.errors import SparringError
from sparring.core.round import TRACE_COLUMNS
from sparring.core.simulator import NO_MOVE, Choices

# A round may have this many faulty steps, or this share of them, before it is refused.
FEW_FAULTS, FAULTY_SHARE = 3, 0.1


def in_frames(trace: pl.DataFrame, actors: int) -> tuple[pl.DataFrame, Floats]:
    """The rows by time, then the player and each opponent in turn; and the times."""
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
    return trace, moments["time"].to_numpy()


def are_too_many(faults: int, steps: int) -> bool:
    return faults > max(FEW_FAULTS, FAULTY_SHARE * steps)


def check_jumps(times: Floats, steps: Choices) -> None:
    gaps = times[steps.made == NO_MOVE]
    if are_too_many(len(gaps), len(times)):
        raise SparringError(
            f"After time {gaps[0]:g} the player jumps, and does so on {len(gaps)} of {len(times)} steps. "
            "Log every step that the player takes."
        )
