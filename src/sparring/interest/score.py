"""The figures reported for one variant."""

from typing import NamedTuple, Self

import numpy as np

from sparring.core import seeds
from sparring.core.arrays import Floats, Ints
from sparring.core.description import Scale
from sparring.core.goal import Formula
from sparring.core.simulator import Coverage, Played
from sparring.core.value import Value
from sparring.interest import metric

RESAMPLES = 1_000


class Sample(NamedTuple):
    """All that the metric needs to know about some rounds. What is unknown is NaN."""

    duration: Floats
    outcome: Ints
    coverage: Coverage
    eaten: Floats

    @classmethod
    def of(cls, parts: list[Played]) -> Self:
        columns = [
            (part.duration, part.outcome, part.measures.get("eaten", part.duration * np.nan), *part.coverage)
            for part in parts
        ]
        duration, outcome, eaten, *coverage = (
            np.concatenate(one, axis=None) for one in zip(*columns, strict=True)
        )
        return cls(duration, outcome, Coverage(*coverage), eaten)

    def take(self, which: slice) -> "Sample":
        coverage = Coverage(*(column[which] for column in self.coverage))
        return Sample(self.duration[which], self.outcome[which], coverage, self.eaten[which])


class Score(Value):
    """A figure that these rounds cannot give is None. `low` and `high` are a 95% bootstrap interval."""

    variant: str
    rounds: int
    interest: float | None
    low: float | None
    high: float | None
    challenge: float | None
    behaviour_diversity: float | None
    spatial_diversity: float | None
    catch_rate: float | None
    performance: float | None
    short_rounds: int  # under t_min, and so left out of spatial diversity
    scale: Scale


def score(variant: str, sample: Sample, scale: Scale, formula: Formula, seed: int = 0) -> Score:
    evenness = metric.evenness(sample.coverage, formula)
    terms = metric.combine(sample.duration, evenness, scale, formula)
    low, high = _interval(sample.duration, evenness, scale, formula, seed)
    figures = {
        **terms._asdict(),
        # A maximum can only fall in a resample, so with few rounds the percentiles can miss the estimate.
        "low": np.minimum(low, terms.interest),
        "high": np.maximum(high, terms.interest),
        "catch_rate": metric.catch_rate(sample.outcome),
        "performance": metric.performance(sample.outcome, sample.eaten, scale, formula),
    }
    return Score(
        variant=variant,
        rounds=len(sample.duration),
        short_rounds=int((sample.duration < scale.t_min).sum()),
        scale=scale,
        **{name: None if np.isnan(figure) else float(figure) for name, figure in figures.items()},
    )


def _interval(duration: Floats, evenness: Floats, scale: Scale, formula: Formula, seed: int) -> Floats:
    count = len(duration)
    if count < 2:
        return np.full(2, np.nan)
    order = np.lexsort((evenness, duration))  # so that the order of the rounds makes no difference
    duration, evenness = duration[order], evenness[order]
    generator = np.random.default_rng(seeds.derive(seed, "bootstrap"))
    at_once = min(RESAMPLES, max(1, 1_000_000 // count))
    picks = (generator.integers(count, size=(at_once, count)) for _ in range(0, RESAMPLES, at_once))
    resampled = np.concatenate(
        [metric.combine(duration[p], evenness[p], scale, formula).interest for p in picks]
    )
    defined = resampled[~np.isnan(resampled)]
    return np.quantile(defined, [0.025, 0.975]) if len(defined) else np.full(2, np.nan)
