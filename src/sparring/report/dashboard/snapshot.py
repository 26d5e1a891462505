"""The table at one moment, and the part of it that a page is about."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar

import polars as pl

from sparring.core.description import Description
from sparring.report.dashboard.interest import InterestScale
from sparring.report.dashboard.period import Period
from sparring.report.goals import Goals
from sparring.report.teams import error_in

KEPT = 50  # answers, the last used

Made = TypeVar("Made")


@dataclass(frozen=True, eq=False)
class Snapshot:
    table: pl.DataFrame
    game: Description
    goals: Goals
    now: datetime

    @cached_property
    def people(self) -> pl.DataFrame:
        """Their rounds, or everybody's if no person has played, with the columns of `Goals.added_to`."""
        return self.goals.added_to(preferring(self.table, pl.col("origin") == "person").rechunk())

    @cached_property
    def scale(self) -> InterestScale:
        return InterestScale(self.game, self.people)

    @cached_property
    def rounds(self) -> pl.DataFrame:
        """The same, ready for `figures_by`. Nobody aims at a goal for the control group."""
        is_aimed = pl.col("mode") != "control"
        return self.scored(self.people).with_columns(is_aimed=is_aimed | ~is_aimed.any())

    @cached_property
    def interest_by_context(self) -> pl.Series:
        return self.scale.of_sets(self.people, "context")

    @cached_property
    def is_last(self) -> pl.Series:
        """Whether each of the `rounds` is the last that its player has played."""
        played_at = pl.col("played_at")
        is_latest = played_at.eq_missing(played_at.max().over("player"))
        rows = self.people.select("player", is_latest=is_latest).with_row_index().filter("is_latest")
        last = rows.unique("player", keep="last")["index"]
        return pl.repeat(False, len(self.people), eager=True).scatter(last, True).alias("is_last")

    def scored(self, rounds: pl.DataFrame) -> pl.DataFrame:
        return rounds.with_columns(self.scale.of_sets(rounds), error=error_in(self.game), is_aimed=True)


class Selection:
    def __init__(self, snapshot: Snapshot, period: Period) -> None:
        self.snapshot, self.period, self._kept = snapshot, period, dict[Hashable, Any]()

    def kept(self, make: Callable[..., Made], *arguments: Hashable) -> Made:
        """What `make` gives for this selection and these arguments, which is only worked out once."""
        key = (make, *arguments)
        made: Made = self._kept.pop(key) if key in self._kept else make(self, *arguments)
        self._kept[key] = made
        if len(self._kept) > KEPT:
            del self._kept[next(iter(self._kept))]
        return made

    @cached_property
    def copies(self) -> pl.DataFrame:
        """With a row for each member of a party."""
        return self.period.of(self.snapshot.rounds)

    @cached_property
    def rounds(self) -> pl.DataFrame:
        return self.copies.filter("is_lead")

    @cached_property
    def rounds_by_context(self) -> pl.DataFrame:
        """The same, with the interest of sets that stay within a context."""
        return self.period.of(self.snapshot.rounds.with_columns(self.snapshot.interest_by_context)).filter(
            "is_lead"
        )


def preferring(rounds: pl.DataFrame, condition: pl.Expr) -> pl.DataFrame:
    """Those that meet it, unless none does."""
    kept = rounds.filter(condition)
    return rounds if kept.is_empty() else kept
