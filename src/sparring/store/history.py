"""Reading all of a game's reported rounds in bulk, and learning which have changed since.

Rounds are found by their `turn`. Reporting one writes nothing more. Whatever changes or deletes a round
that was already reported leaves a *revision*, which has the turns and nothing of the player.
Only the latest are kept, so a reader who has fallen far behind starts again.
"""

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
KEPT, PRUNED = 10_000, 1_000  # revisions: at least, and at a time
SHUFFLED = 500  # revisions by which one may be overtaken while it is committed
DIGITS = 12  # of the number that begins a revision's id

ITS_REVISIONS = matching(revisions, "game")  # of every variant, since the name of one may be a player's
LATEST = revisions.select().where(ITS_REVISIONS).order_by(revisions.c.id.desc())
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
        """In the transaction that makes it. Two at once may get the same number, but not the same id."""
        its = {"its_game": game}
        last = connection.execute(LATEST.with_only_columns(revisions.c.id).limit(1), its).scalar()
        number = _number_of(last) + 1 if last else 1
        key = {"game": game, "id": _start_of(number) + uuid.uuid4().hex}
        connection.execute(revisions.insert(), key | self._asdict())
        if number % PRUNED == 0:
            connection.execute(
                revisions.delete().where(ITS_REVISIONS, revisions.c.id < _start_of(number - KEPT)), its
            )


def _number_of(revision: str) -> int:
    return int(revision[:DIGITS])


def _start_of(number: int) -> str:
    return f"{max(number, 0):0{DIGITS}}"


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

    def revisions(self, known: set[str]) -> tuple[list[Revision], set[str]]:
        """Those that are new, and what to give as `known` next time: the ids of the last few."""
        first = _number_of(max(known)) - SHUFFLED if known else 0
        rows = self._run(LATEST.where(revisions.c.id >= _start_of(first)).limit(KEPT)).all()
        last = _number_of(rows[0].id) if rows else 0
        recent = {row.id for row in rows if _number_of(row.id) >= last - SHUFFLED}
        if len(rows) == KEPT or last - first > KEPT:
            return [Revision(None, is_erasure=True)], recent
        return [Revision(row.turns, row.is_erasure) for row in rows if row.id not in known], recent

    def trace(self, turn: int, player: str) -> pl.DataFrame | None:
        query = sa.select(rounds.c.trace).where(self._is_ours).filter_by(turn=turn, player=player)
        stored = self._run(query).scalar()
        return pl.read_parquet(stored) if stored else None

    def _frame(self, query: sa.Select[*tuple[Any, ...]]) -> pl.DataFrame:
        columns = list(zip(*self._run(query).all(), strict=True))
        return pl.DataFrame(columns or None, SCHEMA, orient="col")

    def _run(self, statement: sa.Executable) -> sa.CursorResult[Any]:
        return self._connection.execute(statement, self._its)
