# Copied from Sparring's src/sparring/pacing by its tools/bundle_python.py. Edit that instead.
"""Numbers from a game loop, which may be anything."""

from __future__ import annotations

import math
from typing import Any


def clip(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def number_in(given: Any, low: float, high: float) -> float | None:
    """Cut off at these ends. None for what is not a number."""
    try:
        return None if math.isnan(given) else float(clip(given, low, high))
    except (TypeError, ValueError, OverflowError):
        return None
