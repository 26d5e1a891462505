"""In a game with no waves: slowly helping a stranger who is plainly too weak or too strong."""

from __future__ import annotations

from typing import Any

from sparring.pacing.knobs import LiveKnobs, mean_position
from sparring.pacing.numbers import clip

STEADY = "steady"
STRANGER_FOR = 3  # rounds. After those, outcomes say more than stress does
SUITABLE, PER_LEVEL, MOST_SHIFT = 0.5, 0.08, 3.5  # stress for the game's goal, and for a harder or easier aim
PLAINLY, ALARMING = 0.15, 0.25  # distances from that: to start a correction, and to take one back at once
FULL_SPEED_AT = 0.25  # this far from suitable stress
SLOWEST_SHARE = 0.2  # of that speed, when nearer

# Times are in ticks of half a second.
FASTEST = 0.005  # of a knob's range
SLOWER_BELOW, LEAST_SCALE = 0.5, 0.15  # near the easy end, the same step is a larger share of a knob's value
UNDOING = 0.1  # the share of a hardening that is taken back in a tick
OPENING = 24  # in which enemies are still arriving, so that calm says nothing
QUICK, SLOW = 0.25, 0.1  # shares of the way that two averages of stress go
AHEAD = 3  # times the gap between those two, which is where stress is heading
FORGETTING = 0.005  # by which the highest stress sinks. Lulls between fights do not make a player too strong


class Corrector:
    """A correction starts when stress is plainly out of place, and goes on until it is at its target.

    `shift` is the levels by which this round's aim is harder than the game's.
    """

    tick, phase = 0.5, STEADY

    def __init__(self, knobs: LiveKnobs, rounds: int, shift: float) -> None:
        self.target = SUITABLE + PER_LEVEL * clip(shift, -MOST_SHIFT, MOST_SHIFT)
        self._knobs, self._is_stranger, self._is_held = knobs, rounds < STRANGER_FOR, False
        self._offset, self._way, self._ticks = 0.0, 0, 0
        self._recent = self._usual = self._highest = 0.0
        self._settled = 0.0  # the mean offset, with weights that grow with time
        self._was_stirred = False

    def knobs(self) -> dict[str, Any]:
        return self._knobs.moved_by(self._offset)

    def unguided_knobs(self) -> dict[str, Any]:
        return self.knobs()

    def learned(self) -> dict[str, Any]:
        """Stress that never stirred may be that of somebody who was not there."""
        corrected = self._knobs.changed_by(self._settled) if self._was_stirred else {}
        return {"corrected": corrected, "memory": None}

    def hold(self, phase: str | None) -> None:
        self._is_held = bool(phase)

    def backs_off(self, recent_stress: float) -> bool:
        """A sudden drop would be noticed."""
        return False

    def advance(self, stress: float) -> None:
        if self._is_held or not self._is_stranger:
            return
        self._ticks, self._was_stirred = self._ticks + 1, self._was_stirred or stress > 0
        self._recent += QUICK * (stress - self._recent)
        self._usual += SLOW * (stress - self._usual)
        self._highest = max(self._recent, self._highest - FORGETTING)
        heading = self._recent + AHEAD * (self._recent - self._usual)
        if self._offset > 0 and min(heading, self._recent + PLAINLY) > self.target + ALARMING:
            self._offset, self._way = (1 - UNDOING) * self._offset, 0
        self._choose_way()
        self._move(
            self.target - max(self._highest, heading)
            if self._way > 0
            else min(self._recent, heading) - self.target
        )
        self._settled += 2 / (self._ticks + 1) * (self._offset - self._settled)

    def _choose_way(self) -> None:
        if self._recent > self.target + PLAINLY and self._usual > self.target:
            self._way = -1
        elif self._highest < self.target - PLAINLY and self._ticks > OPENING:
            self._way = 1
        elif self._way * (self.target - (self._highest if self._way > 0 else self._usual)) <= 0:
            self._way = 0

    def _move(self, distance: float) -> None:
        given = self._knobs.given
        scale = clip((mean_position(given) + self._offset + LEAST_SCALE) / SLOWER_BELOW, LEAST_SCALE, 1)
        step = self._way * FASTEST * scale * clip(distance / FULL_SPEED_AT, SLOWEST_SHARE, 1)
        if distance > 0:
            self._offset = clip(self._offset + step, -max(given.values()), 1 - min(given.values()))
