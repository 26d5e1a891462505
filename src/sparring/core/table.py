"""The one reader and writer of tables."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import polars as pl

from sparring.core.errors import SparringError, reported_as
from sparring.core.files import replacing

LONGEST_HEADER = 100_000
LINE = "line in the file"  # a column that the reader adds


@dataclass(frozen=True)
class Table:
    """Cells as trimmed text under lower-case headers, with errors that name the file and the line."""

    name: str
    rows: pl.DataFrame

    @classmethod
    def read(cls, path: Path, required: Sequence[str]) -> Self:
        with reported_as(path):
            rows = _read_cells(path)
        rows = rows.select(pl.all().str.strip_chars().replace("", None))
        header = [re.sub(r"[\s-]+", "_", (name or "").lower()) for name in rows.row(0)]
        if missing := [name for name in required if name not in header]:
            raise SparringError(
                f"{path}, line 1: no column called {', '.join(missing)}. The header must name "
                f"{', '.join(required)}; it reads {','.join(header)[:200]!r}."
            )
        if repeated := [name for name in header if name and header.count(name) > 1]:
            raise SparringError(f"{path}, line 1: two columns are called {repeated[0]}. Rename one.")
        named = rows.select(pl.nth(index).alias(name) for index, name in enumerate(header) if name)
        filled = pl.any_horizontal(pl.exclude(LINE).is_not_null())
        return cls(str(path), named.with_row_index(LINE, offset=1).slice(1).filter(filled))

    def text(self, column: str, *, required: bool = False) -> pl.Series:
        """All null if the table has no such column."""
        if column not in self.rows.columns:
            return pl.repeat(None, len(self.rows), dtype=pl.String, eager=True).alias(column)
        if required:
            self._refuse(self.rows[column].is_null(), column, "a value")
        return self.rows[column]

    def numbers(self, column: str, *, required: bool = False) -> pl.Series:
        text = self.text(column, required=required)
        numbers = text.cast(pl.Float64, strict=False)
        self._refuse(
            text.is_not_null() & ~numbers.is_finite().fill_null(False), column, "a number such as 1.5"
        )
        return numbers

    def words(self, column: str, allowed: Sequence[str], *, required: bool = False) -> pl.Series:
        words = self.text(column, required=required).str.to_lowercase()
        self._refuse(~words.is_in(allowed), column, f"one of {', '.join(allowed)}")
        return words

    def _refuse(self, wrong: pl.Series, column: str, wanted: str) -> None:
        if wrong.any():
            line, value = self.rows.filter(wrong).select(LINE, column).row(0)
            found = "an empty cell" if value is None else repr(value[:80])
            raise SparringError(
                f"{self.name}, line {line}, column {column}: expected {wanted}, found {found}."
            )


def _read_cells(path: Path) -> pl.DataFrame:
    with path.open(encoding="utf-8-sig", newline="") as text, path.open("rb") as file:
        header = text.readline(LONGEST_HEADER)
        separator, line_end = max(",;\t", key=header.count), "\r" if header.endswith("\r") else "\n"
        if len(header) == LONGEST_HEADER:
            raise SparringError(f"{path}, line 1: the header is over {LONGEST_HEADER:,} characters long.")
        try:
            return pl.read_csv(
                file, infer_schema=False, has_header=False, separator=separator, eol_char=line_end
            )
        except pl.exceptions.NoDataError as error:
            raise SparringError(f"{path}: the file is empty.") from error
        except pl.exceptions.PolarsError as error:
            # Polars does not say which line it stumbled on.
            text.seek(0)
            rows = csv.reader(text, delimiter=separator)
            with suppress(csv.Error):
                width = len(next(rows))
                if any(len(row) > width for row in rows):
                    cause = "this row has more cells than the first line"
                    fix = f"The header must come first, and a cell that holds {separator!r} needs quotes"
                    raise SparringError(f"{path}, line {rows.line_num}: {cause}. {fix}.") from error
            raise SparringError(f"{path}: {str(error).splitlines()[0]}. Check its quotes.") from error


def to_csv(rows: pl.DataFrame, *, header: bool = True) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    safe = pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1")
    return rows.with_columns(safe).write_csv(include_header=header)


def write_csv(parts: Iterable[pl.DataFrame], path: Path) -> None:
    """One table from parts that need not fit in memory together."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        for index, part in enumerate(parts):
            file.write(to_csv(part, header=index == 0))
