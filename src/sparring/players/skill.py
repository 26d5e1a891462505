"""A player's skill, from how their rounds end.

They are caught with log-odds `difficulty - skill`. The arithmetic suits floats, for one player at speed, and
arrays, for many players and many models at once. Clients do the same with a ladder.
"""

import math
from typing import Any, NamedTuple

# The variance that skill gains in a round, at least: even among steady players, the next may be improving.
DRIFT = 0.03

Numbers = Any  # a float, or an array of them


class Belief(NamedTuple):
    """A Gaussian over skill."""

    mean: Numbers
    variance: Numbers

    def shrinkage(self, unknown: Numbers = 0) -> Numbers:
        """How much log-odds shrink for all that is unknown: skill, and this variance of the difficulty."""
        return (1 + math.pi * (self.variance + unknown) / 8) ** -0.5

    def after(self, caught: Numbers, difficulty: Numbers, drift: Numbers, unknown: Numbers = 0) -> "Belief":
        shrinkage = self.shrinkage(unknown)
        chance = 1 / (1 + math.e ** (shrinkage * (self.mean - difficulty)))
        gain = self.variance * shrinkage
        variance = self.variance - gain**2 * chance * (1 - chance)
        return Belief(self.mean - gain * (caught - chance), variance + drift)

    def hinted(self, hint: Numbers, strength: Numbers) -> "Belief":
        """After seeing `strength` times the error in `mean`, plus noise of variance 1."""
        variance = self.variance / (1 + strength**2 * self.variance)
        return Belief(self.mean + variance * strength * hint, variance)
