"""The time that a pacer counted, beside its rounds' `duration` and beside the cycle.

A duration may be in any unit, so a mismatch alone proves nothing. It is excused if stress makes its waves
in the pacer's time, or if it is the ratio of a usual unit and stress moves as it would in seconds.
A slow clock that still counts a whole cycle needs no usual unit.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sparring.core.pacing import Waves
from sparring.core.round import Result
from sparring.report.pacing import advice
from sparring.report.pacing.stress import STILL, stress_in

MISMATCH = 3  # a ratio that pauses and menus seldom reach
UNITS = np.array([1 / 60, 10, 20, 25, 30, 35, 50, 60, 100, 120, 144, 1000])  # of a duration, in a second
NEAR = 0.1  # to a unit, as a share of it
FIRST_ROWS = 6  # which the first call alone can fill
FEWEST_ROUNDS, FEWEST_CYCLES = 3, 4  # to say how long rounds are, and that they have no waves
WAVY, ALIKE = -0.15, 0.5  # correlations of stress with itself
SHORT = 0.8  # of a cycle


class Clock:
    """Of the paced results that were played to their end. A fault is None if nothing shows it."""

    def __init__(self, waves: Waves | None, results: Sequence[Result]) -> None:
        self._waves, self._cycle = waves, (waves or Waves()).cycle
        self._results = [one for one in results if one.pacing and one.outcome != "quit" and one.duration > 0]
        self._times = [one.pacing.times for one in self._results if one.pacing]
        self._seconds = np.array([max(times) for times in self._times])

    @property
    def fault(self) -> str | None:
        is_plain = self._has_stopped or (self._waves and self._is_fast)
        return self._mismatch if is_plain else None

    @property
    def doubt(self) -> str | None:
        return None if self.fault else self._mismatch

    @property
    def is_length_known(self) -> bool:
        """One long round shows that they can be long, but a short one may only have been lost."""
        is_enough = len(self._seconds) >= FEWEST_ROUNDS or (self._seconds >= self._cycle).any()
        return bool(is_enough) and not self._mismatch

    @property
    def shortness(self) -> str | None:
        """By the longer rounds, since those that are lost end early."""
        if not (self._waves and self.is_length_known):
            return None
        seconds = float(np.quantile(self._seconds, 0.75))
        is_short = seconds < SHORT * self._cycle and len(self._seconds) >= FEWEST_ROUNDS
        return advice.short_rounds(seconds, self._cycle) if is_short else None

    @cached_property
    def _mismatch(self) -> str | None:
        if not self._results:
            return None
        seconds, duration = self._typical
        if self._has_stopped:
            return advice.clock_stopped(seconds, duration)
        if not (self._is_fast or duration > MISMATCH * seconds) or self._has_waves:
            return None
        is_usual = np.isclose(duration, UNITS * seconds, rtol=NEAR).any()
        if self._is_fast:
            is_sluggish = self._waves and self._likeness(self._cycle / 2) > ALIKE
            return advice.clock_fast(seconds, duration) if is_sluggish or not is_usual else None
        is_jumpy = self._waves and self._likeness(0) < ALIKE
        is_odd = seconds < self._cycle and not is_usual
        return advice.clock_slow(seconds, duration) if is_jumpy or is_odd else None

    @cached_property
    def _typical(self) -> tuple[float, float]:
        """The paced seconds and the duration of the round whose ratio of them is the median."""
        durations = np.array([one.duration for one in self._results])
        middle = np.argsort(self._seconds / durations)[len(durations) // 2]
        return float(self._seconds[middle]), float(durations[middle])

    @property
    def _has_stopped(self) -> bool:
        if not self._results or max(map(len, self._times)) > FIRST_ROWS:
            return False
        seconds, duration = self._typical
        return duration > MISMATCH * max(seconds, 1)

    @property
    def _is_fast(self) -> bool:
        if self._seconds.sum() < FEWEST_CYCLES * self._cycle:
            return False
        seconds, duration = self._typical
        return seconds > MISMATCH * duration

    @property
    def _has_waves(self) -> bool:
        """Stress then differs most from that of about half a cycle before."""
        if not self._waves or self._seconds.sum() < FEWEST_CYCLES * self._cycle:
            return False
        return any(self._likeness(share * self._cycle) < WAVY for share in (0.3, 0.5))

    def _likeness(self, seconds: float) -> float:
        """The correlation of stress with that of this long before, or of the row before. NaN if unknown."""
        products = squares = 0.0
        for times, values in map(stress_in, self._results):
            if len(times) > FIRST_ROWS and np.ptp(times) > seconds and np.ptp(values) > STILL:
                rows = max(round(seconds * (len(times) - 1) / np.ptp(times)), 1)
                earlier, later = values[:-rows] - values.mean(), values[rows:] - values.mean()
                products += earlier @ later
                squares += (earlier @ earlier + later @ later) / 2
        return float(products / squares) if squares else np.nan
