"""Which cells the opponents visit: sampled once a tick, so that the logging rate makes no difference."""

import polars as pl

from sparring.core.description import Scale

SLACK = 1e-6  # of a tick or a cell: 0.3 / 0.1 must count as 3


def count_visits(log: pl.DataFrame, scale: Scale) -> pl.DataFrame:
    """`index`, `x`, `y` and `visits` for each cell visited in each round.

    An opponent is where its latest row put it, from its first row to its last. So each row earns a visit
    for every tick until the next, and nothing is resampled.
    """
    ticks = (pl.col("time") - pl.col("time").min().over("index")) / scale.tick
    here, following = pl.col("ticks"), pl.col("ticks").shift(-1).over("index", "actor")
    first = (here - SLACK).ceil().clip(lower_bound=1)
    last = ((following - SLACK).ceil() - 1).fill_null((here + SLACK).floor())
    last_counted = (pl.lit(scale.t_max) / scale.tick + SLACK).floor()
    return (
        log.lazy()
        .with_columns(ticks=ticks)
        .filter(pl.col("role") == "opponent")
        .sort("index", "actor", "time")
        .select(
            "index",
            (pl.col("x", "y") / scale.cell + SLACK).floor(),
            visits=last.clip(upper_bound=last_counted) - first + 1,
        )
        .filter(pl.col("visits") > 0)
        .group_by("index", "x", "y", maintain_order=True)
        .agg(pl.col("visits").sum())
        .collect()
    )


def measure_coverage(log: pl.DataFrame, scale: Scale) -> pl.DataFrame:
    """`index`, `entropy`, `visits` and `cells` for each round in which anything was visited."""
    visits = pl.col("visits")
    return (
        count_visits(log, scale).group_by("index").agg(visits.sum(), entropy=visits.entropy(), cells=pl.len())
    )
