"""Interest from logs."""

from pathlib import Path

import numpy as np
import polars as pl

from sparring.core.description import Scale, Settings
from sparring.core.goal import Formula
from sparring.core.log import SETTINGS, read_logs
from sparring.core.round import OUTCOMES, UNKNOWN
from sparring.core.simulator import Coverage
from sparring.interest.derive import scale_of
from sparring.interest.score import Sample, Score, score
from sparring.interest.visits import measure_coverage


def score_logs(
    *paths: str | Path,
    cell: float | None = None,
    tick: float | None = None,
    t_min: float | None = None,
    t_max: float | None = None,
    e_min: float | None = None,
    e_max: float | None = None,
    formula: Formula | None = None,
    seed: int = 0,
) -> list[Score]:
    """Score each variant in these logs, in order of name.

    Settings left out come from the log's columns, or are derived from its rows; each score's `scale`
    holds those used. `seed` affects only the bootstrap interval.
    """
    log = read_logs(paths)
    given = {"cell": cell, "tick": tick, "t_min": t_min, "t_max": t_max, "e_min": e_min, "e_max": e_max}
    scale = scale_of(log, given)
    return [
        score(variant or "all", sample_of(rows, scale), scale, formula or Formula(), seed)
        for (variant,), rows in log.group_by("variant", maintain_order=True)
    ]


def coverage_of(trace: pl.DataFrame, settings: Settings) -> tuple[float, float, float] | None:
    """Of one round, or None if it has no opponents. Unstated settings come from this trace alone."""
    if "opponent" not in trace["role"]:
        return None
    unstated = dict.fromkeys(SETTINGS, pl.lit(None, pl.Float64))
    log = trace.with_columns(index=0, **unstated).sort("actor", "time")
    scale = scale_of(log, {**dict(settings), "t_min": 0})  # no visit depends on t_min
    measured = measure_coverage(log, scale).select(Coverage._fields).cast(pl.Float64).rows()
    return None if measured and not np.isfinite(measured).all() else next(iter(measured), (0, 0, 0))


def sample_of(log: pl.DataFrame, scale: Scale) -> Sample:
    """The rounds of a log that has an `index`, in the order they appear."""
    rounds = log.group_by("index", maintain_order=True).agg(
        # Rounded, or 0.4 - 0.1 would differ from 0.3 and pass for challenge.
        duration=(pl.col("time").max() - pl.col("time").min()).cast(pl.Float64).round_sig_figs(12),
        outcome=pl.col("outcome").drop_nulls().first(),
        eaten=pl.col("eaten").max(),
        opposed=(pl.col("role") == "opponent").any(),
    )
    rounds = rounds.join(measure_coverage(log, scale), on="index", how="left", maintain_order="left")
    codes = {name: code for code, name in enumerate(OUTCOMES)}
    unvisited = 0 if rounds["opposed"].any() else np.nan  # with no opponents at all the term does not apply
    return Sample(
        duration=rounds["duration"].to_numpy(),
        outcome=rounds["outcome"].replace_strict(codes, default=UNKNOWN).to_numpy(),
        coverage=Coverage(
            *(rounds[name].cast(pl.Float64).fill_null(unvisited).to_numpy() for name in Coverage._fields)
        ),
        eaten=rounds["eaten"].cast(pl.Float64).to_numpy(),
    )
