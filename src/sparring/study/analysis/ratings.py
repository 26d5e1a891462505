"""Rating scales, with each participant counted once."""

from itertools import combinations
from typing import Any

import numpy as np
import polars as pl
from scipy import stats

from sparring.core.arrays import Floats
from sparring.core.errors import SparringError
from sparring.core.evidence import LEVEL, Tested, corrected
from sparring.core.value import Value

MOST_RATED = 50  # conditions


class Rated(Value):
    condition: str
    participants: int
    mean: float
    low: float | None
    high: float | None


class Gap(Tested):
    """a less b: within the participants who rated both if most did, and otherwise by Welch's test."""

    a: str
    b: str
    paired: bool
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
    low, high = None, None
    if np.ptp(values) > 0:
        low, high = map(float, stats.ttest_1samp(values, 0).confidence_interval(1 - LEVEL))
    return Rated(condition=condition, participants=len(values), mean=values.mean(), low=low, high=high)


def _gap(a: str, b: str, ours: pl.DataFrame, theirs: pl.DataFrame) -> Gap | None:
    """None where the ratings do not vary, which leaves nothing to judge the gap by."""
    both = ours.join(theirs, on="participant", maintain_order="left")
    test: Any
    if paired := 2 * len(both) > min(len(ours), len(theirs)):
        gaps = (both["rating"] - both["rating_right"]).to_numpy()
        if not np.ptp(gaps) > 1e-9:
            return None
        test, difference = stats.ttest_1samp(gaps, 0), gaps.mean()
    else:
        one, two = ours["rating"].to_numpy(), theirs["rating"].to_numpy()
        if min(len(one), len(two)) < 2 or not np.ptp(one) + np.ptp(two):
            return None
        test, difference = stats.ttest_ind(one, two, equal_var=False), one.mean() - two.mean()
    low, high = test.confidence_interval(1 - LEVEL)
    return Gap(a=a, b=b, paired=paired, difference=difference, low=low, high=high, p=test.pvalue)
