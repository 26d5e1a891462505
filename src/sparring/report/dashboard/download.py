"""All the rounds as CSV, a part at a time, so that other pages are answered in between."""

from typing import NamedTuple

import polars as pl

from sparring.core.description import Description
from sparring.report.dashboard.period import Period
from sparring.tables import to_csv

PART = 2_000  # rows
FACTS = (
    *("player", "number", "played_at", "context", "outcome", "duration", "margin", "rating"),
    *("aim", "mode", "group", "origin", "party", "is_lead", "version"),
)


class Bookmark(NamedTuple):
    """Where a download has got to. It keeps its columns, even if the game's file changes meanwhile."""

    turn: int
    columns: list[str]


def csv_part(
    table: pl.DataFrame, game: Description, period: Period, after: Bookmark | None
) -> tuple[str, Bookmark | None]:
    """With where the next part starts, if there is one."""
    own = [name for name in table.columns if name.startswith(("knob ", "measure "))]
    turn, columns = after or (-1, [*FACTS, *own])
    rest = table[table["turn"].search_sorted(turn, side="right") :]
    part = rest[: rest["turn"].search_sorted(rest["turn"][PART], side="right")] if len(rest) > PART else rest
    rows = period.of(part).with_columns(
        pl.col(pl.Categorical).cast(pl.String).replace("", None),
        pl.col("played_at").dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
        *(
            pl.col(f"knob {name}").replace_strict(
                dict(enumerate(map(str, knob.choices))), return_dtype=pl.String
            )
            for name, knob in game.knobs.items()
            if knob.choices
        ),
        *(pl.lit(None).alias(name) for name in columns if name not in table.columns),
    )
    text = to_csv(rows[columns], header=not after, has_prose=True, has_numbers=True)
    onward = Bookmark(part["turn"][-1], columns) if len(part) < len(rest) else None
    return text.removeprefix("\N{BYTE ORDER MARK}") if after else text, onward
