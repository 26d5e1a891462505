"""Ids that know a row again, however its file has been named, saved or added to.

Stored rounds have these ids. If they changed, a table that was imported before would count twice.
"""

from hashlib import blake2b

import polars as pl

from sparring.attempts.reading import FORECAST, Attempts
from sparring.store.history import IMPORTED
from sparring.tables import Table

PREFIX = IMPORTED
DIGITS = 12  # a spreadsheet keeps 15
LONGEST_AMOUNT = 1e11  # a larger number is an id or a time, whose last digits matter
MOMENT = r"^\s*([0-9]{1,4})[-./]([0-9]{1,2})[-./]([0-9]{1,4})(?:[ t]+([0-9]{1,2}):([0-9]{2}).*)?\s*$"


def ids_of(attempts: Attempts) -> pl.DataFrame:
    """Every `row` of the table, with its `player` unless it is left out, and its `id`.

    That is a digest of the row's cells, and how many rows just like it the player has had.
    """
    table, rounds = attempts.table, attempts.rounds
    cells = [_plain(table, name) for name in sorted(table.titles) if name != FORECAST]
    content = pl.select(pl.concat_str(cells, separator="\x1f", ignore_nulls=True)).to_series()
    digests = [blake2b(one.encode(), digest_size=8).hexdigest() for one in content]
    occurrence = pl.int_range(pl.len()).over("player", "digest")
    rows = pl.DataFrame({"digest": digests}).with_row_index("row")
    rows = rows.join(rounds["row", "player"], on="row", how="left", maintain_order="left")
    return rows.select("row", "player", id=pl.format(PREFIX + "{}-{}", "digest", occurrence))


def _plain(table: Table, column: str) -> pl.Expr:
    """A cell after its column's name, without what saving it again may change. A blank is null."""
    numbers = table.peek(column)
    amounts = numbers.round_sig_figs(DIGITS).set((numbers.abs() > LONGEST_AMOUNT).fill_null(False), None)
    words = table.rows[table.titles[column]].cast(pl.String).str.normalize().str.to_lowercase()
    cells = amounts.cast(pl.String).fill_null(_moments(words)).fill_null(words.str.replace_all(r"\s", ""))
    return pl.lit(f"{column}=") + pl.lit(cells.set(table.is_blank(column), None))


def _moments(words: pl.Series) -> pl.Series:
    """Dates, less what a spreadsheet rewrites: the order of their parts, the century, the seconds and p.m."""
    parts = words.str.extract_groups(MOMENT).struct.unnest().cast(pl.Int16)
    date = [pl.col(name) % 100 for name in "123"]
    least, most = pl.min_horizontal(date), pl.max_horizontal(date)
    clock = [pl.col("4").fill_null(0) % 12, pl.col("5").fill_null(0)]
    return parts.select(
        pl.concat_str(least, most, pl.sum_horizontal(date), *clock, separator="/")
    ).to_series()
