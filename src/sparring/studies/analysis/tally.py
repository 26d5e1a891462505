"""Answers for and against something, tested in a way that allows for one person's answers being alike."""

import numpy as np
from scipy import signal, stats

from sparring.core.arrays import Floats, Ints
from sparring.core.evidence import LEVEL, Tested
from sparring.core.seeds import derive

RESAMPLES = 2_000


class OfAnswers(Tested):
    """`p` takes answers for independent. `p_by_participant` flips all of a person's answers together."""

    p_by_participant: float | None = None

    @property
    def fair_p(self) -> float:
        return self.p if self.p_by_participant is None else self.p_by_participant


class Tally(OfAnswers):
    """`count` of `n` answers are for. c is equation 9 of the 2007 paper, with its 95% interval."""

    n: int
    count: int
    c: float
    low: float
    high: float

    @property
    def shares(self) -> tuple[float, float, float]:
        return (1 + self.c) / 2, (1 + self.low) / 2, (1 + self.high) / 2


def tally(votes: Floats, people: Ints | None, seed: int, *, two_sided: bool) -> Tally | None:
    """Of votes above 0 against those below. Any others do not count."""
    counted = np.abs(votes) > 0
    if not (n := int(counted.sum())):
        return None
    votes = np.sign(votes[counted])
    count, by_participant = int((votes > 0).sum()), None
    low, high = 2 * np.array(_wilson(count, n)) - 1
    if people is not None:
        totals = np.bincount(np.unique(people[counted], return_inverse=True)[1], votes)
        by_participant = flipped(totals.astype(int), two_sided)
        # Resampling alone would give no width at all where a few people happen to agree.
        ends = resampled(votes, people[counted], seed) or (-1, 1)
        low, high = min(low, ends[0]), max(high, ends[1])
    p = (
        min(1, 2 * stats.binom.sf(max(count, n - count) - 1, n, 0.5))
        if two_sided
        else stats.binom.sf(count - 1, n, 0.5)
    )
    return Tally(n=n, count=count, c=votes.mean(), low=low, high=high, p=p, p_by_participant=by_participant)


def resampled(values: Floats, people: Ints, seed: int) -> tuple[float, float] | None:
    """A 95% interval for the mean, from drawing people with all their values. None for one person."""
    person = np.unique(people, return_inverse=True)[1]
    if (count := person.max() + 1) < 2:
        return None
    each = np.column_stack([np.bincount(person, values).round(9), np.bincount(person)])
    kinds, alike = np.unique(each, axis=0, return_counts=True)
    generator = np.random.default_rng(derive(seed, "participants"))
    sums = np.vstack(
        [generator.multinomial(count, alike / count, RESAMPLES // 10) @ kinds for _ in range(10)]
    )
    low, high = np.quantile(sums[:, 0] / sums[:, 1], tails(count))
    return float(low), float(high)


def tails(count: int) -> tuple[float, float]:
    """Plain percentiles are too narrow for few people; these widen them as Student's t would."""
    tail = float(stats.norm.cdf(np.sqrt(count / (count - 1)) * stats.t.ppf(LEVEL / 2, count - 1)))
    return tail, 1 - tail


def _wilson(count: int, n: int) -> tuple[float, float]:
    z = stats.norm.ppf(1 - LEVEL / 2)
    middle, margin = count + z**2 / 2, z * np.sqrt(count * (n - count) / n + z**2 / 4)
    return max((middle - margin) / (n + z**2), 0), min((middle + margin) / (n + z**2), 1)


def flipped(totals: Ints, two_sided: bool) -> float:
    """Exactly: the chance of a sum as high as this one, if each person's total could have either sign."""
    chances = np.ones(1)
    for size, people in zip(*np.unique(np.abs(totals[totals != 0]), return_counts=True), strict=True):
        spaced = np.zeros(size * people + 1)
        spaced[::size] = stats.binom.pmf(np.arange(people + 1), people, 0.5)
        chances = signal.convolve(chances, spaced)
    reached = (np.abs(totals).sum() + (abs(totals.sum()) if two_sided else totals.sum())) // 2
    return float(np.clip((1 + two_sided) * chances[reached:].sum(), 0, 1))
