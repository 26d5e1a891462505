"""Reading a trace back as frames."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

import numpy as np
import polars as pl

from sparring.core.arrays import Floats, Ints
from sparring.core.errors import SparringError
from sparring.core.round import TRACE_COLUMNS
from sparring.core.simulator import NO_MOVE, Choices, Trail

# A round may have this many faulty steps, or this share of them, before it is refused.
FEW_FAULTS, FAULTY_SHARE = 3, 0.1


def in_frames(trace: pl.DataFrame, opponents: int, allies: int = 0) -> tuple[pl.DataFrame, Floats]:
    """The rows by time, then the player, each ally and each opponent in turn; and the times.

    In a game without allies, any in the trace are left out.
    """
    role, name = pl.col("role"), pl.col("actor")
    trace = trace.select(*TRACE_COLUMNS).cast({"x": pl.Float64, "y": pl.Float64})
    trace = trace.filter((role != "ally") | bool(allies)).unique(["time", "actor"], keep="first")
    trace = trace.sort("time", role != "player", role, name.str.len_chars(), name)
    counts = {"player": 1, "ally": allies, "opponent": opponents}
    moments = trace.group_by("time", maintain_order=True).agg(
        whole=pl.all_horizontal((role == one).sum() == count for one, count in counts.items())
    )
    if len(broken := moments.filter(~pl.col("whole"))):
        cast = "one player" + f", {allies} allies" * bool(allies) + f" and {opponents} opponents"
        raise SparringError(
            f"At time {broken['time'][0]:g} the trace does not have {cast}. Give every actor a row at every "
            "step."
        )
    return trace, moments["time"].to_numpy()


def state_codes(trace: pl.DataFrame, states: Sequence[str | None]) -> pl.Series:
    """Each row's place in `states`. One that the game does not know counts as the first."""
    codes = {state: code for code, state in enumerate(states) if state}
    return trace["state"].str.to_lowercase().replace_strict(codes, default=0, return_dtype=pl.Int16)


def are_too_many(faults: int, steps: int) -> bool:
    return faults > max(FEW_FAULTS, FAULTY_SHARE * steps)


def check_jumps(times: Floats, steps: Choices) -> None:
    gaps = times[steps.made == NO_MOVE]
    if are_too_many(len(gaps), len(times)):
        raise SparringError(
            f"After time {gaps[0]:g} the player jumps, and does so on {len(gaps)} of {len(times)} steps. "
            "Log every step that the player takes."
        )


def frames_on_field(
    trace: pl.DataFrame, allies: int, opponents: int, size: Ints, states: Sequence[str | None]
) -> tuple[Floats, Floats]:
    """[time, actor, x or y or state] for a game on an open field, and the times."""
    trace, times = in_frames(trace, opponents, allies)
    places = trace.select("x", "y").to_numpy()
    if (outside := ((places < 0) | (places >= size)).any(axis=1)).any():
        time, actor, x, y = trace.filter(np.asarray(outside)).select("time", "actor", "x", "y").row(0)
        raise SparringError(f"At time {time:g} the trace has {actor} at ({x:g}, {y:g}), off the field.")
    shown = state_codes(trace, states)
    return np.ascontiguousarray(np.column_stack([places, shown])).reshape(len(times), -1, 3), times


def so_far(frames: Floats) -> tuple[Floats, Floats]:
    """A round under way, with a last frame that is not yet known."""
    return np.concatenate([frames, np.full_like(frames[:1], np.nan)]), np.arange(len(frames) + 1.0)


class FieldReplay(ABC):
    """A `Replay` for a game on an open field, with no look-ahead."""

    def __init__(self, frames: Floats, times: Floats) -> None:
        self.frames, self.times = frames, times[:-1]
        self.steps = steps = self.seen(delay=0)
        stay = steps.legal.shape[1] - 1
        self.moved, self.hunting = steps.made != stay, np.zeros(len(self.times), bool)
        self.trail = Trail(np.where(steps.made == NO_MOVE, stay, steps.made))
        cells = frames[:-1, 0, :2].astype(int) @ (1, 1_000)
        headed = cells * (stay + 1) + steps.coasting
        self.situations = np.column_stack([cells, headed, 2 * headed + steps.tense])
        self.faults = {"steps where the player jumps": int((steps.made == NO_MOVE).sum())}

    @abstractmethod
    def seen(self, delay: int) -> Choices: ...

    def checked(self) -> Self:
        check_jumps(self.times, self.steps)
        return self

    def foresee(self, weights: Floats, depth: int, last: int | None = None) -> Floats:
        return np.zeros((*self.steps.legal[-(last or 0) :].shape, 0))
