"""Files, folders and data frames as batches of rows, so that a large one is never all in memory as text."""

import io
import json
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import polars as pl

from sparring.core.errors import SparringError, reported_as
from sparring.tables.cells import LINE, Faults, Notation, Table
from sparring.tables.delimited import chunks, read_delimited
from sparring.tables.header import HEADER_LINES
from sparring.tables.memory import require_memory
from sparring.tables.workbooks import read_workbook

Source = Any  # a path, or a data frame of Polars or pandas
Batches = Iterator[tuple[pl.DataFrame, float]]  # each with the share of its source read so far

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".xlsx")  # of the files that a folder stands for
LONGEST_LINE = 1_000_000  # characters
BATCH_ROWS = 500_000
WORKING, MOST_WORKING = 20, 300e6  # bytes of memory to read a batch: for each of the file, and at most


def expand(sources: Sequence[Source]) -> list[Source]:
    """With each folder replaced by the tables in and under it."""
    found = []
    for source in sources:
        if not (isinstance(source, str | Path) and Path(source).is_dir()):
            found.append(Path(source) if isinstance(source, str) else source)
            continue
        inside = (
            path for path in Path(source).rglob("*") if path.suffix.lower() in SUFFIXES and path.is_file()
        )
        tables = sorted(path for path in inside if not path.name.startswith((".", "~$")))
        # A workbook beside a table of the same name is that table, saved again.
        copies = {path.with_suffix(".xlsx") for path in tables if path.suffix != ".xlsx"}
        if not (tables := [path for path in tables if path not in copies]):
            raise SparringError(f"{source}: the folder has no {', '.join(SUFFIXES)} files.")
        found += tables
    return found


def name_of(source: Source) -> str:
    return str(source) if isinstance(source, str | Path) else "The data frame"


def read_batches(
    source: Source,
    is_wanted: Callable[[str], bool],
    faults: Faults,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> Iterator[tuple[Table, float]]:
    """At least one, each with the share read so far. The header is the line with most wanted names."""
    path, is_empty = source if isinstance(source, Path) else None, True
    name, notation = name_of(source), Notation(decimal)
    with reported_as(name):
        try:
            working = min(WORKING * path.stat().st_size, MOST_WORKING) if path else 0
            require_memory(name, working)
            for rows, share in _file(path, is_wanted, notation, encoding, sheet) if path else _frame(source):
                is_empty = False
                yield Table(name, _flattened(rows), notation, faults), share
        except pl.exceptions.PolarsError as error:
            raise SparringError(f"{name}: cannot read this ({str(error).splitlines()[0][:200]}).") from error
        except LookupError as error:
            raise SparringError(f"--encoding: {error}.") from error
        except UnicodeError as error:
            fix = "Save it as UTF-8, or name its encoding with --encoding, such as cp1252"
            raise SparringError(f"{name}: this is not {encoding or 'Unicode'} text. {fix}.") from error
    if is_empty:
        raise SparringError(f"{name}: the file is empty.")


def _frame(given: Any) -> Batches:
    if type(given).__module__.startswith("pandas"):  # by column, since Polars would need PyArrow for it whole
        given = given.reset_index(drop=given.index.names == [None])
        given = {
            str(name): column.to_numpy()
            if getattr(column.dtype, "char", "O") != "O"
            else [
                None if is_missing else str(cell)
                for cell, is_missing in zip(column, column.isna(), strict=True)
            ]
            for name, column in given.items()
        }
    if not isinstance(given, dict | pl.DataFrame | pl.LazyFrame):
        raise SparringError(f"A table is a file, a folder or a data frame, not {type(given).__name__}.")
    frame = pl.LazyFrame(given, strict=False) if isinstance(given, dict) else given.lazy()
    count = frame.select(pl.len()).collect().item()
    for first in range(0, max(count, 1), BATCH_ROWS):
        rows = frame.slice(first, BATCH_ROWS).collect().with_row_index(LINE, offset=first + 1)
        yield rows, min(1, (first + BATCH_ROWS) / max(count, 1))


def _file(
    path: Path, is_wanted: Callable[[str], bool], notation: Notation, encoding: str | None, sheet: str | None
) -> Batches:
    with path.open("rb") as file:
        start = file.peek(4)[:4]
        if start == b"PAR1":
            yield from _frame(pl.scan_parquet(path, glob=False, hive_partitioning=False))
            return
        if start == b"PK\3\4":
            yield from read_workbook(path, file, is_wanted, notation, sheet)
            return
        if start == b"\xd0\xcf\x11\xe0":
            raise SparringError(
                f"{path}: this workbook is old or has a password. Save it as .xlsx, with none."
            )
        if start.startswith(b"\x1f\x8b"):
            raise SparringError(f"{path}: this is an archive. Unpack it.")
        text = io.TextIOWrapper(file, encoding or json.detect_encoding(start))
        head = list(islice(iter(lambda: text.readline(LONGEST_LINE), ""), HEADER_LINES))
        if max(map(len, head), default=0) == LONGEST_LINE:
            raise SparringError(f"{path}: a line is over {LONGEST_LINE:,} characters long.")
        if opening := "".join(head).lstrip():
            if re.match(r"\[\s*\{", opening):
                raise SparringError(f"{path}: this is a JSON array. Write one object on each line instead.")
            parts = (
                _json_lines(path, head, text)
                if opening[0] == "{"
                else read_delimited(path, head, text, is_wanted, notation)
            )
            size = path.stat().st_size
            yield from ((rows, file.tell() / size if size else 0) for rows in parts)


def _json_lines(path: Path, head: list[str], text: TextIO) -> Iterator[pl.DataFrame]:
    first = 1
    for chunk in chunks(head, text, quoted=False):
        lines = (
            pl.Series("text", chunk.removesuffix("\n").split("\n"))
            .to_frame()
            .with_row_index(LINE, offset=first)
        )
        filled, first = lines.filter(pl.col("text").str.strip_chars() != ""), first + len(lines)
        try:
            rows = pl.read_ndjson(chunk.encode(), infer_schema_length=None)
        except pl.exceptions.PolarsError:
            rows = pl.DataFrame(
                [_json_object(path, *one) for one in filled.rows()], infer_schema_length=None, strict=False
            )
        yield rows.with_columns(filled[LINE])


def _json_object(path: Path, line: int, text: str) -> dict[str, Any]:
    """Python also writes NaN, which Polars cannot read."""
    try:
        return {**json.loads(text, parse_constant=lambda name: None if name == "NaN" else name)}
    except (ValueError, TypeError) as error:
        raise SparringError(
            f"{path}, line {line}: JSON Lines needs one whole object on each line."
        ) from error


def _flattened(rows: pl.DataFrame) -> pl.DataFrame:
    """{"position": {"x": 1}} becomes the column position.x."""
    while nested := [name for name, kind in rows.schema.items() if kind == pl.Struct]:
        rows = rows.unnest(nested, separator=".")
    return rows
