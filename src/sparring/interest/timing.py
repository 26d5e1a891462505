"""What the rows' times say of a round: which of them are wild, and for how long the player stood still."""

from dataclasses import replace

import polars as pl

from sparring.tables.log import Log
from sparring.tables.memory import Spool

MOMENTS = 4  # the fewest in a round that can outvote one of them
FAR, AGES = 100, 1e6  # a wild time is this many rounds' lengths away, and this many units
LEAP = 20  # times a round's longest pause, from a zero to the rest of it; and the moments to show that


def without_wild_times(log: Log) -> tuple[Log, int]:
    """With the number of rows left out: those whose time, such as an unset 0, is far from their round's."""
    time = pl.col("time")
    begins = pl.concat(part.filter(time != 0).group_by("index").agg(begin=time.min()) for part in log.parts)
    rounds = log.rounds.join(begins, on="index")
    # Where each round has a clock of its own, zero is its start.
    runs_on = rounds.select((2 * pl.col("begin") > pl.col("start") + pl.col("duration")).mean() > 0.5).item()
    suspects = rounds.filter((pl.col("duration") > AGES) | ((pl.col("start") == 0) & bool(runs_on)))["index"]
    if not len(suspects):
        return log, 0
    wild = [
        _wild(part.filter(pl.col("index").is_in(suspects.implode())), bool(runs_on)) for part in log.parts
    ]
    if not any(map(len, wild)):
        return log, 0
    parts = Spool()
    for part, theirs in zip(log.parts, wild, strict=True):
        parts.append(part.join(theirs, on=["index", "time"], how="anti", maintain_order="left"))
    timed = pl.concat(
        part.filter(pl.col("index").is_in(theirs["index"].implode()))
        .group_by("index")
        .agg(start=time.min(), duration=(time.max() - time.min()).round_sig_figs(12))
        for part, theirs in zip(parts, wild, strict=True)
    )
    mended = replace(log, parts=parts, rounds=log.rounds.update(timed, on="index"))
    return mended, sum(map(len, log.parts)) - sum(map(len, parts))


def _wild(rows: pl.DataFrame, runs_on: bool) -> pl.DataFrame:
    """The `index` and `time` of such moments."""
    time, is_set = pl.col("time"), pl.col("time") != 0
    moments = rows.select("index", "time").unique().sort("index", "time")
    rounds = moments.group_by("index").agg(
        count=pl.len(),
        low=time.quantile(0.1, "higher"),
        high=time.quantile(0.9, "lower"),
        begin=time.filter(is_set).min(),
        pause=time.filter(is_set).diff().max(),
    )
    reach = (FAR * (pl.col("high") - pl.col("low"))).clip(AGES)
    is_far = (time < pl.col("low") - reach) | (time > pl.col("high") + reach)
    is_unset = ~is_set & runs_on & (pl.col("count") >= LEAP) & (pl.col("begin") > LEAP * pl.col("pause"))
    found = moments.join(rounds, on="index").filter(pl.col("count") >= MOMENTS, is_far | is_unset)
    return found.select("index", "time")


def stillness(log: Log) -> pl.DataFrame:
    """`index` and `still`, the player's longest stay in one place, where the log shows it."""
    time, stay = pl.col("time"), pl.struct("index", "actor", "x", "y").rle_id().alias("stay")
    return pl.concat(
        part.filter(pl.col("role") == "player", pl.col("x").is_not_null())
        .group_by(stay)
        .agg(pl.first("index", "actor"), still=time.max() - time.min())
        .group_by("index", "actor")
        .agg(pl.max("still"))
        .group_by("index")
        .agg(pl.min("still"))
        for part in log.parts
    )
