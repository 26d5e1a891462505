"""What happens to a game besides its results: changes to its file, and rounds that never get one."""

import time
from datetime import timedelta
from typing import Any, NamedTuple

import polars as pl
import sqlalchemy as sa

from sparring.store.population import GAME
from sparring.store.queries import matching
from sparring.store.schema import HAS_TURN, file_changes, rounds

LEAST_PATIENCE, MOST_PATIENCE = 1_800, 86_400  # seconds for which an open round may still be in play
SAMPLED = 100  # reported rounds, which tell how long one may take
UNREPORTED = pl.Schema(dict.fromkeys(("player", "group", "mode"), pl.String))
UNREPORTED.update(number=pl.Int32(), played_at=pl.Datetime("us", "UTC"))


class FileChange(NamedTuple):
    at: float  # seconds since 1970
    says: str


class OpenRounds(NamedTuple):
    abandoned: int
    in_play: int


class ActivityQueries:
    def __init__(self, connection: sa.Connection, game: str, variant: str) -> None:
        self._connection, self._game, self._variant = connection, game, variant

    def outline(self) -> dict[str, Any] | None:
        """Of the file as it was last served, if it has been."""
        return self._run(self._latest_changes(file_changes.c.outline).limit(1)).scalar()

    def outlines(self, count: int) -> list[tuple[float, dict[str, Any]]]:
        """The last, oldest first, each with the time from which it was served."""
        rows = self._run(self._latest_changes(*file_changes.c["at", "outline"]).limit(count))
        return [(row.at, row.outline) for row in rows][::-1]

    def add_change(self, says: str, outline: dict[str, Any]) -> None:
        last = self._run(self._latest_changes(file_changes.c.number).limit(1)).scalar()
        key = {"game": self._game, "variant": self._variant, "number": 0 if last is None else last + 1}
        self._connection.execute(
            file_changes.insert(), {**key, "at": time.time(), "says": says, "outline": outline}
        )

    def changes(self, count: int) -> list[FileChange]:
        """The last, oldest first."""
        query = self._latest_changes(*file_changes.c[FileChange._fields]).where(file_changes.c.number > 0)
        return [FileChange._make(row) for row in self._run(query.limit(count))][::-1]

    def open_rounds(self) -> OpenRounds:
        """One is abandoned once it is old, or its player has reported a later one or opened two more.

        One more would not do, since a game may fetch the next round while this one is played.
        """
        now = self._connection.execute(sa.select(sa.func.now())).scalar_one().replace(tzinfo=None)
        is_recent = rounds.c.opened_at > now - timedelta(seconds=self._patience())
        later = rounds.alias("later")
        has_moved_on = sa.exists().where(
            *(later.c[name] == rounds.c[name] for name in (*GAME, "player")),
            later.c.number > rounds.c.number,
            (later.c.number > rounds.c.number + 1) | later.c.result.is_not(None),
        )
        count = sa.select(sa.func.count()).where(matching(rounds, *GAME), rounds.c.result.is_(None))
        both = sa.select(count.label("open"), count.where(is_recent, ~has_moved_on).label("in_play"))
        row = self._run(both).one()
        return OpenRounds(row.open - row.in_play, row.in_play)

    def unreported(self) -> pl.DataFrame:
        """The open rounds, as `UNREPORTED` says. Each player's are in order."""
        told = (rounds.c.setup[name].as_string() for name in ("group", "mode"))
        query = sa.select(rounds.c.player, *told, rounds.c.number, rounds.c.opened_at)
        rows = self._run(query.where(matching(rounds, *GAME), rounds.c.result.is_(None)))
        return pl.DataFrame(list(map(tuple, rows)), UNREPORTED, orient="row").sort("number")

    def _patience(self) -> float:
        query = sa.select(rounds.c.result["duration"].as_float()).where(matching(rounds, *GAME), HAS_TURN)
        durations = self._run(query.order_by(rounds.c.turn.desc()).limit(SAMPLED)).scalars()
        return min(max([LEAST_PATIENCE, *(2 * float(one) for one in durations)]), MOST_PATIENCE)

    def _latest_changes(self, *columns: sa.ColumnElement[Any]) -> sa.Select[Any]:
        return sa.select(*columns).where(matching(file_changes, *GAME)).order_by(file_changes.c.number.desc())

    def _run(self, statement: sa.Executable) -> sa.CursorResult[Any]:
        return self._connection.execute(statement, {"its_game": self._game, "its_variant": self._variant})
