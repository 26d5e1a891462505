"""Seeds: every random thing gets its own, named after what it is for."""

import hashlib

import numpy as np

from sparring.core.arrays import Seeds


def derive(*parts: int | str) -> int:
    """A seed that depends on all of `parts`. It has 48 bits, so it survives JSON in any language."""
    return int.from_bytes(hashlib.sha256(repr(parts).encode()).digest()[:6])


def round_seeds(count: int, *parts: int | str) -> Seeds:
    """One seed per round. Asking for more keeps the first ones."""
    return np.random.default_rng(derive(*parts)).integers(2**48, size=count, dtype=np.uint64)
