"""Rating scales, with each participant counted once."""

import math
from itertools import combinations

import numpy as np
import polars as pl

from sparring.core.arrays import Floats
from sparring.core.errors import SparringError
from sparring.core.evidence import Mean, Tested, corrected
from sparring.core.value import Value

MOST_RATED = 50  # conditions


class Rated(Value):
    condition: str
    participants: int
    mean: float
    low: float | None
    high: float | None


class Gap(Tested):
    """a less b: within the participants who rated both if most did, and otherwise by Welch's test
    between those who rated one."""

    a: str
    b: str
    paired: bool
    participants: int
    difference: float
    low: float
    high: float


class Rating(Value):
    question: str
    conditions: list[Rated]
    differences: list[Gap]


def ratings(rows: pl.DataFrame) -> list[Rating]:
    if rows["condition"].n_unique() > MOST_RATED:
        raise SparringError(f"Ratings can compare at most {MOST_RATED} conditions.")
    rows = rows.drop_nulls("rating").with_columns(pl.col("question").fill_null(""))
    return [_rating(question, own) for (question,), own in rows.group_by("question", maintain_order=True)]


def _rating(question: str, rows: pl.DataFrame) -> Rating:
    means = rows.group_by("condition", "participant").agg(pl.mean("rating")).sort("condition", "participant")
    each = {name: own for (name,), own in means.group_by("condition", maintain_order=True)}
    gaps = [_gap(a, b, each[a], each[b]) for a, b in combinations(each, 2)]
    return Rating(
        question=question,
        conditions=[_rated(name, own["rating"].to_numpy()) for name, own in each.items()],
        differences=list(filter(None, corrected(gaps))),
    )


def _rated(condition: str, values: Floats) -> Rated:
    mean = Mean.of(values) if np.ptp(values) > 0 else None
    low, high = (mean.low, mean.high) if mean else (None, None)
    return Rated(condition=condition, participants=len(values), mean=values.mean(), low=low, high=high)


def _gap(a: str, b: str, ours: pl.DataFrame, theirs: pl.DataFrame) -> Gap | None:
    """Where nobody differs from anybody else there is no t, and p is the chance of so clean a split."""
    both = ours.join(theirs, on="participant", maintain_order="left")
    if paired := 2 * len(both) > min(len(ours), len(theirs)):
        sides = [(both["rating"] - both["rating_right"]).to_numpy()]
        difference, splits = sides[0].mean(), 2 ** len(both)
    else:
        sides = [one.join(both, on="participant", how="anti")["rating"].to_numpy() for one in (ours, theirs)]
        difference, splits = sides[0].mean() - sides[1].mean(), math.comb(sum(map(len, sides)), len(sides[0]))
    if min(map(len, sides)) < 2:
        return None
    low, high, p = difference, difference, 2 / splits if difference else 1
    if max(map(np.ptp, sides)) > 1e-9:
        mean = Mean.of(*sides) if paired else Mean.of_difference(*sides)
        low, high, p = mean.low, mean.high, mean.p
    return Gap(
        a=a,
        b=b,
        paired=paired,
        participants=sum(map(len, sides)),
        difference=difference,
        low=low,
        high=high,
        p=p,
    )
