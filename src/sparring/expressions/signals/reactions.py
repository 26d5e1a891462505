"""How expression changes after each kind of event."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from sparring.core.evidence import Mean, Tested, corrected
from sparring.core.round import CLOCK, Result
from sparring.expressions.signals.emotions import SIGNALS, EmotionSeries
from sparring.expressions.signals.events import events_of

WINDOW = 2  # seconds, on either side of an event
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


def changes_in(result: Result, cell: float | None) -> Iterator[dict[str, Any]]:
    """For each event with readings on both sides."""
    if not result.readings:
        return
    emotions, window = EmotionSeries.of(result.readings), WINDOW * _pace(result)
    known = ~np.isnan(emotions.valence)
    times, signals = emotions.times[known], np.array([emotions.valence[known], emotions.arousal[known]])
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
    mean, counts = Mean.of(means), {"events": len(rows), "count": len(means)}
    return Reaction(
        event=event,
        signal=signal,
        across=across,
        **counts,
        change=mean.value,
        low=mean.low,
        high=mean.high,
        p=mean.p,
    )
