"""Writing tables."""

from collections.abc import Iterable
from pathlib import Path

import polars as pl

from sparring.core.files import replacing


def to_csv(rows: pl.DataFrame, *, header: bool = True, has_prose: bool = False) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front.

    Prose also needs a byte order mark, or Excel garbles its accents, and in many countries Excel starts a new
    cell at each of its semicolons.
    """
    safe = pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1")
    if has_prose:
        safe = safe.str.replace_all(r"([;\n]\s*)([=@]|[+-]\w+[(|])", "$1'$2")
    return rows.with_columns(safe).write_csv(include_header=header, include_bom=has_prose)


def write_csv(parts: Iterable[pl.DataFrame], path: Path) -> None:
    """One table from parts that need not fit in memory together."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        for index, part in enumerate(parts):
            file.write(to_csv(part, header=index == 0))
