"""How much people play, and whether they come back."""

from datetime import timedelta

import polars as pl

from sparring.report.dashboard.figures import WAS_QUIT, Figures
from sparring.report.dashboard.snapshot import Selection

MOST_DAYS, RETURNS = 1_000, (1, 7)
PAUSE = timedelta(minutes=30)  # between rounds, which ends a sitting
LONGEST_ROUND = 3_600  # seconds, at most, that a duration is taken for: it may be in other units
AGE = 2**36  # seconds
BARS = 20


def of_activity(selection: Selection) -> Figures:
    period, day = selection.period, pl.col("day")
    dated = selection.snapshot.people.lazy().drop_nulls("played_at")
    visits = (
        dated.select(
            "player",
            day=period.day_of(pl.col("played_at")),
            rounds="is_lead",
            quits=WAS_QUIT & pl.col("is_lead"),
        )
        .group_by("player", "day")
        .agg(pl.col("rounds", "quits").sum())
        .with_columns(first_day=day.min().over("player"))
        .collect()
    )
    return {
        "days": _days(visits.filter(period.includes(day))),
        "returns": [_returns(visits, after, selection) for after in RETURNS],
        "sittings": _sittings(period.of(dated.select("player", "played_at", "duration").collect())),
    }


def _days(visits: pl.DataFrame) -> list[Figures]:
    """From a row for each day on which a player played."""
    if visits.is_empty():
        return []
    day = pl.col("day")
    totals = visits.group_by("day").agg(
        pl.col("rounds", "quits").sum(), players=pl.len(), new_players=(day == pl.col("first_day")).sum()
    )
    every_day = totals.select(pl.date_range(day.min(), day.max())).tail(MOST_DAYS)
    return every_day.join(totals, "day", "left", maintain_order="left").fill_null(0).to_dicts()


def _returns(visits: pl.DataFrame, after: int, selection: Selection) -> Figures:
    """A day that is still under way would count those who have yet to come as lost."""
    period, first_day = selection.period, pl.col("first_day")
    due = first_day + timedelta(days=after)
    cohort = visits.filter(period.includes(first_day), due < period.today(selection.snapshot.now))
    players, returned = (len(cohort.filter(pl.col("day") == day)) for day in (first_day, due))
    return {
        "after": after,
        "players": players,
        "returned": returned,
        "share": returned / players if players else None,
    }


def _sittings(copies: pl.DataFrame) -> Figures:
    """On one line of time, where each player has an age to themselves, so that one quick sort serves all."""
    started = pl.col("player").to_physical().cast(pl.Int64) * AGE + pl.col("played_at").dt.epoch("s")
    ended = started + pl.col("duration").clip(0, LONGEST_ROUND).cast(pl.Int64)
    is_first = started.sort() - ended.sort().shift() > PAUSE.total_seconds()
    lengths = copies.select(is_first.fill_null(True).cum_sum().rle().struct["len"]).to_series()
    counts = dict(lengths.clip(1, BARS).value_counts().rows())
    return {
        "count": len(lengths),
        "mean": lengths.mean(),
        "median": lengths.median(),
        "pause_minutes": PAUSE // timedelta(minutes=1),
        "bars": [{"rounds": rounds, "sittings": counts.get(rounds, 0)} for rounds in range(1, BARS + 1)],
    }
