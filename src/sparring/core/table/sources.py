"""Files, folders and data frames as batches of rows, so that a large one is never all in memory as text."""

import csv
import io
import json
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import polars as pl

from sparring.core.errors import SparringError, reported_as
from sparring.core.table.cells import LINE, Faults, Notation, Table, plain_name

Source = Any  # a path, or a data frame of Polars or pandas
Batches = Iterator[tuple[pl.DataFrame, float]]  # each with the share of its source read so far

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".parquet")  # of the files that a folder stands for
SEPARATORS = ",;\t|"
HEADER_LINES, LONGEST_LINE = 50, 1_000_000  # searched for the header; characters
BATCH_CHARACTERS, BATCH_ROWS = 16_000_000, 500_000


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
        if not tables:
            raise SparringError(f"{source}: the folder has no {', '.join(SUFFIXES)} files.")
        found += tables
    return found


def read_batches(
    source: Source,
    is_wanted: Callable[[str], bool],
    faults: Faults,
    *,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[Table, float]]:
    """At least one, each with the share read so far. The header is the line with most names that are wanted."""
    path, is_empty = source if isinstance(source, Path) else None, True
    name, notation = str(path or "The data frame"), Notation(decimal)
    with reported_as(name):
        try:
            for rows, share in _file(path, is_wanted, notation, encoding) if path else _frame(source):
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
    frame = pl.LazyFrame(given) if isinstance(given, dict) else given.lazy()
    count = frame.select(pl.len()).collect().item()
    for first in range(0, max(count, 1), BATCH_ROWS):
        rows = frame.slice(first, BATCH_ROWS).collect().with_row_index(LINE, offset=first + 1)
        yield rows, min(1, (first + BATCH_ROWS) / max(count, 1))


def _file(path: Path, is_wanted: Callable[[str], bool], notation: Notation, encoding: str | None) -> Batches:
    with path.open("rb") as file:
        start = file.peek(4)[:4]
        if start == b"PAR1":
            yield from _frame(pl.scan_parquet(path, glob=False, hive_partitioning=False))
            return
        if start in (b"PK\3\4", b"\xd0\xcf\x11\xe0") or start.startswith(b"\x1f\x8b"):
            raise SparringError(f"{path}: this is a workbook or an archive. Unpack it, or save it as CSV.")
        text = io.TextIOWrapper(file, encoding or json.detect_encoding(start))
        head = list(islice(iter(lambda: text.readline(LONGEST_LINE), ""), HEADER_LINES))
        if max(map(len, head), default=0) == LONGEST_LINE:
            raise SparringError(f"{path}: a line is over {LONGEST_LINE:,} characters long.")
        if opening := "".join(head).lstrip():
            parts = (
                _json_lines(path, head, text)
                if opening[0] == "{"
                else _separated(path, head, text, is_wanted, notation)
            )
            size = path.stat().st_size
            yield from ((rows, file.tell() / size if size else 0) for rows in parts)


def _chunks(start: Sequence[str], text: TextIO, *, quoted: bool) -> Iterator[str]:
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


def _separated(
    path: Path, head: list[str], text: TextIO, is_wanted: Callable[[str], bool], notation: Notation
) -> Iterator[pl.DataFrame]:
    def reading(line: int, mark: str) -> tuple[int, int, int, str, list[str]]:
        cells = next(csv.reader([head[line].replace("\0", "")], delimiter=mark, skipinitialspace=True), [])
        wanted = {name for name in map(plain_name, cells) if is_wanted(name)}
        return len(wanted), sum(map(bool, cells)) * (not wanted), -line, mark, cells

    *_, above, separator, titles = max(
        reading(line, mark) for line in range(len(head)) for mark in SEPARATORS
    )
    line, notation.separator = 2 - above, separator
    if repeated := [
        name
        for name in map(plain_name, titles)
        if name and list(map(plain_name, titles)).count(name) > 1 and is_wanted(name)
    ]:
        raise SparringError(f"{path}, line {line - 1}: two columns are called {repeated[0]}. Rename one.")
    named = {title.strip(): str(index) for index, title in enumerate(titles) if title.strip()}
    header = (
        separator.join(map(str, range(len(titles) + 1))) + "\n"
    )  # one spare, for a separator that ends each row
    for chunk in _chunks(head[line - 1 :] or ["\n"], text, quoted=True):
        try:
            rows = pl.read_csv((header + chunk).encode(), infer_schema=False, separator=separator)
            is_ragged = (rows.to_series(-1).str.strip_chars() != "").any()
        except pl.exceptions.PolarsError:
            is_ragged = True
        if is_ragged:
            rows = _carefully(path, chunk, separator, len(titles), line)
        repeats_header = pl.all_horizontal(
            pl.col(index).eq_missing(titles[int(index)]) for index in list(named.values())[:3]
        )
        yield rows.with_row_index(LINE, offset=line).filter(~repeats_header).select(LINE, **named)
        line += len(rows)


def _carefully(path: Path, chunk: str, separator: str, width: int, first_line: int) -> pl.DataFrame:
    """Python's reader is slow, but it forgives stray quotes, and knows which line it is on."""
    rows, reader = [], csv.reader(io.StringIO(chunk), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if any(cell.strip() for cell in row[width:]):
                fix = f"A cell that holds {separator!r} needs quotes"
                raise csv.Error(f"this row has more cells than the header. {fix}")
            rows.append([*row, *[""] * width][:width])
    except csv.Error as error:
        cause = str(error) if "cells" in str(error) else f"a quote is not closed ({error})"
        raise SparringError(f"{path}, line {first_line + len(rows)}: {cause}.") from error
    return pl.DataFrame(rows, dict.fromkeys(map(str, range(width)), pl.String), orient="row")


def _json_lines(path: Path, head: list[str], text: TextIO) -> Iterator[pl.DataFrame]:
    first = 1
    for chunk in _chunks(head, text, quoted=False):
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
