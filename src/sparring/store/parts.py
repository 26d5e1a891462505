"""Selecting rounds without their bulky parts, which the database then neither sends nor Python builds."""

from functools import cache
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from sparring.store.schema import rounds

Parts = tuple[str, ...]  # each a column, or a key within one

# What a reader may go without.
TIMELINE: Parts = ("readings", "result.events", "result.series")
RECORDING: Parts = (*TIMELINE, "trace", "decisions")  # a result keeps their tally
DETAILS: Parts = (*RECORDING, "result.decisions", "result.fitness", "result.absent")
BRAINS: Parts = ("setup.brains", "result.changes")
BULK: Parts = (*DETAILS, *BRAINS, "result.pacing")


@cache
def rounds_without(parts: Parts) -> sa.Select[Any]:
    """Rounds that read as if they never had these parts."""

    def rest_of(column: sa.Column[Any]) -> sa.ColumnElement[Any]:
        keys = [part.partition(".")[2] for part in parts if part.startswith(f"{column.name}.")]
        if keys:
            return _WithoutKeys(column, *(sa.literal_column(f"'{key}'") for key in keys))
        return sa.null() if column.name in parts else column

    return sa.select(*(rest_of(column).label(column.name) for column in rounds.c))


class _WithoutKeys(FunctionElement[Any]):
    """A JSON object, less the keys that follow it."""

    type = sa.JSON()
    inherit_cache = True


@compiles(_WithoutKeys, "sqlite")
def _in_sqlite(element: _WithoutKeys, compiler: SQLCompiler, **options: Any) -> str:
    whole, *keys = (compiler.process(one, **options) for one in element.clauses)
    paths = ", ".join(f"'$.' || {key}" for key in keys)
    return f"json_remove({whole}, {paths})"


@compiles(_WithoutKeys, "postgresql")
def _in_postgres(element: _WithoutKeys, compiler: SQLCompiler, **options: Any) -> str:
    """Not by way of jsonb, which would build all that it drops, and reorder the rest."""
    whole, *keys = (compiler.process(one, **options) for one in element.clauses)
    return (
        f"(SELECT json_object_agg(key, value) FROM json_each({whole}) WHERE key NOT IN ({', '.join(keys)}))"
    )
