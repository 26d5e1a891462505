"""Batches of rows, from any number of files and in any order, as rounds."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from sparring.core.errors import SparringError
from sparring.core.layout import Layout
from sparring.tables import Faults, Source, expand, require_memory
from sparring.tables.log import checks, played
from sparring.tables.log.gathering import ROUND, gather
from sparring.tables.log.reading import KEY, ROLE, SETTINGS
from sparring.tables.log.splitting import split
from sparring.tables.memory import Spool

PART = 1_000_000  # rows that are worked on at once, unless one round has more
ROW = 500  # bytes of memory that sorting and scoring take for each of those


@dataclass(frozen=True)
class Log:
    """A round's `index` is its row in `rounds`, which are in the order of the files.

    Args:
        parts: Whole rounds' rows, by index, actor and time, with `role`, `x`, `y` and `state`. A null
            position says that the actor is not there.
        rounds: `variant`, `player`, `round`, `file`, `start`, `duration`, `outcome` and `eaten`. A duration
            is null where a table of rounds does not give it. `played` is the date that such a table gives.
        stated: The values in each setting's column.
    """

    parts: Sequence[pl.DataFrame]
    rounds: pl.DataFrame
    stated: Mapping[str, Sequence[float]]
    skipped: int = 0  # spoiled cells
    marks: pl.DataFrame | None = None  # by variant, player and round
    clashes: int = 0  # rows left out, since their actor was already somewhere else at that time
    outcome_advice: str | None = None  # on a missing outcome column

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
    files, batches, rows, ends, clock, calendar, outcome_advice = gather(sources, layout, faults, progress)
    largest = min(int(ends["size"].sum()), PART + ends["size"].to_numpy().max())
    require_memory(files[0], ROUND * len(ends) + ROW * largest)
    checks.refuse_upright(np.max([batch.heights for batch in batches], axis=0), files[0])
    names = pl.concat(batch.names for batch in batches).unique("key", keep="first", maintain_order=True)
    checks.refuse_half_named(names, files)
    names = names.join(ends.select("key", "size"), on="key", maintain_order="left")
    names = names.with_columns(played=played.in_seconds(names["played"], calendar))
    facts = clock(pl.concat(batch.facts for batch in batches))
    timed = facts.drop_nulls("lasted")["key"].implode()
    is_untimed = pl.col("key").is_in(pl.concat(batch.untimed for batch in batches).implode())
    stated = {
        name: sorted({value for one in batches for value in one.settings.get(name, ())}) for name in SETTINGS
    }
    marks = clock(pl.concat(batch.marks for batch in batches)).join(names.select("key", *KEY), on="key")
    by_round = _by_round(rows, names)
    del batches, rows

    parts, clashes = Spool(), 0
    rounds: list[pl.DataFrame] = []
    for unsorted, theirs in by_round:
        part = checks.without_clashes(_sorted(clock(unsorted)), names, files, skips=layout.skip_spoiled)
        clashes += len(unsorted) - len(part)
        checks.refuse_two_files(part, names, files)
        part, known = part.drop("line", "file"), facts.filter(pl.col("key").is_in(theirs["key"].implode()))
        if layout.split:
            part, known = split(part, known)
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
    duration = pl.when(~is_untimed | pl.col("key").is_in(timed)).then("duration")
    return Log(
        parts,
        pl.concat(rounds).select(
            "index", *KEY, "life", "start", duration, "outcome", "eaten", "played", file=file
        ),
        stated,
        faults.count,
        marks,
        clashes,
        outcome_advice,
    )


def _by_round(
    rows: Sequence[pl.DataFrame], names: pl.DataFrame
) -> Iterator[tuple[pl.DataFrame, pl.DataFrame]]:
    """Parts that hold whole rounds, with their names."""
    keys, sizes = names["key"].to_numpy(), names["size"].to_numpy().astype(np.int64)
    order = np.zeros(keys.max() + 1, np.uint32)
    order[keys] = np.arange(len(keys))
    part_of = ((np.cumsum(sizes) - sizes) // PART).astype(np.uint32)
    pieces = Spool()
    theirs: dict[int, list[int]] = {}  # each part's pieces
    for batch in rows:
        places = order[batch["key"].to_numpy()]
        batch = batch.with_columns(order=places, part=part_of[places])
        for (part,), piece in batch.partition_by("part", as_dict=True, include_key=False).items():
            theirs.setdefault(part, []).append(len(pieces))
            pieces.append(piece)
    del rows
    for part in sorted(theirs):
        yield pl.concat(pieces[place] for place in theirs[part]), names.filter(part_of == part)


def _sorted(rows: pl.DataFrame) -> pl.DataFrame:
    track = pl.col("order").cast(pl.UInt64) * 2**32 + pl.col("actor").to_physical()
    rows = rows.sort(track, maintain_order=True)
    is_in_order = rows.select(((pl.col("time").diff() >= 0) | (track != track.shift())).all()).item()
    return rows if is_in_order else rows.sort(track, "time", maintain_order=True)


def _timed(rows: pl.DataFrame, *kept: str) -> pl.DataFrame:
    time = pl.col("time")
    # Rounded, or 0.4 - 0.1 would differ from 0.3 and pass for challenge.
    duration = (time.max() - time.min()).round_sig_figs(12)
    firsts = (pl.col(name).first() for name in kept)
    return rows.group_by("index", maintain_order=True).agg(*firsts, start=time.min(), duration=duration)
