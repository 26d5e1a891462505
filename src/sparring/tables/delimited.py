"""Text whose cells are parted by commas, semicolons, tabs or bars."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import TextIO

import polars as pl

from sparring.core.errors import SparringError
from sparring.tables.cells import LINE, Notation
from sparring.tables.header import merit, under_titles

SEPARATORS = ",;\t|"
BATCH_CHARACTERS = 16_000_000


def read_delimited(
    path: Path, head: list[str], text: TextIO, is_wanted: Callable[[str], bool], notation: Notation
) -> Iterator[pl.DataFrame]:
    """`head` holds the lines that have already been read from `text`."""
    above, separator = _find_header(head, is_wanted)
    titles, body = _cells(head[above], separator), head[above + 1 :]
    notation.separator, line = separator, above + 2
    # Some programs end each row with a separator, but not the header.
    first_rows = [_cells(row, separator) for row in body if row.strip()]
    width = len(titles) + all(row[len(titles) :] == [""] for row in first_rows)
    for chunk in chunks(body or ["\n"], text, quoted=True):
        rows = _parse(path, chunk, separator, width, line)
        yield under_titles(rows.with_row_index(LINE, offset=line), titles, above + 1, is_wanted, notation)
        line += len(rows)


def chunks(start: Sequence[str], text: TextIO, *, quoted: bool) -> Iterator[str]:
    """Whole lines, and never half of a quoted cell."""
    chunk = "".join(start) + text.read(BATCH_CHARACTERS)
    while chunk:
        lines = [chunk, text.readline()]
        is_open = quoted and sum(line.count('"') for line in lines) % 2
        while is_open and lines[-1] and len(lines) < 1_000:
            lines.append(text.readline())
            is_open = not lines[-1].count('"') % 2
        yield "".join(lines)
        chunk = text.read(BATCH_CHARACTERS)


def _find_header(head: list[str], is_wanted: Callable[[str], bool]) -> tuple[int, str]:
    """Its line and separator."""
    readings = product(range(len(head)), SEPARATORS)
    return max(readings, key=lambda reading: merit(_cells(head[reading[0]], reading[1]), is_wanted))


def _cells(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    return []


def _parse(path: Path, chunk: str, separator: str, width: int, first_line: int) -> pl.DataFrame:
    """As text, under the columns' numbers."""
    columns = [str(index) for index in range(width)]
    with suppress(pl.exceptions.PolarsError):
        return pl.read_csv(
            f"{separator.join(columns)}\n{chunk}".encode(), infer_schema=False, separator=separator
        )
    # Python's reader is slow, but it forgives a stray quote, and knows which line it is on.
    rows: list[list[str]] = []
    try:
        for row in csv.reader(io.StringIO(chunk), delimiter=separator, skipinitialspace=True, strict=True):
            if len(row) > width and any(row):
                raise SparringError(
                    f"{path}, line {first_line + len(rows)}: this row has more cells than the header. "
                    f"A cell that holds {separator!r} needs quotes."
                )
            rows.append([*row, *[""] * width][:width])
    except csv.Error as error:
        raise SparringError(f"{path}, line {first_line + len(rows)}: check its quotes ({error}).") from error
    return pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row")
