"""The difference between two groups, with an interval that holds however often it is looked at.

That is a confidence sequence: Robbins's normal mixture with an estimated variance, which makes it asymptotic.
"""

import math
from typing import NamedTuple

import polars as pl
from scipy.special import ndtri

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
    is_ours, value, count = pl.col("group") == ours, pl.col("value"), pl.len().over("stratum")
    share, residual, weight = pl.col("share"), pl.col("residual"), pl.col("share") * (1 - pl.col("share"))
    rows = (
        values.filter(pl.col("group").is_in([ours, theirs]), value.is_not_null())
        .select(
            "player",
            "value",
            is_ours=is_ours,
            share=is_ours.mean().over("stratum"),
            residual=value - value.mean().over("stratum"),
            unbiased=count / (count - 1),
        )
        .filter(weight > 0)
    )
    if rows.is_empty():
        return None
    score = (pl.col("is_ours") - share) * residual
    total, permuted = rows.select(
        total=weight.sum(), permuted=(weight * residual**2 * pl.col("unbiased")).sum()
    ).row(0)
    players = rows.group_by("player").agg(pl.col("is_ours").first(), score=score.sum())
    scores, many = players["score"].to_numpy(), int(players["is_ours"].sum())
    error = math.sqrt(max(permuted, scores.var() * len(scores))) / total
    equal = 4 * total * len(players) / len(rows)
    is_enough = min(many, len(players) - many) >= FEWEST_PLAYERS and error > 1e-12
    margin = error * confidence.deviations(equal) if is_enough else None
    sums = rows.group_by("is_ours").agg((value * (pl.col("is_ours") - share).abs()).sum())
    means = {side: float(f"{weighted / total:.12g}") for side, weighted in sums.rows()}
    return Difference(means[True], means[False], error, equal, margin)
