"""Reading and writing what is stored about one player."""

import io
from typing import Any, NamedTuple

import polars as pl
import sqlalchemy as sa
from pydantic import Field

from sparring.core.method import Snapshot
from sparring.core.round import Result, Round
from sparring.core.setup import Setup
from sparring.core.value import Value
from sparring.store.schema import preferences, rounds, snapshots


class Key(NamedTuple):
    game: str
    variant: str
    player: str


class Preferences(Value):
    """What a player asks for: their own catch rate instead of the goal's, or no adaptation at all."""

    catch_rate: float | None = Field(default=None, ge=0, le=1)
    frozen: bool = False


class Learned(Value):
    """A snapshot, and what tells whether it is current."""

    maker: str  # the method, and the version of the game
    version: int = 0  # how many rounds it has taken in
    rehearsed: str = ""  # what its last rehearsal was for
    snapshot: Snapshot = Field(default_factory=dict)


class Records:
    def __init__(self, connection: sa.Connection, key: Key) -> None:
        self._connection, self._key = connection, key._asdict()

    def next_number(self) -> int:
        highest = sa.select(sa.func.max(rounds.c.number)).filter_by(**self._key)
        return (self._connection.scalar(highest) or 0) + 1

    def open(self, round: Round) -> None:
        setup = round.setup
        row = {"number": setup.number, "id": setup.id, "version": round.version, "context": round.context}
        self._connection.execute(rounds.insert().values(**self._key, **row, setup=setup.model_dump()))

    def finish(self, round_id: str, result: Result) -> None:
        trace = None
        if result.trace is not None:
            result.trace.write_parquet(buffer := io.BytesIO())
            trace = buffer.getvalue()
        self._connection.execute(
            rounds.update().filter_by(id=round_id).values(result=result.model_dump(), trace=trace)
        )

    def find(self, round_id: str) -> Round | None:
        row = self._connection.execute(rounds.select().filter_by(**self._key, id=round_id)).first()
        return _to_round(row) if row else None

    def reported(self, version: str | None = None, last: int | None = None) -> list[Round]:
        """Rounds with a result, oldest first: all of them, or the last few under one version of the game."""
        query = rounds.select().filter_by(**self._key).where(rounds.c.result.is_not(None))
        if version:
            query = query.filter_by(version=version)
        rows = self._connection.execute(query.order_by(rounds.c.number.desc()).limit(last)).all()
        return [_to_round(row) for row in reversed(rows)]

    def best(self, measure: str) -> float | None:
        values = rounds.c.result[("measures", measure)].as_float()
        best: float | None = self._connection.scalar(sa.select(sa.func.max(values)).filter_by(**self._key))
        return best

    def learned(self) -> Learned | None:
        row = self._get(snapshots)
        return Learned(**row) if row else None

    def save_learned(self, learned: Learned) -> None:
        self._put(snapshots, learned)

    def preferences(self) -> Preferences:
        return Preferences(**self._get(preferences))

    def save_preferences(self, chosen: Preferences) -> None:
        self._put(preferences, chosen)

    def _get(self, table: sa.Table) -> dict[str, Any]:
        row = self._connection.execute(table.select().filter_by(**self._key)).mappings().first()
        return {name: value for name, value in (row or {}).items() if name not in self._key}

    def _put(self, table: sa.Table, value: Value) -> None:
        self._connection.execute(table.delete().filter_by(**self._key))
        self._connection.execute(table.insert().values(**self._key, **value.model_dump()))


def _to_round(row: sa.Row[Any]) -> Round:
    result = None
    if row.result:
        # The trace was checked on its way in.
        result = Result(**row.result).model_copy(update={"trace": row.trace and pl.read_parquet(row.trace)})
    return Round(
        setup=Setup(**row.setup),
        game=row.game,
        variant=row.variant,
        version=row.version,
        context=row.context,
        result=result,
    )
