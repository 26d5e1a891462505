"""Reading all of a game's reported rounds in bulk, and learning which have changed since.

Rounds are found by their `turn`. Reporting one writes nothing more. Whatever changes or deletes a round
that was already reported leaves a *revision*, which has the turns and nothing of the player.
"""

import time
import uuid
from collections.abc import Collection
from typing import Any, NamedTuple

import polars as pl
import sqlalchemy as sa

from sparring.store.parts import BRAINS, DETAILS, rounds_without
from sparring.store.queries import matching
from sparring.store.schema import HAS_TURN, revisions, rounds

IMPORTED = "import-"  # begins the id of a round that came from a table
LONG = 4_000  # characters, up to which it is quicker to send a document whole than to take out its bulk
SHUFFLED = 500  # revisions that may have been made in one second

ITS_REVISIONS = matching(revisions, "game")  # of every variant, since the name of one may be a player's
NUMBERS = ("turn", "number")
TEXTS = ("player", "id", "version", "context", "opened_at", "coverage", "expression")
DOCUMENTS = ("setup", "result")
SCHEMA = dict.fromkeys((*NUMBERS, "trace_bytes"), pl.Int64) | dict.fromkeys((*TEXTS, *DOCUMENTS), pl.String)


def _lean(name: str) -> sa.ColumnElement[str]:
    whole, rest = (
        sa.cast(one[name], sa.Text) for one in (rounds.c, rounds_without(DETAILS + BRAINS).selected_columns)
    )
    return sa.case((sa.func.length(whole) <= LONG, whole), else_=rest)


ROWS = sa.select(
    *rounds.c[NUMBERS],
    sa.func.length(rounds.c.trace),
    *(sa.cast(rounds.c[name], sa.Text) for name in TEXTS),
    *map(_lean, DOCUMENTS),
)


class Revision(NamedTuple):
    turns: list[int] | None  # None stands for any of the rounds
    is_erasure: bool  # or else it only adds to them, as a rating does

    def note(self, connection: sa.Connection, game: str) -> None:
        """In the transaction that makes it. Ids rise with time, as far as the clocks agree."""
        key = {"game": game, "id": f"{int(time.time()):012}{uuid.uuid4().hex}"}
        connection.execute(revisions.insert(), key | self._asdict())


class History:
    def __init__(self, connection: sa.Connection, game: str, variant: str) -> None:
        self._connection, self._its = connection, {"its_game": game, "its_variant": variant}
        # PostgreSQL's index needs that condition. SQLite would search by it, rather than by the turns given.
        is_partial = connection.dialect.name == "postgresql"
        self._is_ours = sa.and_(matching(rounds, "game", "variant"), HAS_TURN if is_partial else sa.true())

    def between(self, first: int, last: int) -> pl.DataFrame:
        """The rounds of these turns and all between, as `SCHEMA` says. JSON is left as text."""
        return self._frame(ROWS.where(self._is_ours, rounds.c.turn.between(first, last)))

    def at(self, turns: Collection[int]) -> pl.DataFrame:
        return self._frame(ROWS.where(self._is_ours, rounds.c.turn.in_(turns)))

    def count(self, first: int, last: int) -> int:
        """Of the rounds that `between` would give, from the index alone."""
        query = sa.select(sa.func.count()).where(self._is_ours, rounds.c.turn.between(first, last))
        return int(self._run(query).scalar_one())

    def revisions(self, known: Collection[str]) -> dict[str, Revision]:
        """The others, by their ids. They are nearly always among the last few."""
        missing = self._run(sa.select(sa.func.count()).where(ITS_REVISIONS)).scalar_one() - len(known)
        latest = revisions.select().where(ITS_REVISIONS).order_by(revisions.c.id.desc())
        found: dict[str, Revision] = {}
        for most in (missing + SHUFFLED, None):
            if len(found) < missing:
                rows = self._run(latest.limit(most))
                found = {row.id: Revision(row.turns, row.is_erasure) for row in rows if row.id not in known}
        return found

    def trace(self, turn: int, player: str) -> pl.DataFrame | None:
        query = sa.select(rounds.c.trace).where(self._is_ours).filter_by(turn=turn, player=player)
        stored = self._run(query).scalar()
        return pl.read_parquet(stored) if stored else None

    def _frame(self, query: sa.Select[*tuple[Any, ...]]) -> pl.DataFrame:
        columns = list(zip(*self._run(query).all(), strict=True))
        return pl.DataFrame(columns or None, SCHEMA, orient="col")

    def _run(self, statement: sa.Executable) -> sa.CursorResult[Any]:
        return self._connection.execute(statement, self._its)
