"""The share of rounds in which something happened, and how sure that is."""

import numpy as np
import polars as pl
from scipy.special import stdtrit

from sparring.core.value import Value

FALSE_ALARMS = 0.001  # in one look at one kind of finding, so that a month of daily looks stays under 5%
FEWEST_PLAYERS, FEWEST_ROUNDS = 5, 20


class Finding(Value):
    """A name in its sentences is between backticks."""

    kind: str
    context: str | None
    says: str
    change: str


def shares_by(rounds: pl.DataFrame, key: str, happened: str, wanted: pl.Expr | None = None) -> pl.DataFrame:
    """For each value of `key`: its `rounds`, `players`, `share`, mean `wanted`, and the `margin` of error.

    One player's rounds are alike, so the error comes from the players' totals, but is never less than
    independent rounds would have. The margin is Bonferroni's over the keys, and infinite with too few.
    """
    count, hits, expected = pl.col("rounds"), pl.col("hits"), pl.col("expected")
    totals = (
        rounds.select(
            key, "player", hits=pl.col(happened).cast(float), expected=0 if wanted is None else wanted
        )
        .drop_nulls("hits")
        .group_by(key, "player")
        .agg(hits.sum(), expected.sum(), rounds=pl.len())
    )
    excess = hits - expected
    smoothed = (hits.sum() + 2) / (count.sum() + 4)
    shares = totals.group_by(key).agg(
        count.sum(),
        players=pl.len(),
        share=hits.sum() / count.sum(),
        wanted=expected.sum() / count.sum(),
        variance=pl.max_horizontal(
            ((excess - count * excess.sum() / count.sum()) ** 2).sum() / count.sum().cast(float) ** 2,
            smoothed * (1 - smoothed) / count.sum(),
        ),
    )
    players = shares["players"].to_numpy().astype(float)
    is_enough = (players >= FEWEST_PLAYERS) & (shares["rounds"].to_numpy() >= FEWEST_ROUNDS)
    deviations = -stdtrit(np.maximum(players - 1, 1), FALSE_ALARMS / max(is_enough.sum(), 1))
    margins = np.where(is_enough, deviations * np.sqrt(shares["variance"].to_numpy()), np.inf)
    return shares.with_columns(margin=margins).drop("variance").sort(pl.col(key).cast(str))
