"""What a log's dates and times of day mean, which only all its rounds together can show."""

from collections.abc import Callable

import numpy as np
import polars as pl

from sparring.core.arrays import Floats
from sparring.core.errors import SparringError
from sparring.tables import Calendar
from sparring.tables.dates import DAY

SERIALS, SERIAL_1970 = (36_526, 73_050), 25_569  # a spreadsheet's numbers for the days of this century
Clock = Callable[[pl.DataFrame], pl.DataFrame]  # puts right the `time` of rows that have a `key`


def ends_of(rows: pl.DataFrame) -> pl.DataFrame:
    """The `low` and `high` time of each round, and its `size` in rows."""
    time = pl.col("time")
    return rows.group_by("key", maintain_order=True).agg(low=time.min(), high=time.max(), size=pl.len())


def clock_of(ends: pl.DataFrame, calendar: Calendar, has_clock: bool, file: str) -> Clock:
    """`ends` are in the order of the files."""
    if ends["low"].is_between(*SERIALS).all() and 0 < np.median(ends["high"] - ends["low"]) < 1 / 24:
        return lambda rows: rows.with_columns(((pl.col("time") - SERIAL_1970) * DAY).round(3))
    if not (calendar or has_clock):
        return lambda rows: rows
    days = _days(ends, calendar, file) if calendar else np.zeros(0)
    of_day = ends.filter(pl.col("low") >= 0, pl.col("high") < DAY) if has_clock else ends.clear()
    # A round that seems to last most of a day ran into the next, and so did an evening that seems to.
    is_torn = pl.col("high") - pl.col("low") > DAY / 2
    times = np.sort(of_day.select("low", "high").to_numpy(), axis=None)
    is_late = len(times) > 0 and np.ptp(times) > 0.75 * DAY
    dawn = next(iter(times[1:][np.diff(times) > DAY / 2]), 0) if is_late else 0
    dawns = of_day.select("key", dawn=pl.when(is_torn).then(pl.col("high") - DAY / 2).otherwise(dawn))

    def clock(rows: pl.DataFrame) -> pl.DataFrame:
        theirs = rows.select("key").join(dawns, on="key", how="left", maintain_order="left")["dawn"]
        is_next_day = (rows["time"] < theirs).fill_null(False)
        return rows.with_columns(time=calendar.seconds(rows["time"], days) + DAY * is_next_day.cast(pl.Int32))

    return clock


def _days(ends: pl.DataFrame, calendar: Calendar, file: str) -> Floats:
    """A round that runs past midnight settles the order of day and month, and so do rounds in order."""
    readings = list(calendar.readings().values())
    times = [[calendar.seconds(ends[end], days).to_numpy() for end in ("low", "high")] for days in readings]
    lengths = np.array([np.abs(high - low) for low, high in times])
    starts = np.array([low for low, _ in times])
    if np.ptp(lengths, axis=0).max() > 1:
        fits = lengths.max(axis=1) < DAY
    elif np.ptp(starts.argsort(axis=1, kind="stable"), axis=0).any():
        fits = np.diff(starts, axis=1).min(axis=1) > -DAY
    else:
        return readings[0]  # it makes no difference
    if fits.sum() != 1:
        raise SparringError(f"{file}: {calendar.question()}.")
    return readings[int(fits.argmax())]
