"""What to tell somebody whose table has no column called `outcome`."""

import re
from collections.abc import Collection, Mapping

import polars as pl

from sparring.core.round import OUTCOMES
from sparring.tables import Table, matched

NAMES = r".*(outcome|result)s?|ending|end(reason|state)|won|win|victory|success|died"
WORDS = (
    *OUTCOMES,
    *("win", "victory", "success", "complete", "completed", "cleared", "passed", "survived", "escaped"),
    *("loss", "lose", "lost", "defeat", "fail", "failed", "died", "dead", "death", "killed"),
)
SAMPLE, MOST_KINDS = 10_000, 20  # rows that are looked at, and different outcomes in them


def advice_on_outcomes(table: Table, used: Collection[str | None], theirs: Mapping[str, str]) -> str | None:
    """None if no column looks like the outcome, and the user has named no outcomes of `theirs`."""
    unused = {title: name for name, title in reversed(table.titles.items()) if name not in used}
    likely = [title for title in unused if _holds_outcomes(table.rows[title], theirs)]
    likely += [title for title, name in unused.items() if re.fullmatch(NAMES, name)]
    if likely:
        option = f"outcome={likely[0]}" if likely[0].isidentifier() else f'"outcome={likely[0]}"'
        return f"{likely[0]} looks like the outcome: use --column {option}."
    return "--outcome has nothing to apply to: use --column outcome=NAME." if theirs else None


def _holds_outcomes(cells: pl.Series, theirs: Mapping[str, str]) -> bool:
    if cells.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return False
    words = cells.head(SAMPLE).cast(pl.String).str.strip_chars().replace("", None).drop_nulls().unique()
    if len(words) > MOST_KINDS:
        return False
    named = {word: meaning for word, meaning in theirs.items() if word != "*" and not word.isdigit()}
    return sum(bool(matched(word, named, WORDS)) for word in words) > len(words) / 2
