"""Reading all of a game's reported rounds in bulk, and learning which have changed since.

Rounds are found by their `turn`. Reporting one writes nothing more. Whatever changes or deletes a round
that was already reported leaves a *revision*, which has the turns and nothing of the player.
"""

import uuid
from collections.abc import Collection, Iterable
from typing import Any, cast

import polars as pl
import sqlalchemy as sa

from sparring.store.parts import BULK, rounds_without
from sparring.store.queries import matching
from sparring.store.schema import HAS_TURN, revisions, rounds

IMPORTED = "import-"  # begins the id of a round that came from a table
LONG = 4_000  # characters, up to which it is quicker to send a document whole than to take out its bulk

ITS_ROUNDS = sa.and_(matching(rounds, "game", "variant"), HAS_TURN)
ITS_REVISIONS = matching(revisions, "game")  # of every variant, since the name of one may be a player's
NUMBERS = ("turn", "number")
TEXTS = ("player", "id", "version", "context", "opened_at", "coverage", "expression")
DOCUMENTS = ("setup", "result")
SCHEMA = dict.fromkeys(NUMBERS, pl.Int64) | dict.fromkeys((*TEXTS, *DOCUMENTS), pl.String)


def _lean(name: str) -> sa.ColumnElement[str]:
    whole, rest = (sa.cast(one[name], sa.Text) for one in (rounds.c, rounds_without(BULK).selected_columns))
    return sa.case((sa.func.length(whole) <= LONG, whole), else_=rest)


ROWS = sa.select(
    *rounds.c[NUMBERS], *(sa.cast(rounds.c[name], sa.Text) for name in TEXTS), *map(_lean, DOCUMENTS)
).where(ITS_ROUNDS)


def note_revision(connection: sa.Connection, game: str, turns: Iterable[int] | None) -> None:
    """In the transaction that makes it. None stands for any of the rounds."""
    listed = None if turns is None else sorted(set(turns))
    connection.execute(revisions.insert(), {"game": game, "id": uuid.uuid4().hex, "turns": listed})


class History:
    def __init__(self, connection: sa.Connection, game: str, variant: str) -> None:
        self._connection, self._its = connection, {"its_game": game, "its_variant": variant}

    def between(self, first: int, last: int) -> pl.DataFrame:
        """The rounds of these turns and all between, as `SCHEMA` says. JSON is left as text."""
        return self._frame(ROWS.where(rounds.c.turn.between(first, last)))

    def at(self, turns: Collection[int]) -> pl.DataFrame:
        return self._frame(ROWS.where(rounds.c.turn.in_(turns)))

    def count(self, first: int, last: int) -> int:
        """Of the rounds that `between` would give, from the index alone."""
        query = sa.select(sa.func.count()).where(ITS_ROUNDS, rounds.c.turn.between(first, last))
        return int(self._run(query).scalar_one())

    def revisions(self, known: Collection[str]) -> dict[str, list[int] | None]:
        """The turns of each other one, by its id."""
        if self._run(sa.select(sa.func.count()).where(ITS_REVISIONS)).scalar_one() == len(known):
            return {}
        rows = self._run(sa.select(revisions.c.id, revisions.c.turns).where(ITS_REVISIONS))
        return {row.id: row.turns for row in rows if row.id not in known}

    def traces(self, turns: Collection[int], most_bytes: int) -> dict[tuple[int, str], pl.DataFrame]:
        """By turn and player: the latest, until there are so many bytes."""
        size = sa.func.length(rounds.c.trace)
        found = sa.select(rounds.c.turn, rounds.c.player, size).where(ITS_ROUNDS, rounds.c.turn.in_(turns))
        traces = {}
        for row in self._run(found.where(size > 0).order_by(rounds.c.turn.desc())).all():
            turn, player, length = cast("tuple[int, str, int]", row)
            own = sa.select(rounds.c.trace).where(ITS_ROUNDS).filter_by(turn=turn, player=player)
            if stored := self._run(own).scalar():  # unless just erased
                traces[turn, player] = pl.read_parquet(stored)
            if (most_bytes := most_bytes - length) <= 0:
                break
        return traces

    def _frame(self, query: sa.Select[*tuple[Any, ...]]) -> pl.DataFrame:
        columns = list(zip(*self._run(query).all(), strict=True))
        return pl.DataFrame(columns or None, SCHEMA, orient="col")

    def _run(self, statement: sa.Executable) -> sa.CursorResult[Any]:
        return self._connection.execute(statement, self._its)
