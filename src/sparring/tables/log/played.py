"""When the rounds in a table of rounds were played, and how long each lasted from its start to its end."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from sparring.core.errors import SparringError
from sparring.tables import Calendar, Faults, Table
from sparring.tables.dates import DAY
from sparring.tables.log.timing import SERIALS
from sparring.tables.times import moments

ENDINGS = ("", "time", "at", "date", "datetime", "timestamp")
STARTS = [word + ending for word in ("start", "started", "begin") for ending in ENDINGS]
ENDS = [word + ending for word in ("end", "ended", "finish", "finished", "stop") for ending in ENDINGS]
DATES = ("playedat", "timestamp", "datetime", "date", "day")
HOURS_AND_MINUTES = r"^([01]?\d|2[0-3]):\d\d$"
SINCE_1970 = 1e9  # no smaller number is a date
SAMPLE = 200  # rows that show what a column holds

Span = tuple[Sequence[str], Sequence[str]]  # the columns of a round's start, and those of its end


def holds_times(table: Table, span: Span, calendar: Calendar) -> bool:
    """A Start and an End may as well be places, or health that falls."""
    if not all(_is_plain(table, one) for columns in span for one in columns):
        return False
    sample = Table(table.file, table.rows.head(SAMPLE), replace(table.notation), Faults())
    lengths = lengths_of(sample, span, calendar)
    return bool((lengths >= 0).sum() > lengths.count() / 2)


def lengths_of(table: Table, span: Span, calendar: Calendar) -> pl.Series:
    """In seconds, unless the times are bare numbers."""
    table.learn_notation([columns[-1] for columns in span])
    start, end = (table.times(columns, calendar) for columns in span)
    is_clock, table.notation.has_clock = table.notation.has_clock, False  # a length is no time of day
    if all(table.joined(one).cast(pl.String).str.contains(HOURS_AND_MINUTES).all() for one in span):
        start, end, is_clock = 60 * start, 60 * end, True
    elif start.is_between(*SERIALS).all() and ((end - start) < 1 / 24).sum() > start.count() / 2:
        start, end = (DAY * start).round(3), (DAY * end).round(3)
    readings = calendar.readings().values() if calendar else [np.zeros(0)]
    found = [(calendar.seconds(end, days) - calendar.seconds(start, days)).round(6) for days in readings]
    # Only a round that runs past midnight depends on the order of day and month, and it settles that.
    misfits = [(~one.is_between(0, DAY)).sum() for one in found]
    lengths, *others = (one for one, count in zip(found, misfits, strict=True) if count == min(misfits))
    if any(((one - lengths).abs() > 1).any() for one in others):
        raise SparringError(f"{table.name}: {calendar.question()}.")
    return lengths + DAY * (lengths.is_between(-DAY, -DAY / 2) & is_clock).cast(pl.Int32)


def dates_of(table: Table, choices: Sequence[Sequence[str]], calendar: Calendar) -> pl.Series:
    """In the calendar's slots, from the first choice of columns that has dates. No cell counts as spoiled."""
    for columns in choices:
        if all(_is_plain(table, one) for one in columns):
            cells = table.rows.select(
                pl.concat_str(map(table.titles.get, columns), separator=" ")
            ).to_series()
            if _dates(sample := cells.drop_nulls().head(SAMPLE), Calendar()).count() > len(sample) / 2:
                return _dates(cells, calendar)
    return pl.repeat(None, len(table.rows), dtype=pl.Float64, eager=True)


def in_seconds(dates: pl.Series, calendar: Calendar) -> pl.Series:
    """Since 1970. They are all null if their order depends on whether the day or the month comes first."""
    if not calendar:
        return dates
    first, *others = (calendar.seconds(dates, days) for days in calendar.readings().values())
    is_settled = all(one.rank("dense").equals(first.rank("dense")) for one in others)
    return first if is_settled else dates.clear(len(dates))


def _dates(cells: pl.Series, calendar: Calendar) -> pl.Series:
    numbers = cells.cast(pl.Float64, strict=False)
    if (numbers > SINCE_1970).sum() > cells.count() / 2:
        return numbers.fill_nan(None)
    seconds, is_clock = moments(cells, calendar)
    return seconds.set(is_clock.fill_null(False), None)


def _is_plain(table: Table, column: str) -> bool:
    """It is there, and can be read as text."""
    if column not in table:
        return False
    kind = table.rows.schema[table.titles[column]]
    return not (kind.is_nested() or kind in (pl.Duration, pl.Binary, pl.Boolean))
