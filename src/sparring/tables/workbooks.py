"""Excel's workbooks, read as the text that a CSV file of one sheet would hold."""

import re
import warnings
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile

import polars as pl

from sparring.core.errors import SparringError
from sparring.tables.cells import GROUPED, LINE, Notation, matched, plain_name
from sparring.tables.header import HEADER_LINES, merit, under_titles

BATCH_ROWS = 50_000
ALIKE = 0.75  # of a sheet's titles: another that has this share of them holds the same kind of table
BROKEN = (BadZipFile, zlib.error, EOFError, KeyError, IndexError, SyntaxError, TypeError, ValueError)


def read_workbook(
    path: Path, file: BinaryIO, is_wanted: Callable[[str], bool], notation: Notation, sheet: str | None
) -> Iterator[tuple[pl.DataFrame, float]]:
    """The sheets whose names match `sheet`, or else the one with the table. Each batch has the share read."""
    from openpyxl import load_workbook  # slow to import

    warnings.filterwarnings("ignore", module="openpyxl")  # about what it would lose on saving
    try:
        with closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as book:
            sheets: dict[str, Any] = {one.title: one for one in book.worksheets}
            heights = {name: one.max_row or 0 for name, one in sheets.items()}
            heads = {name: list(islice(_rows(one), HEADER_LINES)) for name, one in sheets.items()}
            headers = {
                name: max(head, key=lambda row: merit(row, is_wanted))
                for name, head in heads.items()
                if any(map(any, head)) and (sheets[name].sheet_state == "visible" or sheet == name)
            }
            chosen = _choose(path, headers, is_wanted, sheet) if headers else []
            for number, name in enumerate(chosen):
                titles, line = headers[name], heads[name].index(headers[name]) + 1
                notation.sheet = name
                label = {} if "*" not in (sheet or "") else {"sheet": pl.lit(name)}
                for rows in _batches(islice(_rows(sheets[name]), line, None), len(titles), line + 1):
                    share = min(1, (rows[LINE][-1] if len(rows) else 0) / max(heights[name], 1))
                    rows = under_titles(rows, titles, line, is_wanted, notation)
                    yield rows.with_columns(**label), (number + share) / len(chosen)
    except BROKEN as error:
        raise SparringError(
            f"{path}: this is an archive, or a workbook that cannot be read. "
            "Unpack it, or save it as CSV or .xlsx."
        ) from error


def _choose(
    path: Path, headers: dict[str, list[str]], is_wanted: Callable[[str], bool], sheet: str | None
) -> list[str]:
    named = [name for name in headers if not sheet or matched(name, {sheet: name}, ())]
    if not named:
        raise SparringError(f"{path}: no sheet called {sheet!r} has cells. It has {', '.join(headers)}.")
    titles = {name: set(map(plain_name, filter(None, headers[name]))) for name in named}
    best = max(named, key=lambda name: (merit(headers[name], is_wanted), len(titles[name])))
    alike = [name for name in named if len(titles[name] & titles[best]) >= ALIKE * len(titles[best])]
    if len(alike) > 1 and not sheet:
        raise SparringError(
            f"{path}: the sheets {', '.join(map(repr, alike))} each hold such a table. Choose one with "
            f"--sheet {best!r}, or read them all with --sheet '*', which adds a column called sheet."
        )
    return alike


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table short
    return ([_text(cell) for cell in row] for row in sheet.iter_rows(values_only=True))


def _batches(rows: Iterator[list[str]], width: int, line: int) -> Iterator[pl.DataFrame]:
    """At least one."""
    columns = dict.fromkeys(map(str, range(width)), pl.String)
    while True:
        batch = [[*row, *[""] * width][:width] for row in islice(rows, BATCH_ROWS)]
        cells = pl.DataFrame(batch, columns, orient="row").select(pl.all().replace("", None))
        yield cells.with_row_index(LINE, offset=line)
        if len(batch) < BATCH_ROWS:
            return
        line += BATCH_ROWS


def _text(cell: object) -> str:
    match cell:
        case None:
            return ""
        case float():
            return f"{cell:.15g}" if abs(cell) < 1e15 else f"{cell:.0f}"  # all the digits that Excel keeps
        case str() if re.fullmatch(GROUPED.format("."), cell):
            return f"{cell} "  # so that the text 1.200 does not pass for a real number's cell
        case datetime():
            return str(cell).removesuffix(" 00:00:00")
        case timedelta() if cell >= timedelta(0):
            minutes, seconds = divmod(cell.total_seconds(), 60)
            return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(cell)
