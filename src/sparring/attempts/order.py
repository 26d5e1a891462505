"""Whether a table's own times agree that its rows are in the order played."""

import re
from collections.abc import Mapping

import polars as pl

from sparring.core.errors import SparringError
from sparring.tables import LINE, Calendar, Table
from sparring.tables.times import moments

STAMP = re.compile("timestamp|epoch|unix|(played|started|ended|finished|created)at")  # if it holds numbers
SAMPLED = 20  # cells, which show whether a column holds dates


def check_order(
    table: Table, rounds: pl.DataFrame, columns: Mapping[str, str], dates: str | None
) -> list[str]:
    """Refuses a table that runs backwards by one of these columns, and gives a warning for lesser disorder.

    Only each player's own rounds are compared, as a table may list one player after another.
    """
    warnings = []
    for title, column in columns.items():
        calendar = Calendar(dates)
        readings = [_steps(rounds, times) for times in _times(table, column, calendar)]
        if not readings:
            continue
        steps = min(readings, key=lambda one: (one < 0).sum())
        if not _runs_backwards(steps) and any(map(_runs_backwards, readings)):
            warnings.append(f"The column {title} may put the newest rounds first: {calendar.question()}.")
        if not len(back := rounds["row"].filter(steps < 0)):
            continue
        line = table.rows[LINE][back[0]]
        if _runs_backwards(steps):
            raise SparringError(
                f"{table.name}: by the column {title}, the newest rounds come first, as on line {line}. "
                f"Rows are taken in the order played, so sort them by {title}, oldest first. "
                "If that column is not when a round was played, remove it."
            )
        warnings.append(
            f"By the column {title}, {len(back):,} of the rounds came before their player's row above, as on "
            f"line {line}. Rows are taken in the order played, so sort them if that is when they were."
        )
    return warnings


def _runs_backwards(steps: pl.Series) -> bool:
    return (steps < 0).sum() > (steps > 0).sum()


def _steps(rounds: pl.DataFrame, times: pl.Series) -> pl.Series:
    """From each player's row before."""
    timed = rounds.select("player", time=times.gather(rounds["row"]))
    return timed.select(pl.col("time").diff().over("player")).to_series()


def _times(table: Table, column: str, calendar: Calendar) -> list[pl.Series]:
    """Numbers that rise with time, for each way in which the column can be read as times."""
    cells = table.rows[table.titles[column]].cast(pl.String)
    sample = cells.drop_nulls().head(SAMPLED)
    seconds, is_clock = moments(sample, Calendar())
    # Only its name tells a time that is all digits from any other number.
    if (sample.cast(pl.Float64, strict=False).is_not_null() | is_clock | seconds.is_null()).sum() >= len(
        sample
    ) / 2:
        return [table.peek(column)] if STAMP.search(column) else []
    times = table.dates(column, calendar)
    return [calendar.seconds(times, days) for days in calendar.readings().values()]
