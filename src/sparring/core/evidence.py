"""What all intervals and tests of significance share."""

from collections.abc import Sequence
from typing import Self, TypeVar

import numpy as np
from scipy.special import stdtr, stdtrit

from sparring.core.arrays import Floats
from sparring.core.value import Value

LEVEL = 0.05


class Tested(Value):
    p: float
    p_corrected: float | None = None  # by Holm's method, over the tests that were made together

    @property
    def fair_p(self) -> float:
        return self.p

    @property
    def is_significant(self) -> bool:
        return (self.fair_p if self.p_corrected is None else self.p_corrected) <= LEVEL


class Mean(Value):
    """With Student's 95% interval."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Floats) -> Self:
        """Of two or more independent values."""
        margin = stdtrit(len(values) - 1, 1 - LEVEL / 2) * _error(values)
        return cls(value=values.mean(), low=values.mean() - margin, high=values.mean() + margin)


def p_of_mean(values: Floats) -> float:
    """Two-sided, against 0. The values must vary."""
    return float(2 * stdtr(len(values) - 1, -abs(values.mean()) / _error(values)))


def _error(values: Floats) -> float:
    return float(values.std(ddof=1) / np.sqrt(len(values)))


AnyTest = TypeVar("AnyTest", bound=Tested)


def corrected(tests: Sequence[AnyTest | None]) -> list[AnyTest | None]:
    """With Holm's correction over those that exist."""
    ranked = sorted((one.fair_p, index) for index, one in enumerate(tests) if one)
    raised = np.maximum.accumulate([p * (len(ranked) - rank) for rank, (p, _) in enumerate(ranked)] or [0])
    holm = {index: min(float(p), 1) for (_, index), p in zip(ranked, raised, strict=False)}
    return [one and one.model_copy(update={"p_corrected": holm[index]}) for index, one in enumerate(tests)]
