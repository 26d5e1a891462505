"""Action units from OpenFace's table, on a round's time."""

import re
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from sparring.core.arrays import Floats
from sparring.core.errors import SparringError
from sparring.core.round import CLOCK, Result, Series
from sparring.tables import Faults, Source, Table, name_of, read_batches

FULL = 5  # OpenFace's strongest
SURE = 0.8  # its confidence in a face
PERIOD, AFTERWARDS, PAUSE = 0.2, 2, 3  # seconds: between readings; kept after a round; that count as a pause
INTENSITY = r"au0*(\d+)r"


class Video(NamedTuple):
    """`rows` has the `second`, and a column for each unit. A lost face, or more than one, is null."""

    rows: pl.DataFrame

    @classmethod
    def read(cls, source: Source, decimal: str | None = None) -> Self:
        def is_wanted(name: str) -> bool:
            return name in ("timestamp", "confidence", "success") or bool(re.fullmatch(INTENSITY, name))

        faults, source = Faults(), Path(source) if isinstance(source, str) else source
        rows = pl.concat(
            _frames(table) for table, _ in read_batches(source, is_wanted, faults, decimal=decimal)
        )
        faults.refuse()
        if rows["second"].n_unique() < 2:
            raise SparringError(
                f"{name_of(source)}: its timestamps do not advance. Give OpenFace a video, not pictures."
            )
        units = pl.when(pl.len().over("second") == 1).then(pl.exclude("second"))
        thinned = (
            rows.sort("second")
            .select("second", units)
            .filter((pl.col("second") // PERIOD).is_first_distinct())
        )
        return cls(thinned)

    def readings(self, result: Result, began: float) -> dict[str, Series]:
        """For a round that `began` at this second of the video. Empty if the two do not overlap."""
        times, seconds = _clock(result)
        shown = self.rows["second"].to_numpy() - began + seconds[0]
        pace = np.quantile(np.diff(times) / np.diff(seconds), 0.75)
        times, seconds = (
            np.append(times, times[-1] + pace * AFTERWARDS),
            np.append(seconds, seconds[-1] + AFTERWARDS),
        )
        # In a pause they may be doing anything, so only its first moments count.
        spell = np.searchsorted(seconds, shown, "right") - 1
        lag = shown - seconds[spell] - np.append(np.diff(times), 0)[spell] / pace
        kept = (shown >= seconds[0]) & (shown <= seconds[-1]) & (lag <= PAUSE)
        at, rows = (
            np.interp(shown[kept], seconds, times).round(3).tolist(),
            self.rows.filter(kept).drop("second"),
        )
        return {column.name: Series(times=at, values=column.to_list()) for column in rows if at}


def _frames(table: Table) -> pl.DataFrame:
    units = {f"au{found[1]}": name for name in table.titles if (found := re.fullmatch(INTENSITY, name))}
    if not units or "timestamp" not in table:
        raise SparringError(
            f"{table.name}: it needs OpenFace's columns timestamp and AU01_r onwards. Run it with -aus."
        )
    table.learn_notation(["timestamp", "confidence", *units.values()])
    table.spoil(table.is_blank("timestamp"), "timestamp", "seconds")
    is_seen = (table.numbers("success").fill_null(1) > 0) & (table.numbers("confidence").fill_null(1) >= SURE)
    strengths = {
        unit: (table.numbers(name) / FULL).clip(0, 1).round(3).set(~is_seen, None)
        for unit, name in units.items()
    }
    return pl.DataFrame({"second": table.numbers("timestamp"), **strengths})


def _clock(result: Result) -> tuple[Floats, Floats]:
    """Some of the round's times, and their seconds. A round with no clock is timed in seconds."""
    clock = result.series.get(CLOCK)
    points = np.array(
        [point for point in zip(clock.times, clock.values, strict=True) if point[1] is not None]
        if clock
        else [],
        float,
    )
    if len(points) > 1 and (np.diff(points, axis=0) > 0).all():
        return points[:, 0], points[:, 1]
    return (ends := result.start + np.array([0, max(result.duration, PERIOD)])), ends
