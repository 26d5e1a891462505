"""Interest that compares from one page to another.

The formula rises with the number of rounds, since it compares their mean with the longest, and with the
number of players, whose differences pass for variety. So it is only ever applied to a *set*: so many rounds
in a row by one player. Any other figure is a mean of those.
"""

import numpy as np
import polars as pl

from sparring.core.description import Description, Scale
from sparring.core.round import QUIT
from sparring.core.simulator import Coverage
from sparring.interest import metric
from sparring.interest.derive import usual_range
from sparring.interest.screening import IDLE, screen

SET = 10  # rounds
SAMPLE = 20_000  # rounds, from which the unstated settings come


class InterestScale:
    """One scale for a game's rounds, and the same terms: with spatial diversity if most have traces."""

    def __init__(self, game: Description, rounds: pl.DataFrame) -> None:
        sample = rounds["duration", "ending", "entropy"].gather_every(len(rounds) // SAMPLE + 1)
        sample = sample.filter(pl.col("ending") != QUIT)
        durations, self._formula = sample["duration"].to_numpy(), game.goal.formula
        t_min, t_max = usual_range(durations if len(sample) else np.zeros(1), game.interest, fallback=1)
        self._scale = Scale(cell=1, tick=1, t_min=t_min, t_max=t_max)
        self._is_spatial = sample["entropy"].count() > len(sample) / 2
        idle = sample.filter(screen(durations, sample["ending"].to_numpy(), t_max) == IDLE)
        self._counts = pl.col("ending") != QUIT
        for ending, shortest in idle.group_by("ending").agg(pl.col("duration").min()).rows():
            self._counts &= (pl.col("ending") != ending) | (pl.col("duration") < shortest)

    def of_sets(self, rounds: pl.DataFrame, *within: str, step: int = SET) -> pl.Series:
        """For each round, that of the set which ends with it, if one does. Quit and idle rounds are in none.

        Sets are counted back from a player's last round, `step` apart, and do not cross the columns `within`.
        """
        keys = [pl.col(name).to_physical() for name in ("player", *within)]
        owner = keys[0].cast(pl.UInt64) * 2**32 + keys[1] if within else keys[0]
        counted = rounds.select(owner=owner, row=pl.int_range(pl.len(), dtype=pl.UInt32), counts=self._counts)
        owned = counted.filter("counts").group_by("owner").agg("row").filter(pl.col("row").list.len() >= SET)
        lengths = owned["row"].list.len().to_numpy().astype(int)
        rows = owned["row"].explode().drop_nulls().to_numpy()
        counts = (lengths - SET) // step + 1
        back = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
        ends = np.repeat(lengths.cumsum() - 1, counts) - step * back
        interest = np.full(len(rounds), np.nan)
        interest[rows[ends]] = self._score(rounds, rows[ends[:, None] - np.arange(SET)])
        return pl.Series("interest", interest, nan_to_null=True)

    def _score(self, rounds: pl.DataFrame, sets: np.ndarray) -> np.ndarray:
        duration, evenness = rounds["duration"].to_numpy()[sets], np.full(sets.shape, np.nan)
        if self._is_spatial:
            coverage = Coverage(*(rounds[name].to_numpy()[sets] for name in Coverage._fields))
            evenness = metric.evenness(coverage, self._formula)
        interest = metric.combine(duration, evenness, self._scale, self._formula).interest
        return np.where(self._is_spatial & (np.isnan(evenness).mean(axis=-1) > 0.5), np.nan, interest)
