"""Helpers for statements that are built once: building one costs more than running it."""

from collections.abc import Sequence
from typing import Any

import polars as pl
import sqlalchemy as sa

from sparring.core.round import Result, Round
from sparring.core.setup import Setup
from sparring.store.schema import rounds

WITHOUT_TRACE = sa.select(
    *(column for column in rounds.c if column.name != "trace"), sa.null().label("trace")
)


def matching(table: sa.Table, *columns: str) -> sa.ColumnElement[bool]:
    """Each column equals the parameter `its_COLUMN`; an UPDATE keeps the plain names for what it sets."""
    columns = columns or ("game", "variant", "player")
    return sa.and_(*(table.c[column] == sa.bindparam(f"its_{column}") for column in columns))


def to_rounds(rows: Sequence[sa.Row[Any]]) -> list[Round]:
    return [
        Round(
            setup=Setup(**row.setup),
            game=row.game,
            variant=row.variant,
            version=row.version,
            context=row.context,
            coverage=row.coverage,
            # The trace was checked on its way in.
            result=row.result
            and Result(**row.result).model_copy(update={"trace": row.trace and pl.read_parquet(row.trace)}),
        )
        for row in rows
    ]
