"""Keeping the table in step with a database that other processes write to."""

import math
import time
from collections.abc import Iterator

import polars as pl

from sparring.core.description import Description
from sparring.report.table.columns import rows_of
from sparring.store import Store
from sparring.store.history import SCHEMA, History

BATCH = 5_000  # turns in one transaction
LATE = 10_000  # turns by which a result may be overtaken while it is committed, and still be seen at once
RECOUNT = 60  # seconds after which all the other turns are counted again too
NARROW = 64  # turns that are read again rather than halved
MOST_CHUNKS = 16


def rounds_table(store: Store, game: Description) -> pl.DataFrame:
    """All of a game's reported rounds, read afresh."""
    table = RoundsTable(store, game)
    table.update()
    return table.rows


class RoundsTable:
    """Reads each round once, and again only if it has changed.

    Attributes:
        rows: The table, which is another object after any change.
        erasures: Rises whenever anything is taken out, after which nothing made of the old rows may be used.
    """

    rows: pl.DataFrame
    _reached: int  # the last turn that has been read

    def __init__(self, store: Store, game: Description) -> None:
        self._store, self._game, self.erasures = store, game, 0
        self._known, self._counted_at = set[str](), time.monotonic()
        self._clear()

    def update(self, patience: float = math.inf) -> float:
        """Read on for about so many seconds. Gives the share that has been read, which is 1 once all is."""
        deadline, game = time.monotonic() + patience, self._game
        while True:
            with self._store.population(game.name, game.variant) as population:
                self._revise(population.history)
                if (last := population.last_turn()) > self._reached:
                    self._extend(population.history, min(last, self._reached + BATCH))
                if self._reached >= last:
                    self._recount(population.history)
                    break
            if time.monotonic() > deadline:
                return self._reached / last
        if self.rows.n_chunks() > MOST_CHUNKS:
            self.rows = self.rows.rechunk()
        return 1

    def _clear(self) -> None:
        self.rows, self._reached = rows_of(pl.DataFrame(schema=SCHEMA), self._game), -1

    def _extend(self, history: History, last: int) -> None:
        fresh = rows_of(history.between(self._reached + 1, last), self._game)
        self.rows, self._reached = self.rows.vstack(fresh), last

    def _revise(self, history: History) -> None:
        found, known = history.revisions(self._known)
        if any(one.turns is None for one in found):
            self._clear()
        else:
            self._replace(history, {turn for one in found for turn in one.turns or ()})
        self.erasures += any(one.is_erasure for one in found)
        self._known = known

    def _recount(self, history: History) -> None:
        """On PostgreSQL a result may be committed after others that have its turn, or later ones."""
        is_due = time.monotonic() > self._counted_at + RECOUNT
        if turns := set(self._differing(history, 0 if is_due else self._reached - LATE, self._reached)):
            before = len(self.rows)
            self._replace(history, turns)
            self.erasures += len(self.rows) <= before  # some were deleted by hand
        if is_due:
            self._counted_at = time.monotonic()

    def _differing(self, history: History, first: int, last: int) -> Iterator[int]:
        start, end = self.rows["turn"].search_sorted(pl.Series([first, last + 1]), side="left")
        if history.count(first, last) == end - start:
            return
        if last - first < NARROW:
            yield from range(first, last + 1)
        else:
            middle = (first + last) // 2
            yield from self._differing(history, first, middle)
            yield from self._differing(history, middle + 1, last)

    def _replace(self, history: History, turns: set[int]) -> None:
        """Once the last rounds are erased their turns are given out again, so reading goes back to those."""
        if not (read := sorted(turn for turn in turns if turn <= self._reached)):
            return
        start = self.rows["turn"].search_sorted(read[0], side="left")
        before, after = self.rows[:start], self.rows[start:].filter(~pl.col("turn").is_in(read))
        reached = max([-1, *before["turn"].tail(1), *after["turn"].tail(1)])
        read = [turn for turn in read if turn <= reached]
        batches = (history.at(read[first : first + BATCH]) for first in range(0, len(read), BATCH))
        again = pl.concat([after, *(rows_of(batch, self._game) for batch in batches)])
        self.rows, self._reached = before.vstack(again.sort("turn", maintain_order=True)), reached
