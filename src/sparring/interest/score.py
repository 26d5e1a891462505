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
from sparring.interest.screening import ABORTED, COUNTED, IDLE, WAS_QUIT, is_enough, screen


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

    def counted(self, scale: Scale, reasons: Ints | None = None) -> "Sample":
        """The rounds that interest rests on, which may be none. `reasons` are `screen`'s, if already known.

        Those that were quit, idle or aborted are left out, and so is coverage that too few rounds have.
        """
        reasons = screen(self.duration, self.outcome, scale.t_max) if reasons is None else reasons
        kept = self.take((reasons == COUNTED) & ~np.isnan(self.duration))
        covered = ~np.isnan(kept.coverage.entropy) & (kept.duration >= scale.t_min)
        if is_enough(covered.sum(), len(covered)):
            return kept
        return kept._replace(coverage=Coverage(*np.full((3, len(covered)), np.nan)))

    def terms(self, scale: Scale, formula: Formula) -> metric.Terms:
        """The formula on exactly these rounds. Real play goes through `counted` first."""
        if not self.duration.size:
            return metric.Terms(*np.full(4, np.nan))
        return metric.terms(self.duration, self.coverage, scale, formula)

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
    # Of the `rounds`, those that interest leaves out.
    quit_rounds: int = 0
    idle_rounds: int = 0
    aborted_rounds: int = 0
    scale: Settings

    @property
    def set_aside(self) -> int:
        return self.quit_rounds + self.idle_rounds + self.aborted_rounds


def score(
    variant: str, sample: Sample, scale: Scale, formula: Formula, seed: int = 0, reasons: Ints | None = None
) -> Score:
    reasons = screen(sample.duration, sample.outcome, scale.t_max) if reasons is None else reasons
    counted = sample.counted(scale, reasons)
    terms, margin = counted.terms(scale, formula), margins(counted.rounds(formula, seed), scale, formula)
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
        short_rounds=int((counted.duration < scale.t_min).sum()),
        quit_rounds=int((reasons == WAS_QUIT).sum()),
        idle_rounds=int((reasons == IDLE).sum()),
        aborted_rounds=int((reasons == ABORTED).sum()),
        scale=scale,
        **{name: None if np.isnan(figure) else float(figure) for name, figure in figures.items()},
    )
