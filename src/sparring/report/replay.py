"""A round as a page replays it: the ground, the actors, and a timeline of expressions and events."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import polars as pl

from sparring.core.arrays import Floats
from sparring.core.description import Description
from sparring.core.round import Event, Round
from sparring.expressions.signals.emotions import EmotionSeries
from sparring.expressions.signals.events import events_of
from sparring.interest.visits import SLACK

MOST_CELLS = 120  # across a map; more are merged
FRAMES, ACTORS, EVENTS = 400, 40, 200  # in a replay
MOST_ACTORS = 400  # in one round, if they come and go
DECIMALS = 4


class Ground:
    """The part of the plane that the maps show, in squares of one or more cells."""

    def __init__(self, cell: float, traces: Iterable[pl.DataFrame]) -> None:
        self.cell = cell
        in_cells = (pl.col("x", "y") / self.cell + SLACK).floor()
        self.trodden = pl.concat(part.select(in_cells).drop_nulls().unique() for part in traces).unique()
        cells = self.trodden.to_numpy()
        # A few actors parked far away must not shrink the map to a dot.
        low, high = np.quantile(cells, [0.02, 0.98], axis=0, method="nearest")
        near = cells[((cells >= 2 * low - high) & (cells <= 2 * high - low)).all(axis=1)]
        self.low, extent = near.min(axis=0), np.ptp(near, axis=0) + 1
        self.merged = np.ceil(extent.max() / MOST_CELLS)
        self.shape = np.ceil(extent / self.merged).astype(int)

    def heat(self, cells: pl.DataFrame, weight: str | None = None) -> list[list[float | None]]:
        """Rows of shares of the total. Where nobody ever went is None."""

        def binned(rows: pl.DataFrame, weights: Any = None) -> Any:
            edges = [
                low + self.merged * np.arange(count + 1) - 0.5
                for low, count in zip(self.low, self.shape, strict=True)
            ]
            return np.histogram2d(rows["x"], rows["y"], edges, weights=weights)[0].T

        totals = binned(cells, weight and cells[weight])
        shares = (100 * totals / max(totals.sum(), 1)).round(DECIMALS)
        is_ground = (binned(self.trodden) > 0) | (totals > 0)
        return list(np.ma.masked_array(shares, ~is_ground).tolist())

    @property
    def frame(self) -> dict[str, float]:
        """The centre of the first square, and a square's side, in the log's units."""
        x, y = (self.low + self.merged / 2) * self.cell
        return {"x": x, "y": y, "side": self.merged * self.cell}


def actors_in(trace: pl.DataFrame, duration: float, most: int = ACTORS) -> dict[str, Any]:
    """With the `times` of their frames. The trace starts at 0."""
    times = np.linspace(0, duration, min(FRAMES, trace["time"].n_unique()))
    tracks = sorted(
        trace.partition_by("actor"),
        key=lambda rows: (rows["role"][0] != "player", -len(rows), rows["actor"][0]),
    )
    actors = []
    for rows in tracks[:most]:
        latest = np.searchsorted(rows["time"].to_numpy(), times + 1e-6, side="right") - 1
        is_there = pl.Series((latest >= 0) & (times <= rows["time"][-1] + 1e-6))
        places = rows[latest.clip(0)].select(pl.when(is_there).then(pl.col("x", "y").round_sig_figs(6)))
        actors.append({"name": rows["actor"][0], "role": rows["role"][0], **places.to_dict(as_series=False)})
    return {"times": times.round(3).tolist(), "actors": actors}


def _room_for(trace: pl.DataFrame) -> int:
    """The number of actors of whom about `ACTORS` are there at once."""
    time = pl.col("time")
    stay = trace.group_by("actor").agg(time.max() - time.min())["time"].to_numpy().mean()
    return (
        int(np.clip(ACTORS * np.ptp(trace["time"].to_numpy()) / stay, ACTORS, MOST_ACTORS))
        if stay
        else ACTORS
    )


def timeline(
    times: Floats, signals: dict[str, Floats], events: Sequence[Event], start: float, duration: float
) -> dict[str, Any]:
    """Thinned to about a point for each frame. A point that stands for a gap is one."""
    parts = np.array_split(np.arange(len(times)), min(len(times), FRAMES)) if len(times) else []
    means = {name: [values[part].mean().round(3) for part in parts] for name, values in signals.items()}
    return {
        "duration": duration,
        "times": [round(times[part].mean() - start, 3) for part in parts],
        **{name: [None if np.isnan(one) else float(one) for one in values] for name, values in means.items()},
        "events": [(event.time - start, event.name) for event in events[:: len(events) // EVENTS + 1]],
    }


def timeline_of(round: Round, game: Description) -> dict[str, Any] | None:
    """None if it has neither readings nor events."""
    result = round.result
    assert result
    flow, events = EmotionSeries.of(result.readings), events_of(result, game.interest.cell)
    if not (len(flow.times) or events):
        return None
    signals = {"valence": flow.valence, "arousal": flow.arousal, **flow.emotions}
    return timeline(flow.times, signals, events, result.start, result.duration)


def replay_of(round: Round, game: Description) -> dict[str, Any]:
    """A stored round. Without a trace it has only its timeline."""
    result = round.result
    assert result
    facts = {
        "player": round.setup.player,
        "round": round.setup.number,
        "outcome": result.outcome,
        "duration": result.duration,
    }
    replay = {**facts, "timeline": timeline_of(round, game), "actors": []}
    if (trace := result.trace) is None:
        return replay
    places = trace.select("x", "y").to_numpy()
    ground = Ground(game.interest.cell or np.ptp(places, axis=0).max() / 30 or 1, [trace])
    floor = {**ground.frame, "isGrid": bool((places % 1 == 0).all()), "floor": ground.heat(ground.trodden)}
    from_zero = trace.sort("time").with_columns(pl.col("time") - result.start)
    actors = actors_in(from_zero, result.duration, _room_for(trace))
    return replay | actors | {"ground": floor}
