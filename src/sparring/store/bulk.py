"""Adding many players' finished rounds at once."""

from collections.abc import Callable
from typing import Any

import polars as pl
import sqlalchemy as sa

from sparring.store.population import GAME, PopulationQueries
from sparring.store.queries import matching
from sparring.store.records import UNBUILT
from sparring.store.schema import rounds, snapshots

FETCHED = 50_000  # rows at a time
ROUND = ("player", "number", "id", "version", "context", "setup", "result", "turn")

Copy = Callable[[sa.Connection, sa.Table, pl.DataFrame], None]


class BulkWriter:
    """Nobody else writes to the game meanwhile, so what it has read stays true."""

    def __init__(self, connection: sa.Connection, copy: Copy, game: str, variant: str) -> None:
        self._connection, self._copy = connection, copy
        self._key = {"game": pl.lit(game), "variant": pl.lit(variant)}
        self._its = {"its_game": game, "its_variant": variant}
        self._population = PopulationQueries(connection, game, variant)

    def ids(self, prefix: str) -> pl.DataFrame:
        """The `player` and `id` of the rounds whose ids start so."""
        query = sa.select(*rounds.c["player", "id"]).where(rounds.c.id.startswith(prefix))
        return self._frame(query, player=pl.String, id=pl.String)

    def numbered(self, fresh: pl.DataFrame) -> pl.DataFrame:
        """Gives rounds a `number`, a `turn` and a `count` of reported ones that follow those stored.

        They come back player by player, which is the quickest to write and to read.
        """
        totals = sa.select(rounds.c.player, sa.func.max(rounds.c.number), sa.func.count(rounds.c.result))
        stored = self._frame(
            totals.group_by(rounds.c.player), player=pl.String, number=pl.Int64, count=pl.Int64
        )
        place = pl.int_range(1, pl.len() + 1)
        return (
            fresh.join(stored, on="player", how="left", maintain_order="left")
            .with_columns(
                pl.col("number", "count").fill_null(0) + place.over("player"),
                turn=self._population.last_turn() + place,
            )
            .sort("player", "number")
        )

    def add(self, numbered: pl.DataFrame) -> None:
        """Their `setup` and `result` are JSON already."""
        self._copy(self._connection, rounds, numbered.select(*ROUND, **self._key))

    def outdate(self, added: pl.DataFrame) -> None:
        """Leave these players' snapshots, and the pools, to be rebuilt when they are needed."""
        if added.is_empty():
            return
        players = added.group_by("player").agg(turn=pl.max("turn"), version=pl.max("count")).sort("player")
        theirs = [{**self._its, "its_player": player} for player in players["player"]]
        self._connection.execute(snapshots.delete().where(matching(snapshots)), theirs)
        blank = {"maker": pl.lit(UNBUILT), "rehearsed": pl.lit(""), "snapshot": pl.lit("{}")}
        self._copy(self._connection, snapshots, players.with_columns(**self._key, **blank))
        self._population.outdate_pools()
        if self._connection.dialect.name == "postgresql":  # or it would plan for a small table for a while
            self._connection.exec_driver_sql("ANALYZE rounds, snapshots")

    def _frame(self, query: sa.Select[*tuple[Any, ...]], **schema: type[pl.DataType]) -> pl.DataFrame:
        query = query.where(matching(rounds, *GAME)).execution_options(yield_per=FETCHED)
        parts = self._connection.execute(query, self._its).partitions()
        frames = (pl.DataFrame(list(map(tuple, part)), schema, orient="row") for part in parts)
        return pl.concat([pl.DataFrame(schema=schema), *frames])
