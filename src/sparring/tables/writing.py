"""Writing tables."""

import re
from collections.abc import Iterable
from pathlib import Path

import polars as pl

from sparring.core.files import replacing

FORMULA = r"^([=+\-@\t\r])"
SIGNED = r"^[-+]\d*\.?\d+([eE][-+]?\d+)?$"


def to_csv(
    rows: pl.DataFrame, *, header: bool = True, has_prose: bool = False, has_numbers: bool = False
) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front.

    Prose also needs a byte order mark, or Excel garbles its accents, and in many countries Excel starts a new
    cell at each of its semicolons. If the text `has_numbers`, such as -1.5, those stay as they are.
    """
    safe = pl.col(pl.String).str.replace(FORMULA, "'$1")
    if has_numbers:
        safe = pl.when(pl.col(pl.String).str.contains(SIGNED)).then(pl.col(pl.String)).otherwise(safe)
    if has_prose:
        safe = safe.str.replace_all(r"([;\n]\s*)([=@]|[+-]\w+[(|])", "$1'$2")
    # The titles may be the user's too.
    titles = {title: re.sub(FORMULA, r"'\1", title) for title in rows.columns}
    return rows.with_columns(safe).rename(titles).write_csv(include_header=header, include_bom=has_prose)


def write_csv(parts: Iterable[pl.DataFrame], path: Path, *, has_numbers: bool = False) -> None:
    """One table from parts that need not fit in memory together."""
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        for index, part in enumerate(parts):
            file.write(to_csv(part, header=index == 0, has_numbers=has_numbers))
