"""Finding a table's header among titles and notes, in text or in a sheet."""

from collections import Counter
from collections.abc import Callable, Sequence

import polars as pl

from sparring.tables.cells import LINE, Notation, plain_name

HEADER_LINES = 50  # that are searched


def merit(cells: Sequence[str], is_wanted: Callable[[str], bool]) -> tuple[int, int]:
    """The header is the line with most wanted names or, if none has any, most cells."""
    wanted = set(filter(is_wanted, map(plain_name, cells)))
    return len(wanted), sum(map(bool, cells)) if not wanted else sum(map(bool, cells)) > 1


def under_titles(
    rows: pl.DataFrame, titles: Sequence[str], line: int, is_wanted: Callable[[str], bool], notation: Notation
) -> pl.DataFrame:
    """From columns that are numbered, less any repeats of the header, which is on this line."""
    counts = Counter(map(plain_name, titles))
    notation.doubled = {name: line for name, count in counts.items() if count > 1 and is_wanted(name)}
    named = {title.strip(): str(index) for index, title in enumerate(titles) if title.strip()}
    is_header = pl.all_horizontal(
        pl.col(index).eq_missing(titles[int(index)]) for index in list(named.values())[:3]
    )
    return rows.filter(~is_header).select(LINE, *(pl.col(index).alias(one) for one, index in named.items()))
