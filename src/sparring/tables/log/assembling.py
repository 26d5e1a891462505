"""Batches of rows, from any number of files and in any order, as rounds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from sparring.core.errors import SparringError
from sparring.core.layout import Layout
from sparring.tables import Faults, Source, expand, read_batches
from sparring.tables.log import checks
from sparring.tables.log.reading import KEY, ROLE, SETTINGS, Batch, Reader
from sparring.tables.log.splitting import split

PART = 1_000_000  # rows that are worked on at once, unless one round has more
DAY = 86_400


@dataclass(frozen=True)
class Log:
    """A round's `index` is its row in `rounds`, which are in the order of the files.

    Args:
        parts: Whole rounds' rows, by index, actor and time, with `role`, `x`, `y` and `state`. A null
            position says that the actor is not there.
        rounds: `variant`, `player`, `round`, `file`, `start`, `duration`, `outcome` and `eaten`.
        stated: The values in each setting's column.
    """

    parts: Sequence[pl.DataFrame]
    rounds: pl.DataFrame
    stated: Mapping[str, Sequence[float]]
    skipped: int = 0  # spoiled cells
    marks: pl.DataFrame | None = None  # by variant, player and round

    @classmethod
    def of_traces(cls, traces: Sequence[pl.DataFrame]) -> Self:
        rows = pl.concat(
            [trace.with_columns(index=pl.lit(index, pl.UInt32)) for index, trace in enumerate(traces)]
        )
        rows = rows.cast({"actor": pl.Categorical, "role": ROLE}).sort("index", "actor", "time")
        return cls([rows], _timed(rows), {})

    @property
    def has_positions(self) -> bool:
        return any(part["x"].null_count() < len(part) for part in self.parts)

    def trace(self, index: int) -> pl.DataFrame:
        return next(part for part in self.parts if part["index"][-1] >= index).filter(
            pl.col("index") == index
        )


def read_logs(
    sources: Sequence[Source],
    layout: Layout | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Log:
    """From files, folders or data frames. `progress` gets the share that has been read."""
    layout, faults = layout or Layout(), Faults()
    if not (sources := expand(sources)):
        raise SparringError("Name at least one log.")
    reader, files, has_clock = Reader(layout), [], False
    batches: list[Batch] = []
    for number, source in enumerate(sources):
        options = {"decimal": layout.decimal, "encoding": layout.encoding}
        for table, share in read_batches(source, reader.is_wanted, faults, **options):
            batches.append(reader.read(table, number))
            progress((number + share) / len(sources))
        files.append(table.name)
        has_clock |= table.notation.has_clock
    if not layout.skip_spoiled:
        faults.refuse(", or pass --skip-spoiled")
    if not any(len(batch.rows) for batch in batches):
        raise SparringError(f"{files[0]}: the log has a header but no {'sound ' * bool(faults.count)}rows.")
    checks.refuse_upright(np.max([batch.heights for batch in batches], axis=0), files[0])
    names = pl.concat(batch.names for batch in batches).unique("key", keep="first", maintain_order=True)
    checks.refuse_half_named(names, files)
    facts = pl.concat(batch.facts for batch in batches)
    stated = {
        name: sorted({value for one in batches for value in one.settings.get(name, ())}) for name in SETTINGS
    }
    marks = pl.concat(batch.marks for batch in batches).join(names.select("key", *KEY), on="key")
    rows = [batch.rows for batch in batches]
    del batches, table

    parts: list[pl.DataFrame] = []
    rounds: list[pl.DataFrame] = []
    for part, theirs in _by_round(rows, names):
        part = _sorted(part, has_clock)
        checks.refuse_two_places(part, names, files)
        part, known = part.drop("line", "file"), facts.filter(pl.col("key").is_in(theirs["key"].implode()))
        if layout.split:
            part, known = split(part, _past_midnight(known, part) if has_clock else known)
        else:
            part, known = (one.with_columns(life=pl.lit(0, pl.UInt32)) for one in (part, known))
        checks.refuse_two_ends(known, names, files)
        part = part.with_columns(index=pl.struct("order", "life").rle_id() + sum(map(len, rounds)))
        parts.append(part.select("index", "actor", "role", "time", "x", "y", "state"))
        summary = known.group_by("key", "life").agg(
            pl.col("outcome").drop_nulls().first(), pl.col("eaten").max()
        )
        rounds.append(
            _timed(part, "key", "life")
            .join(theirs, on="key", maintain_order="left")
            .join(summary, on=["key", "life"], how="left", maintain_order="left")
        )
    file = pl.lit(pl.Series(files)).gather("file")
    return Log(
        parts,
        pl.concat(rounds).select("index", *KEY, "life", "start", "duration", "outcome", "eaten", file=file),
        stated,
        faults.count,
        marks,
    )


def _by_round(rows: list[pl.DataFrame], names: pl.DataFrame) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Parts that hold whole rounds, with their names. It empties `rows` as it goes, to save memory."""
    keys = names["key"].to_numpy()
    order = np.zeros(keys.max() + 1, np.uint32)
    order[keys] = np.arange(len(keys))
    sizes = sum(np.bincount(order[one["key"].to_numpy()], minlength=len(keys)) for one in rows)
    part_of = ((np.cumsum(sizes) - sizes) // PART).astype(np.uint32)
    pieces: dict[int, list[pl.DataFrame]] = {}
    while rows:
        places = order[rows[0]["key"].to_numpy()]
        batch = rows.pop(0).with_columns(order=places, part=part_of[places])
        for (part,), piece in batch.partition_by("part", as_dict=True, include_key=False).items():
            pieces.setdefault(part, []).append(piece)
    for part in sorted(pieces):
        yield pl.concat(pieces.pop(part)), names.filter(part_of == part)


def _sorted(rows: pl.DataFrame, has_clock: bool) -> pl.DataFrame:
    rows = _past_midnight(rows, rows) if has_clock else rows
    track = pl.col("order").cast(pl.UInt64) * 2**32 + pl.col("actor").to_physical()
    rows = rows.sort(track, maintain_order=True)
    is_in_order = rows.select(((pl.col("time").diff() >= 0) | (track != track.shift())).all()).item()
    return rows if is_in_order else rows.sort(track, "time", maintain_order=True)


def _past_midnight(rows: pl.DataFrame, whole: pl.DataFrame) -> pl.DataFrame:
    """With times of day, a round that seems to last most of a day ran into the next."""
    late = whole.group_by("key").agg(latest=pl.col("time").max())
    rows = rows.join(late, on="key", how="left", maintain_order="left")
    return rows.with_columns(pl.col("time") + DAY * (pl.col("latest") - pl.col("time") > DAY / 2)).drop(
        "latest"
    )


def _timed(rows: pl.DataFrame, *kept: str) -> pl.DataFrame:
    time = pl.col("time")
    # Rounded, or 0.4 - 0.1 would differ from 0.3 and pass for challenge.
    duration = (time.max() - time.min()).round_sig_figs(12)
    firsts = (pl.col(name).first() for name in kept)
    return rows.group_by("index", maintain_order=True).agg(*firsts, start=time.min(), duration=duration)
