"""What happened in a round, for its expressions to be set beside."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from sparring.core.arrays import Floats
from sparring.core.round import Event, Result
from sparring.expressions.signals.emotions import SIGNALS, EmotionSeries

NEAR, CLEAR = 1.5, 3  # cells: a close call comes within the first, and then gets past the second
HARMLESS = ("scared", "resting", "dead")


def events_of(result: Result, cell: float | None) -> list[Event]:
    """The game's own, with the catch and the close calls unless it reports those itself."""
    events, named = list(result.events), {event.name for event in result.events}
    if result.outcome == "caught" and "catch" not in named:
        events.append(Event(time=result.start + result.duration, name="catch"))
    if cell and result.trace is not None and "close call" not in named:
        catches = np.array([event.time for event in events if event.name == "catch"])
        events += [Event(time=time, name="close call") for time in _close_calls(result.trace, cell, catches)]
    return sorted(events, key=lambda event: event.time)


def nearest_opponent(trace: pl.DataFrame) -> pl.DataFrame:
    """The player's `distance` from the nearest dangerous one at each `time` that has any."""
    threats = trace.filter(~pl.col("state").is_in(HARMLESS).fill_null(False), role="opponent")
    pairs = trace.filter(role="player").unique("time").join(threats, on="time")
    distance = ((pl.col("x") - pl.col("x_right")) ** 2 + (pl.col("y") - pl.col("y_right")) ** 2).sqrt()
    return pairs.group_by("time").agg(distance=distance.min()).sort("time")


def _close_calls(trace: pl.DataFrame, cell: float, catches: Floats) -> Iterator[float]:
    closest: tuple[float, float] | None = None
    for time, distance in nearest_opponent(trace).rows():
        if distance <= NEAR * cell:
            closest = min(closest or (distance, time), (distance, time))
        elif closest and distance > CLEAR * cell:
            if not ((catches >= closest[1]) & (catches <= time)).any():
                yield closest[1]
            closest = None


def marks_of(result: Result, cell: float | None) -> pl.DataFrame | None:
    """For a log: the valence, arousal and events at each of the player's times."""
    if not result.readings or result.trace is None:
        return None
    emotions, times = (
        EmotionSeries.of(result.readings),
        result.trace.filter(role="player")["time"].unique().sort().to_frame(),
    )
    signals = pl.DataFrame(
        {"time": emotions.times, "valence": emotions.valence.round(3), "arousal": emotions.arousal.round(3)}
    ).fill_nan(None)
    marks = times.join_asof(signals, on="time").with_columns(
        pl.when(pl.col("time") <= emotions.times[-1] if len(emotions.times) else False).then(pl.col(SIGNALS))
    )
    events = pl.DataFrame(
        [(one.time, one.name) for one in events_of(result, cell)],
        {"at": pl.Float64, "event": pl.String},
        orient="row",
    )
    named = (
        events.join_asof(times, left_on="at", right_on="time", strategy="nearest")
        .group_by("time")
        .agg(pl.col("event").str.join(" + "))
    )
    return marks.join(named, on="time", how="left")
