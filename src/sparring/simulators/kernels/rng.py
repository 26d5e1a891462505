"""Random numbers inside kernels: SplitMix64, whose whole state is an array of one number."""

import numpy as np

from sparring.core.arrays import Floats, Seeds
from sparring.simulators.kernels.decorators import inlined

GOLDEN = np.uint64(0x9E3779B97F4A7C15)
# For each set of up to four options, as bits: the one that each twelfth of the draws picks, or 4 for none.
_SETS = [[option for option in range(4) if bits >> option & 1] or [4] for bits in range(16)]
PICKS = np.array([[one[twelfth * len(one) // 12] for twelfth in range(12)] for one in _SETS], np.uint8)


@inlined
def uniform(rng: Seeds) -> float:
    rng[0] += GOLDEN
    return scramble(rng[0])


@inlined
def scramble(bits: np.uint64) -> float:
    """A number from 0 to 1 that looks unrelated to those of other bits."""
    return float(_mix(bits) >> np.uint64(11)) / 2.0**53


@inlined
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inlined
def pick(options: int, rng: Seeds) -> int:
    """One of up to four options, given as bits. A lone one draws no number."""
    if not options & (options - 1):
        return first_of(options)
    rng[0] += GOLDEN
    return int(PICKS[options & 15, (_mix(rng[0]) >> np.uint64(11)) * np.uint64(12) >> np.uint64(53)])


@inlined
def first_of(options: int) -> int:
    return 0x0102_0103_0102_0104 >> 4 * options & 7  # a table in a number: a digit for each set


@inlined
def draw(odds: Floats, rng: Seeds) -> int:
    """An index, with probability in proportion to its odds."""
    total = 0.0
    for index in range(len(odds)):
        total += odds[index]
    left = uniform(rng) * total
    chosen = 0
    for index in range(len(odds)):
        if odds[index] > 0 and left >= 0:
            chosen = index
        left -= odds[index]
    return chosen


@inlined
def draw_best(scores: Floats, rng: Seeds) -> int:
    """The index of the highest of the first four scores, ties at random."""
    best, ties = max(scores[0], scores[1], scores[2], scores[3]), 0
    for index in range(4):
        ties |= (scores[index] == best) << index
    return pick(ties, rng)


@inlined
def first_best(scores: Floats) -> int:
    best = 0
    for index in range(1, len(scores)):
        if scores[index] > scores[best]:
            best = index
    return best
