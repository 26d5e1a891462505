"""A range of days, as the viewer's clock tells them."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

import polars as pl


class Period(NamedTuple):
    """Both ends are included, and either may be open. `offset` is in minutes east of UTC."""

    first: date | None = None
    last: date | None = None
    offset: int = 0

    @property
    def end(self) -> datetime | None:
        return self._start_of(self.last) + timedelta(days=1) if self.last else None

    def local(self, moments: pl.Expr) -> pl.Expr:
        return moments.dt.replace_time_zone(None) + timedelta(minutes=self.offset)

    def day_of(self, moments: pl.Expr) -> pl.Expr:
        return self.local(moments).dt.date()

    def today(self, now: datetime) -> date:
        return (now.astimezone(UTC) + timedelta(minutes=self.offset)).date()

    def includes(self, days: pl.Expr) -> pl.Expr:
        return days.is_between(self.first or date.min, self.last or date.max)

    def of(self, rounds: pl.DataFrame) -> pl.DataFrame:
        """Those played in it. A round with no date is only in a period with no ends."""
        limits = [pl.col("played_at") >= self._start_of(self.first)] if self.first else []
        limits += [pl.col("played_at") < self.end] if self.last else []
        return rounds.filter(limits) if limits else rounds

    def _start_of(self, day: date) -> datetime:
        return datetime.combine(day, time(), UTC) - timedelta(minutes=self.offset)
