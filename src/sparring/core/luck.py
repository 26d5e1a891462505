"""Random numbers inside kernels: SplitMix64, whose whole state is an array of one number."""

import numpy as np

from sparring.core.arrays import Floats, Seeds
from sparring.core.kernel import kernel


@kernel
def uniform(luck: Seeds) -> float:
    luck[0] += np.uint64(0x9E3779B97F4A7C15)
    return scramble(luck[0])


@kernel
def scramble(bits: np.uint64) -> float:
    """A number from 0 to 1 that looks unrelated to those of other bits."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    bits ^= bits >> np.uint64(31)
    return float(bits >> np.uint64(11)) / 2.0**53


@kernel
def draw(odds: Floats, luck: Seeds) -> int:
    """An index, with probability in proportion to its odds."""
    total = 0.0
    for index in range(len(odds)):
        total += odds[index]
    left = uniform(luck) * total
    chosen = 0
    for index in range(len(odds)):
        if odds[index] > 0 and left >= 0:
            chosen = index
        left -= odds[index]
    return chosen


@kernel
def draw_best(scores: Floats, luck: Seeds) -> int:
    """The index of the highest score, ties at random. Overwrites `scores`."""
    chosen = first_best(scores)
    best, ties = scores[chosen], 0
    for index in range(len(scores)):
        ties += scores[index] == best
        scores[index] = scores[index] == best
    return draw(scores, luck) if ties > 1 else chosen


@kernel
def first_best(scores: Floats) -> int:
    best = 0
    for index in range(1, len(scores)):
        if scores[index] > scores[best]:
            best = index
    return best
