"""Whether a table's own times agree that its rows are in the order played."""

import re
from collections.abc import Iterator, Mapping

import polars as pl

from sparring.core.errors import SparringError
from sparring.tables import LINE, Table

MOMENT = (
    r"(?i)^\s*(?<a>[0-9]{1,4})[-./](?<b>[0-9]{1,2})[-./](?<c>[0-9]{1,4})"
    r"(?:[ t]+(?<hour>[0-9]{1,2}):(?<minute>[0-9]{2})(?::(?<second>[0-9]{2}))?[.,0-9]*\s*(?<half>[ap]m)?.*)?$"
)
ORDERS = ("abc", "cba", "cab")  # which parts of a date are its year, month and day
STAMP = re.compile("timestamp|epoch|unix|(played|started|ended|finished|created)at")  # if it holds numbers
SAMPLED = 20  # cells, which show whether a column holds dates


def check_order(table: Table, rounds: pl.DataFrame, columns: Mapping[str, str]) -> list[str]:
    """Refuses a table that runs backwards by one of these columns, and gives a warning for lesser disorder.

    Only each player's own rounds are compared, as a table may list one player after another.
    """
    warnings = []
    for title, column in columns.items():
        readings = [_steps(rounds, times) for times in _times(table, column)]
        if not readings:
            continue
        steps = min(readings, key=lambda one: (one < 0).sum())
        if not len(back := rounds["row"].filter(steps < 0)):
            continue
        line = table.rows[LINE][back[0]]
        if len(back) > (steps > 0).sum():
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


def _steps(rounds: pl.DataFrame, times: pl.Series) -> pl.Series:
    """From each player's row before."""
    timed = rounds.select("player", time=times.gather(rounds["row"]))
    return timed.select(pl.col("time").diff().over("player")).to_series()


def _times(table: Table, column: str) -> Iterator[pl.Series]:
    """Numbers that rise with time, for each way in which the column can be read as times."""
    cells = table.rows[table.titles[column]].cast(pl.String)
    sample = cells.drop_nulls().head(SAMPLED)
    if sample.str.contains(MOMENT).sum() <= len(sample) / 2:
        if STAMP.search(column):
            yield table.peek(column)
        return
    parts = cells.str.extract_groups(MOMENT).struct.unnest()
    half = pl.col("half").str.to_lowercase()
    hour, minute, second = (pl.col(one).cast(pl.Int64).fill_null(0) for one in ("hour", "minute", "second"))
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    for order in ORDERS:
        year, month, day = (pl.col(one).cast(pl.Int64) for one in order)
        if parts.select((month.is_between(1, 12) & day.is_between(1, 31)).all()).item():
            days = (year * 12 + month) * 31 + day
            yield parts.select(((days * 24 + hour) * 60 + minute) * 60 + second).to_series()
