"""The difference between two groups, with an interval that holds however often it is looked at.

That is a confidence sequence: Robbins's normal mixture with an estimated variance, which makes it asymptotic.
"""

import math
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import ndtri

from sparring.core.arrays import Ints

FEWEST_PLAYERS = 5  # in each group
POWER = 0.8


class Confidence(NamedTuple):
    """`error` is the chance that an interval ever misses. It is tightest at about ten times `prior` players.

    Two unequal groups count as the number of players in equal ones that would tell as much.
    """

    error: float
    prior: float

    def deviations(self, players: float) -> float:
        """Half the interval's width, in standard errors."""
        growth = 1 + players / self.prior
        return math.sqrt(growth / (growth - 1) * math.log(growth / self.error**2))

    def shared_by(self, count: int) -> "Confidence":
        return self._replace(error=self.error / count)

    def players_to_tell(self, size: float, spread: float) -> float:
        """For a difference of this size. The standard error is `spread` over the root of the players."""
        players = self.prior
        for _ in range(20):  # the deviations hardly depend on the players, so this settles at once
            players = ((self.deviations(players) + ndtri(POWER)) * spread / size) ** 2
        return players


class Difference(NamedTuple):
    ours: float  # the two means, with their strata weighted alike
    theirs: float
    error: float  # the standard one
    players: float  # in equal groups
    margin: float | None  # None with too few players, or if all are alike

    @property
    def value(self) -> float:
        return self.ours - self.theirs

    @property
    def sign(self) -> int:
        """0 unless it is clear."""
        return 0 if self.margin is None else (self.value > self.margin) - (self.value < -self.margin)

    @property
    def interval(self) -> dict[str, float | None]:
        if self.margin is None:
            return {"low": None, "high": None}
        return {"low": self.value - self.margin, "high": self.value + self.margin}


def difference(values: pl.DataFrame, ours: str, theirs: str, confidence: Confidence) -> Difference | None:
    """From rows of `player`, `group`, `stratum` and `value`. None if no stratum has both groups.

    Only rows of one stratum are compared, and strata are weighted as by Cochran, Mantel and Haenszel. The
    variance is the larger of a permutation's, which is exact for alike groups whatever their sizes and tails,
    and the sandwich by player, which allows for unlike ones and for one player in several strata.
    """
    sides = [(values["group"] == group).to_numpy() for group in (ours, theirs)]
    kept = np.logical_or(*sides)
    is_ours, value = sides[0][kept], values["value"].to_numpy()[kept]
    stratum, player = (codes_of(values[name])[kept] for name in ("stratum", "player"))
    count = np.bincount(stratum)[stratum]
    share, mean = (np.bincount(stratum, one)[stratum] / count for one in (is_ours, value))
    weight, lean, residual = share * (1 - share), is_ours - share, value - mean
    if not (total := float(weight.sum())):
        return None
    many, others = (
        np.count_nonzero(np.bincount(player[side & (weight > 0)])) for side in (is_ours, ~is_ours)
    )
    scores = np.bincount(player, lean * residual)
    sandwich = (scores**2).sum() - scores.sum() ** 2 / (many + others)
    permuted = (weight * residual**2 * count / np.maximum(count - 1, 1)).sum()
    error = math.sqrt(max(permuted, sandwich)) / total
    equal = float(4 * total * (many + others) / np.count_nonzero(weight))
    is_enough = min(many, others) >= FEWEST_PLAYERS and error > 1e-12
    first, second = (float(f"{(value * abs(lean))[side].sum() / total:.12g}") for side in (is_ours, ~is_ours))
    return Difference(
        first, second, error, equal, error * confidence.deviations(equal) if is_enough else None
    )


def codes_of(column: pl.Series) -> Ints:
    """A small number for each name or whole number, and 0 for null."""
    if column.dtype == pl.String:
        column = column.rank("dense")
    return np.asarray(np.nan_to_num(column.to_physical().to_numpy(), nan=-1) + 1, np.int64)
