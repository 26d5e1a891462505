"""A game that meets its goal only on average: too hard in some places or for some people, else too easy."""

import numpy as np
import polars as pl

from sparring.report.verdict.shares import Finding

TOLERATED_SPREAD, SURE = 0.18, 4  # a typical miss, and the standard errors by which it must be passed
FEWEST_GROUPS, FEWEST_EACH = 10, 4


def uneven_misses(rounds: pl.DataFrame) -> list[Finding]:
    if spread := _sure_spread(rounds, "context"):
        miss = f"a typical context is {spread * 100:.0f} points too hard or too easy"
        change = "Sort the contexts by catch rate and even out the furthest, or raise `goal.max_step`."
    elif spread := _sure_spread(rounds, "player"):
        miss = f"it is {spread * 100:.0f} points too hard or too easy for a typical player"
        is_adapting = rounds["mode"].is_in(["adapt", "ladder"]).any()
        change = "Widen the knobs' ranges at both ends." if is_adapting else 'Set `mode = "adapt"`.'
    else:
        return []
    return [
        Finding(
            kind="uneven", context=None, says=f"Only the average is near the goal: {miss}.", change=change
        )
    ]


def _sure_spread(rounds: pl.DataFrame, key: str) -> float | None:
    """The root mean square of the groups' true misses. Luck drops out of a product of two rounds' misses."""
    miss, count = pl.col("was_hard") - pl.col("wanted"), pl.col("was_hard").count().cast(float)
    products = rounds.group_by(key).agg(
        square=(miss.sum() ** 2 - (miss**2).sum()) / (count * (count - 1)), count=count
    )
    squares = products.filter(pl.col("count") >= FEWEST_EACH)["square"].to_numpy()
    if len(squares) < FEWEST_GROUPS:
        return None
    least = squares.mean() - SURE * squares.std(ddof=1) / np.sqrt(len(squares))
    return float(np.sqrt(squares.mean())) if least > TOLERATED_SPREAD**2 else None
