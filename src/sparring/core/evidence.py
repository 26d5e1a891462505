"""What all tests of significance share."""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np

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


AnyTest = TypeVar("AnyTest", bound=Tested)


def corrected(tests: Sequence[AnyTest | None]) -> list[AnyTest | None]:
    """With Holm's correction over those that exist."""
    ranked = sorted((one.fair_p, index) for index, one in enumerate(tests) if one)
    raised = np.maximum.accumulate([p * (len(ranked) - rank) for rank, (p, _) in enumerate(ranked)] or [0])
    holm = {index: min(float(p), 1) for (_, index), p in zip(ranked, raised, strict=False)}
    return [one and one.model_copy(update={"p_corrected": holm[index]}) for index, one in enumerate(tests)]
