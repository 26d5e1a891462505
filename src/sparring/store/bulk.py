"""Adding many players' finished rounds at once."""

from collections.abc import Callable, Iterator
from typing import Any

import polars as pl
import sqlalchemy as sa

from sparring.store.history import Revision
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
        if connection.dialect.name == "postgresql":  # a large table takes long between statements
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")

    def stored(self, prefix: str) -> Iterator[pl.DataFrame]:
        """The rounds whose ids start so, in one batch or more. Their `setup` and `result` are JSON."""
        texts = dict.fromkeys(("player", "id", "context", "setup", "result"), pl.String)
        query = sa.select(*(sa.cast(rounds.c[name], sa.Text) for name in texts), *rounds.c["number", "turn"])
        return self._frames(
            query.where(rounds.c.id.startswith(prefix)), **texts, number=pl.Int64, turn=pl.Int64
        )

    def numbered(self, fresh: pl.DataFrame, replaced: pl.DataFrame) -> pl.DataFrame:
        """Gives rounds a `number` and a `turn`: those of their player's replaced ones, and then new ones.

        They come back player by player, which is the quickest to write and to read.
        """
        place = pl.int_range(1, pl.len() + 1)
        freed = replaced.sort("number").select("player", "number", "turn", place=place.over("player"))
        is_new = pl.col("number").is_null()
        return (
            fresh.with_columns(place=place.over("player"))
            .join(freed, on=["player", "place"], how="left", maintain_order="left")
            .join(self._totals()["player", "highest"], on="player", how="left", maintain_order="left")
            .with_columns(
                pl.col("number").fill_null(pl.col("highest").fill_null(0) + is_new.cum_sum().over("player")),
                pl.col("turn").fill_null(self._population.last_turn() + is_new.cum_sum().cast(pl.Int64)),
            )
            .sort("player", "number")
        )

    def remove(self, stored: pl.DataFrame) -> None:
        """By their `player` and `id`."""
        statement = rounds.delete().where(matching(rounds), matching(rounds, "id"))
        for part in stored.select(its_player="player", its_id="id").iter_slices(FETCHED):
            self._connection.execute(statement, [self._its | one for one in part.iter_rows(named=True)])
        if len(stored):
            Revision(None, is_erasure=True).note(self._connection, self._its["its_game"])

    def add(self, numbered: pl.DataFrame) -> None:
        """Their `setup` and `result` are JSON already."""
        self._copy(self._connection, rounds, numbered.select(*ROUND, **self._key))

    def outdate(self, changed: pl.Series) -> None:
        """Leave these players' snapshots, and the pools, to be rebuilt when they are needed."""
        if (changed := changed.unique()).is_empty():
            return
        theirs = [{**self._its, "its_player": player} for player in changed]
        self._connection.execute(snapshots.delete().where(matching(snapshots)), theirs)
        blank = {"maker": pl.lit(UNBUILT), "rehearsed": pl.lit(""), "snapshot": pl.lit("{}")}
        players = self._totals().join(changed.to_frame("player"), on="player").filter(pl.col("version") > 0)
        if len(players := players.drop("highest").sort("player")):
            self._copy(self._connection, snapshots, players.with_columns(**self._key, **blank))
        self._population.outdate_pools()
        if self._connection.dialect.name == "postgresql":  # or it would plan for a small table for a while
            self._connection.exec_driver_sql("ANALYZE rounds, snapshots")

    def _totals(self) -> pl.DataFrame:
        """Each player's `highest` number, last `turn`, and `version`: their count of reported rounds."""
        highest, turn = sa.func.max(rounds.c.number), sa.func.coalesce(sa.func.max(rounds.c.turn), 0)
        query = sa.select(rounds.c.player, highest, turn, sa.func.count(rounds.c.result))
        counts = dict.fromkeys(("highest", "turn", "version"), pl.Int64)
        return pl.concat(self._frames(query.group_by(rounds.c.player), player=pl.String, **counts))

    def _frames(
        self, query: sa.Select[*tuple[Any, ...]], **schema: type[pl.DataType]
    ) -> Iterator[pl.DataFrame]:
        query = query.where(matching(rounds, *GAME)).execution_options(yield_per=FETCHED)
        yield pl.DataFrame(schema=schema)
        for part in self._connection.execute(query, self._its).partitions():
            yield pl.DataFrame(list(map(tuple, part)), schema, orient="row")
