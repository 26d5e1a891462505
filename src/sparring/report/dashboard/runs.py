"""How far a player's rounds were from their goal, where too easy never cancels too hard.

It is measured on *runs*: a fixed number of one player's rounds in one context. Luck adds to any distance, and
more with fewer rounds, so only equally long runs are fair to a group that plays less.
"""

import numpy as np
import polars as pl

from sparring.adapt.objectives import AT_LEAST, Objective, Observed
from sparring.core.arrays import Ints
from sparring.report.experiments.intervals import codes_of

RUN_OF_OUTCOMES, RUN_OF_VALUES = 5, 3


def runs_of(rounds: pl.DataFrame, median: Objective | None) -> pl.DataFrame:
    """From rounds that have a `value` for one goal: each run's catch rate or median, and its `distance`.

    Rounds that are left over, as where each level is played once, make runs with no `context`: those of
    contexts that others in the group found too hard, and those that they found too easy.
    """
    length = RUN_OF_VALUES if median else RUN_OF_OUTCOMES
    player, context, group = (codes_of(rounds[name]) for name in ("player", "context", "group"))
    past = (rounds["value"] - rounds["goal"]).to_numpy()
    excess, place = np.sign(past) if median else past, _places(context * 2**32 + group)
    cell = _places(player * 2**32 + context)
    within = _in_runs(cell, length)
    is_above = np.bincount(place, excess)[place] > np.bincount(cell, excess)[cell]
    left = np.delete(np.arange(len(rounds)), within)
    rows = np.concatenate([within, left[_in_runs((player * 2 + is_above)[left], length)]])

    values, bounds, goals = (rounds[name].to_numpy()[rows] for name in ("value", "bound", "goal"))
    value, goal = values.mean(axis=1), goals.mean(axis=1)
    distance = value - goal
    if median:
        value, bound = median.estimate(Observed(values, bounds))
        # A bound past the goal stands in for its median: leaving it out would drop the worst served.
        value = np.where((bound == AT_LEAST) & (value < goal), np.nan, value)
        in_logarithms = (median.level(value) - median.level(goal)) * getattr(median, "scale", 1)
        distance = value - goal if median.measure == "margin" else in_logarithms
    runs = rounds["player", "group", "context"][rows[:, 0]].with_columns(
        pl.when(pl.int_range(pl.len()) < len(within)).then("context"), value=value, distance=np.abs(distance)
    )
    return runs.filter(pl.col("value").is_not_nan())


def _places(keys: Ints) -> Ints:
    """Small numbers in their stead."""
    return pl.Series(keys).rank("dense").cast(pl.Int64).to_numpy()


def _in_runs(cells: Ints, length: int) -> Ints:
    """The places of rounds that share a cell, a row for each run. A cell's earliest are left over."""
    order, counts = np.argsort(cells, kind="stable"), np.bincount(cells)
    to_end = np.repeat(counts.cumsum(), counts) - np.arange(len(cells))
    return np.asarray(order[to_end <= np.repeat(counts - counts % length, counts)].reshape(-1, length), int)
