"""A round's events, and how expression changes after each kind."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl
from scipy import stats

from sparring.core.evidence import LEVEL, Tested, corrected
from sparring.core.round import CLOCK, Event, Result
from sparring.players.emotion.flow import SIGNALS, Flow

WINDOW = 2  # seconds, on either side of an event
NEAR, CLEAR = 1.5, 3  # cells: a close call comes within the first, and then gets past the second
HARMLESS = ("scared", "resting", "dead")
FEWEST = 5  # players or rounds, for a test
MOST_KINDS = 20  # of event, the commonest


class Reaction(Tested):
    """The mean `change` from before an event to after it, tested `across` players or, with few, rounds."""

    event: str
    signal: str
    events: int
    across: str
    count: int
    change: float
    low: float
    high: float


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


def _close_calls(trace: pl.DataFrame, cell: float, catches: Any) -> Iterator[float]:
    closest: tuple[float, float] | None = None
    for time, distance in nearest_opponent(trace).rows():
        if distance <= NEAR * cell:
            closest = min(closest or (distance, time), (distance, time))
        elif closest and distance > CLEAR * cell:
            if not ((catches >= closest[1]) & (catches <= time)).any():
                yield closest[1]
            closest = None


def changes_in(result: Result, cell: float | None) -> Iterator[dict[str, Any]]:
    """For each event with readings on both sides."""
    if not result.readings:
        return
    flow, window = Flow.of(result.readings), WINDOW * _pace(result)
    known = ~np.isnan(flow.valence)
    times, signals = flow.times[known], np.array([flow.valence[known], flow.arousal[known]])
    for event in events_of(result, cell):
        first, middle, last = np.searchsorted(
            times, [event.time - window, event.time, event.time + window], "right"
        )
        if first < middle < last:
            change = signals[:, middle:last].mean(axis=1) - signals[:, first:middle].mean(axis=1)
            yield {
                "event": event.name,
                "time": event.time,
                **dict(zip(SIGNALS, change.round(4).tolist(), strict=True)),
            }


def marks_of(result: Result, cell: float | None) -> pl.DataFrame | None:
    """For a log: the valence, arousal and events at each of the player's times."""
    if not result.readings or result.trace is None:
        return None
    flow, times = (
        Flow.of(result.readings),
        result.trace.filter(role="player")["time"].unique().sort().to_frame(),
    )
    signals = pl.DataFrame(
        {"time": flow.times, "valence": flow.valence.round(3), "arousal": flow.arousal.round(3)}
    ).fill_nan(None)
    marks = times.join_asof(signals, on="time").with_columns(
        pl.when(pl.col("time") <= flow.times[-1] if len(flow.times) else False).then(pl.col(SIGNALS))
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


def _pace(result: Result) -> float:
    """The round's units of time in a second. Without a clock they are taken for seconds."""
    if not (clock := result.series.get(CLOCK)):
        return 1
    times, seconds = np.diff(clock.times), np.diff(np.array(clock.values, float))
    paces = times[seconds > 0] / seconds[seconds > 0]
    return float(np.quantile(paces, 0.75)) if len(paces) else 1  # pauses only ever slow it


def reactions(changes: pl.DataFrame) -> list[Reaction]:
    """From rows of `player`, `round`, `event`, and each signal's change."""
    kinds = (
        changes["event"].value_counts().sort("count", "event", descending=[True, False])["event"][:MOST_KINDS]
    )
    found = [
        _reaction(changes.filter(event=kind).drop_nulls(signal), kind, signal)
        for kind in kinds
        for signal in SIGNALS
    ]
    return list(filter(None, corrected(found)))


def _reaction(rows: pl.DataFrame, event: str, signal: str) -> Reaction | None:
    across, keys = (
        ("players", ["player"]) if rows["player"].n_unique() >= FEWEST else ("rounds", ["player", "round"])
    )
    means = rows.group_by(keys, maintain_order=True).agg(pl.mean(signal))[signal].to_numpy()
    if len(means) < FEWEST or np.ptp(means) < 1e-9:
        return None
    test: Any = stats.ttest_1samp(means, 0)
    low, high = test.confidence_interval(1 - LEVEL)
    counts = {"events": len(rows), "across": across, "count": len(means)}
    return Reaction.model_validate(
        {
            "event": event,
            "signal": signal,
            **counts,
            "change": means.mean(),
            "low": low,
            "high": high,
            "p": test.pvalue,
        }
    )
