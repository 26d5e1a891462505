"""Interest from logs and from stored rounds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from sparring.core.description import Scale
from sparring.core.goal import Formula
from sparring.core.log import log_of, read_logs
from sparring.core.round import OUTCOMES, UNKNOWN, Round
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
    return _score_variants(log, scale_of(log, given), formula or Formula(), seed)


def score_rounds(rounds: Sequence[Round], scale: Scale, formula: Formula) -> Score:
    """Score one player's traced rounds of one variant, exactly as their exported log would be."""
    return _score_variants(log_of(rounds, scale).with_columns(index="round"), scale, formula, seed=0)[0]


def _score_variants(log: pl.DataFrame, scale: Scale, formula: Formula, seed: int) -> list[Score]:
    rounds = log.group_by("variant", "index", maintain_order=True).agg(
        # Rounded, or 0.4 - 0.1 would differ from 0.3 and pass for challenge.
        duration=(pl.col("time").max() - pl.col("time").min()).cast(pl.Float64).round_sig_figs(12),
        outcome=pl.col("outcome").drop_nulls().first(),
        eaten=pl.col("eaten").max(),
        opposed=(pl.col("role") == "opponent").any(),
    )
    rounds = rounds.join(measure_coverage(log, scale), on="index", how="left", maintain_order="left")
    return [
        score(variant, _sample(group), scale, formula, seed)
        for (variant,), group in rounds.group_by("variant", maintain_order=True)
    ]


def _sample(rounds: pl.DataFrame) -> Sample:
    codes = {name: code for code, name in enumerate(OUTCOMES)}
    unvisited = 0 if rounds["opposed"].any() else np.nan  # with no opponents at all the term does not apply
    return Sample(
        duration=rounds["duration"].to_numpy(),
        outcome=rounds["outcome"].replace_strict(codes, default=UNKNOWN).to_numpy(),
        coverage=Coverage(*(rounds[name].cast(pl.Float64).fill_null(unvisited).to_numpy() for name in Coverage._fields)),
        eaten=rounds["eaten"].cast(pl.Float64).to_numpy(),
    )
