"""The figures reported for one variant."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.description import Scale, Settings
from sparring.core.goal import Formula
from sparring.core.round import OUTCOMES, Round
from sparring.core.simulator import Coverage, Played
from sparring.core.value import Value
from sparring.interest import metric
from sparring.interest.intervals import Rounds, margins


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

    @classmethod
    def of_rounds(cls, rounds: Sequence[Round]) -> Self:
        """Those that have been reported."""
        rows = [
            (
                one.result.duration,
                OUTCOMES.index(one.result.outcome),
                one.result.measures.get("eaten"),
                *(one.coverage or [None] * 3),
            )
            for one in rounds
            if one.result
        ]
        duration, outcome, eaten, *coverage = np.array(rows, float).reshape(-1, 6).T
        return cls(duration, outcome.astype(int), Coverage(*coverage), eaten)

    def take(self, which: slice | Bools | Ints) -> "Sample":
        coverage = Coverage(*(column[which] for column in self.coverage))
        return Sample(self.duration[which], self.outcome[which], coverage, self.eaten[which])

    def rounds(self, formula: Formula, seed: int) -> Rounds:
        return Rounds.shuffled(self.duration, metric.evenness(self.coverage, formula), seed)


class Score(Value):
    """A figure that these rounds cannot give is None. `low` and `high` are a 95% interval."""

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
    intervals: dict[str, tuple[float, float]]  # the same for each term
    short_rounds: int  # under t_min, and so left out of spatial diversity
    scale: Settings


def score(variant: str, sample: Sample, scale: Scale, formula: Formula, seed: int = 0) -> Score:
    terms = metric.terms(sample.duration, sample.coverage, scale, formula)
    margin = margins(sample.rounds(formula, seed), scale, formula)
    ends = np.clip([terms - margin, terms + margin], 0, 1).T
    figures = {
        **terms._asdict(),
        "low": ends[0, 0],
        "high": ends[0, 1],
        "catch_rate": metric.catch_rate(sample.outcome),
        "performance": metric.performance(sample.outcome, sample.eaten, scale, formula),
    }
    return Score(
        variant=variant,
        rounds=len(sample.duration),
        intervals={
            name: tuple(pair)
            for name, pair in zip(terms._fields[1:], ends[1:], strict=True)
            if not np.isnan(pair[0])
        },
        short_rounds=int((sample.duration < scale.t_min).sum()),
        scale=scale,
        **{name: None if np.isnan(figure) else float(figure) for name, figure in figures.items()},
    )
