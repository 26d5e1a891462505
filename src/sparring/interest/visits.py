"""Which cells the opponents visit: sampled once a tick, so that the logging rate makes no difference."""

from typing import NamedTuple, Self

import numpy as np
import polars as pl

from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.description import Scale

SLACK = 1e-5  # of a tick or a cell: 0.3 / 0.1 must count as 3
GLIDE = 4  # ticks and cells: between rows that are nearer than this, an opponent moves in a straight line
JITTER = 0.15  # of a tick, in the times of a log that has a row for each
GONE = 10  # usual gaps between rows: an opponent who is silent for longer, and then elsewhere, was not there


class Tracks(NamedTuple):
    """The opponents' rows, one track after another. An absent opponent's position is NaN."""

    round: Ints
    is_last: Bools  # of its track
    time: Floats  # since the round's start
    place: Floats  # [axis, row]

    @classmethod
    def of(cls, rows: pl.DataFrame, starts: Floats) -> Self:
        rows = rows.filter(pl.col("role") == "opponent")
        round, actor = rows["index"].to_numpy(), rows["actor"].to_physical().to_numpy()
        is_last = np.append((round[1:] != round[:-1]) | (actor[1:] != actor[:-1]), True)[: len(rows)]
        place = np.array([rows["x"].to_numpy(), rows["y"].to_numpy()])
        place[:, (rows["state"] == "dead").fill_null(False).to_numpy()] = np.nan
        time = rows["time"].to_numpy() - starts[round]
        is_stamped = np.abs(starts).max() > 1e4  # so large that the floats hold only microseconds
        return cls(round, is_last, time.round(6) if is_stamped else time, place)

    @property
    def gaps(self) -> Floats:
        """To the next row of the track, or 0."""
        return np.where(self.is_last, 0, np.roll(self.time, -1) - self.time)

    @property
    def moves(self) -> Floats:
        return np.where(self.is_last, 0, np.roll(self.place, -1, axis=1) - self.place)

    def changes(self) -> "Tracks":
        """Without the rows that repeat a position, but for each track's last."""
        kept = np.roll(self.is_last | self.moves.any(axis=0), 1) | self.is_last
        return Tracks(self.round[kept], self.is_last[kept], self.time[kept], self.place[:, kept])


class Motion(NamedTuple):
    """How a log shows movement."""

    interval: float  # the usual time from one of an actor's rows to the next
    grid: float | None  # the side of a cell, if actors hop from one to the next


def count_visits(tracks: Tracks, scale: Scale, motion: Motion) -> pl.DataFrame:
    """`index`, `x`, `y` and `visits` for each cell visited in each round.

    Each row earns a visit for every tick until the next, so a long wait costs no more than a short one.
    """
    is_gone = (tracks.gaps > GONE * max(motion.interval, scale.tick / 2)) & (
        np.hypot(*tracks.moves) > 2 * scale.cell
    )
    tracks = tracks._replace(is_last=tracks.is_last | is_gone)
    if motion.grid and motion.interval < scale.tick / 2:
        tracks = _steadied(tracks.changes(), scale.tick, 0.999 * motion.interval)
    elif motion.grid and (tracks.time % 1).any():
        tracks = _steadied(tracks, scale.tick, JITTER * scale.tick)
    here, gaps, moves = tracks.time / scale.tick, tracks.gaps / scale.tick, tracks.moves / scale.cell
    first = np.maximum(np.ceil(here - SLACK), 1)
    last = np.where(tracks.is_last, np.floor(here + SLACK), np.ceil(here + gaps - SLACK) - 1)
    ticks = np.minimum(last, np.floor(scale.t_max / scale.tick + SLACK)) - first + 1
    ticks = np.where(np.isnan(tracks.place[0]), 0, np.maximum(ticks, 0))
    glides = (gaps > 0) & (gaps <= GLIDE) & (np.hypot(*moves) <= GLIDE) & (motion.grid is None)
    copies = np.where(glides, ticks, ticks > 0).astype(int)
    row = np.repeat(np.arange(len(here)), copies)
    nth = np.arange(len(row)) - np.repeat(np.cumsum(copies) - copies, copies)
    along = (first[row] + nth - here[row]).clip(0) / np.maximum(gaps[row], SLACK)
    x, y = np.floor(
        tracks.place[:, row] / scale.cell + np.where(glides[row], along * moves[:, row], 0) + SLACK
    )
    visits = pl.DataFrame(
        {"index": tracks.round[row], "x": x, "y": y, "visits": np.where(glides, 1, ticks)[row]}
    )
    return visits.group_by("index", "x", "y").agg(pl.col("visits").sum())


def _steadied(tracks: Tracks, tick: float, latest: float) -> Tracks:
    """A hop is logged up to `latest` late. Sampling that would skip one cell and count the next twice."""
    gaps = tracks.gaps
    whole = np.round(gaps / tick) * tick
    is_hop = ~(tracks.is_last | np.roll(tracks.is_last, -1))
    lateness = np.where(is_hop & (whole > 0) & (np.abs(gaps - whole) < latest), gaps - whole, 0)
    total = np.cumsum(lateness) - lateness
    firsts = np.maximum.accumulate(np.where(np.roll(tracks.is_last, 1), np.arange(len(gaps)), 0))
    return tracks._replace(time=tracks.time - (total - total[firsts]))


def measure_coverage(visits: pl.DataFrame) -> pl.DataFrame:
    """`index`, `entropy`, `visits` and `cells` for each round in which anything was visited."""
    count = pl.col("visits")
    totals = visits.group_by("index").agg(count.sum(), crowding=(count * count.log()).sum(), cells=pl.len())
    entropy = (count.log() - pl.col("crowding") / count).round(12).clip(lower_bound=0)
    return totals.select("index", "visits", "cells", entropy=entropy)
