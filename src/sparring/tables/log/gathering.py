"""One pass over a log's files, which keeps little of them in memory."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import polars as pl

from sparring.core.errors import SparringError
from sparring.core.layout import Layout
from sparring.tables import Calendar, Faults, Source, read_batches, require_memory
from sparring.tables.log.reading import Batch, Reader
from sparring.tables.log.timing import Clock, clock_of, ends_of
from sparring.tables.memory import Spool

ROW, ROUND = 250, 500  # bytes of memory for each row that is being read, and for each round in the log


class Gathered(NamedTuple):
    files: list[str]  # and sheets, by their number in `file` columns
    batches: list[Batch]  # without their rows
    rows: Spool
    ends: pl.DataFrame  # as `ends_of`, of whole rounds
    clock: Clock
    calendar: Calendar  # of when rounds were `played`
    outcome_advice: str | None


def gather(
    sources: Sequence[Source], layout: Layout, faults: Faults, progress: Callable[[float], None]
) -> Gathered:
    reader, options = Reader(layout), layout.model_dump(include={"decimal", "encoding", "sheet"})
    files: list[str] = []
    batches, rows, spare, ends, has_clock, count = [], Spool(), Spool(), [], False, 0
    for number, source in enumerate(sources):
        first, done = len(files), 0.0
        for table, share in read_batches(source, reader.is_wanted, faults, **options):
            if table.name not in files[first:]:
                files.append(table.name)
            batch = reader.read(table, len(files) - 1)
            rows.append(batch.rows)
            spare.append(batch.spare)
            ends.append(ends_of(batch.rows))
            batches.append(batch._replace(rows=batch.rows.clear(), spare=batch.spare.clear()))
            has_clock |= table.notation.has_clock
            # Keys count up. After a file's first batch, the rest is likely to add rounds at the latest rate.
            before, count = count, batch.names["key"].to_numpy().max(initial=count).item()
            coming = (count - before) * (1 - share) / (share - done) if share > done > 0 else 0
            require_memory(table.name, ROUND * (count + coming) + ROW * len(batch.rows))
            progress((number + (done := share)) / len(sources))
    if not layout.skip_spoiled:
        faults.refuse(", or pass --skip-spoiled")
    placed = pl.concat(ends)["key"].implode()
    for moments in filter(len, spare):  # a round whose actors are all ignored still has its length
        rows.append(moments := moments.filter(~pl.col("key").is_in(placed)))
        ends.append(ends_of(moments))
    whole = (
        pl.concat(ends)
        .group_by("key", maintain_order=True)
        .agg(pl.min("low"), pl.max("high"), pl.sum("size"))
    )
    if whole.is_empty():
        raise SparringError(f"{files[0]}: the log has a header but no {'sound ' * bool(faults.count)}rows.")
    clock = clock_of(whole, reader.calendar, has_clock, files[0])
    return Gathered(files, batches, rows, whole, clock, reader.rounds_calendar, reader.outcome_advice)
