"""Steering stress along the waves, by model predictive control."""

from __future__ import annotations

from typing import Any

from sparring.pacing.knobs import LiveKnobs, mean_position
from sparring.pacing.numbers import clip
from sparring.pacing.phases import BUILDING, CYCLE, FIRST_SEED, FIRST_TRIM, RESTING, WaveCycle
from sparring.pacing.response import Response

STRESS_SMOOTHING, HARDENING, EASING = 0.4, 0.3, 0.6  # shares of the way that are gone in a tick
HORIZON = 12  # ticks in which to close the gap to the target. Half the delay is added
PUSH = 0.05  # by which a build aims past its cut-off, so that it gets there
IMPATIENCE = 0.002  # added to that for each tick that it is late
CALM = 0.6  # of the position that would keep stress at rest
OVERWHELMING = 0.6  # of the way from the peak to a stress of 1
NEARLY_HARDEST = 0.95

# The ceiling is the hardest position that has been found safe. It grows while more stress is wanted.
FIRST_CEILING = 0.35  # of the start's position
LOWEST_CEILING, GROWTH, FASTEST_FROM = 0.03, 0.03, 0.4

# A wave that goes far astray may mean another player, or another kind of level.
RETREAT = 0.04  # the share of the ceiling, and of the model, that is given up in an overwhelming tick
MOST_RETREAT = 0.65  # of the wave's hardest position
STALLED = 10  # ticks by which a build may be late with no stress yet
DOUBT = 0.2  # the share of the model that is given up in each tick after that


class WaveController:
    """At each tick, it takes the position that would bring the forecast of stress to the phase's target."""

    def __init__(self, pacing: dict[str, Any], knobs: LiveKnobs) -> None:
        waves, memory, start = pacing["waves"], pacing["memory"], mean_position(knobs.start)
        if not memory or memory["scope"] != pacing["scope"]:
            seed = memory["seed"] if memory else FIRST_SEED
            memory = {"ceiling": FIRST_CEILING * start, "trim": FIRST_TRIM, "seed": seed, "sums": []}
        self.tick, self._knobs, self._scope = waves["cycle"] / CYCLE, knobs, pacing["scope"]
        self._cycle = WaveCycle(waves, knobs.heat, memory["trim"], memory["seed"])
        self._response = Response(start, memory["sums"])
        self._ceiling = clip(memory["ceiling"], LOWEST_CEILING, 1)
        self._position = clip(self._response.position_for(self._cycle.rest, 0), 0, self._ceiling)
        self._stress = self._smoothed_position = self._hardest = 0.0
        self._is_overwhelmed = False
        self._begin_wave()

    @property
    def phase(self) -> str:
        return self._cycle.phase

    @property
    def target(self) -> float:
        return self._cycle.target

    def knobs(self) -> dict[str, Any]:
        return self._knobs.at(self._position)

    def unguided_knobs(self) -> dict[str, Any]:
        """The setup's would be no safer: with waves they say only how severe those are."""
        return self._knobs.at(CALM * self._position)

    def learned(self) -> dict[str, Any]:
        memory = {"ceiling": self._ceiling, "trim": self._cycle.trim, "seed": self._cycle.seed}
        return {"corrected": {}, "memory": {**memory, "sums": self._response.sums, "scope": self._scope}}

    def hold(self, phase: str | None) -> None:
        self._cycle.hold(phase)

    def backs_off(self, recent_stress: float) -> bool:
        """Whether the knobs have just dropped, which does not wait for a tick."""
        peak, was_overwhelmed = self._cycle.peak, self._is_overwhelmed
        self._is_overwhelmed = recent_stress > peak + OVERWHELMING * (1 - peak)
        if was_overwhelmed or not self._is_overwhelmed:
            return False
        self._position = 0.0
        self._cycle.cut_short()
        return True

    def advance(self, stress: float) -> None:
        self._stress += STRESS_SMOOTHING * (stress - self._stress)
        self._smoothed_position += STRESS_SMOOTHING * (self._position - self._smoothed_position)
        self._hardest = max(self._hardest, self._position)
        self._response.observe(self._smoothed_position, self._stress)
        self._doubt_if_astray()
        forecast = self._response.forecast(self._stress)
        if self._cycle.advance(self._stress, forecast, self._response.delay, self._position > NEARLY_HARDEST):
            self._begin_wave()
        wanted = 0 if self._is_overwhelmed or self._cycle.is_letting_go else self._wanted_position(forecast)
        self._position += (wanted - self._position) * (HARDENING if wanted > self._position else EASING)

    def _begin_wave(self) -> None:
        self._cycle.begin_wave(self._response.delay, self._response.is_known)
        self._hardest = 0.0

    def _doubt_if_astray(self) -> None:
        cycle = self._cycle
        if self._is_overwhelmed:
            lower = (1 - RETREAT) * min(self._ceiling, self._hardest)
            self._ceiling = max(lower, (1 - MOST_RETREAT) * self._hardest, LOWEST_CEILING)
            self._response.forget(RETREAT if cycle.is_typical else 0)
        elif cycle.lateness > STALLED and cycle.highest < cycle.rest + PUSH:
            self._response.forget(DOUBT)

    def _wanted_position(self, forecast: float) -> float:
        rise = (self._aim() - forecast) / (HORIZON + self._response.delay / 2)
        wanted = self._response.position_for(forecast, rise)
        if self.phase == RESTING:
            return clip(CALM * wanted, 0, self._ceiling)
        if wanted >= self._ceiling:
            headroom = clip(self._cycle.cut_off + 2 * PUSH - max(self._stress, forecast), 0, 1)
            growth = GROWTH * min(self._ceiling + LOWEST_CEILING, FASTEST_FROM) * headroom
            self._ceiling = min(self._ceiling + growth, 1)
        return clip(wanted, 0, self._ceiling)

    def _aim(self) -> float:
        cycle = self._cycle
        if cycle.phase == RESTING or cycle.is_held:
            return cycle.target
        push = PUSH + IMPATIENCE * cycle.lateness if cycle.phase == BUILDING else 0
        return cycle.target + cycle.cut_off - cycle.peak + push
