"""A published statement beside our measurement of it."""

from sparring.core.value import Value


class Claim(Value):
    """`claim` states the rule by which it `holds`. `published` is None where the paper gives no figure."""

    experiment: str
    claim: str
    published: float | None
    measured: float
    low: float  # a 95% interval that resamples rounds
    high: float
    baseline: float
    baseline_is: str
    holds: bool
