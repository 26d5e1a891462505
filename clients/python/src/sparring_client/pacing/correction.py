# Copied from Sparring's src/sparring/pacing by its tools/bundle_python.py. Edit that instead.
"""In a game with no waves: slowly helping a stranger who is plainly too weak or too strong."""

from __future__ import annotations

from typing import Any

from sparring_client.pacing.knobs import LiveKnobs, mean_position
from sparring_client.pacing.numbers import clip

STEADY = "steady"
STRANGER_FOR = 3  # rounds. After those, outcomes say more than stress does
TOO_LOW, SUITABLE, TOO_HIGH = 0.35, 0.5, 0.65  # stress
FULL_SPEED_AT, SLOWEST_SHARE = (
    0.25,
    0.2,
)  # the distance from suitable stress, and the least speed short of that

# Times are in ticks of half a second.
FASTEST = 0.005  # of a knob's range
SLOWER_BELOW, LEAST_SCALE = 0.5, 0.15  # near the easy end, the same step is a larger share of a knob's value
OPENING = 24  # in which enemies are still arriving, so that calm says nothing
QUICK, SLOW = 0.25, 0.1  # shares of the way that two averages of stress go
FORGETTING = 0.005  # by which the highest stress sinks. Lulls between fights do not make a player too strong


class Corrector:
    """A correction starts when stress is plainly out of place, and goes on until it is suitable."""

    tick, phase, target = 0.5, STEADY, SUITABLE

    def __init__(self, knobs: LiveKnobs, rounds: int) -> None:
        self._knobs, self._is_stranger, self._is_held = knobs, rounds < STRANGER_FOR, False
        self._offset, self._way, self._ticks = 0.0, 0, 0
        self._recent, self._usual, self._highest = 0.0, SUITABLE, 0.0

    def knobs(self) -> dict[str, Any]:
        return self._knobs.moved_by(self._offset)

    def unguided_knobs(self) -> dict[str, Any]:
        return self.knobs()

    def memory(self) -> dict[str, Any] | None:
        """Where the knobs ended says it all."""
        return None

    def hold(self, phase: str | None) -> None:
        self._is_held = bool(phase)

    def backs_off(self, recent_stress: float) -> bool:
        """A sudden drop would be noticed."""
        return False

    def advance(self, stress: float) -> None:
        if self._is_held or not self._is_stranger:
            return
        self._ticks += 1
        self._recent += QUICK * (stress - self._recent)
        self._usual += SLOW * (stress - self._usual)
        self._highest = max(self._recent, self._highest - FORGETTING)
        if self._usual > TOO_HIGH:
            self._way = -1
        elif self._highest < TOO_LOW and self._ticks > OPENING:
            self._way = 1
        distance = SUITABLE - self._highest if self._way > 0 else self._usual - SUITABLE
        if distance <= 0:
            self._way = 0
        given = self._knobs.given
        scale = clip((mean_position(given) + self._offset + LEAST_SCALE) / SLOWER_BELOW, LEAST_SCALE, 1)
        step = self._way * FASTEST * scale * clip(distance / FULL_SPEED_AT, SLOWEST_SHARE, 1)
        self._offset = clip(self._offset + step, -max(given.values()), 1 - min(given.values()))
