"""Left 4 Dead's four phases, driven by a forecast of the player's stress instead of by fixed thresholds."""

from __future__ import annotations

from typing import Any

from sparring.pacing.knobs import LiveKnobs, mean_position
from sparring.pacing.numbers import clip
from sparring.pacing.response import Response

BUILDING, PEAK, FADING, RESTING = PHASES = ("building", "peak", "fading", "resting")

# Times are in ticks.
CYCLE = 120
VARIETY = 0.3  # of a cycle: how much longer or shorter a wave may be
MOST_LATE = 30  # that the next wave makes up for
RISING, SHORTEST_RISE, LONGEST_RISE = 0.5, 12, 40  # the share of a wave's spare time that it builds for
LONGEST_BUILD, LONGEST_AT_HARDEST = 180, 50  # after which a peak is taken to be out of reach
SHORTEST_PEAK, USUAL_FADE, LONGEST_FADE, SHORTEST_REST, REST_AFTER_HOLD = 6, 35, 90, 8, 60
HORIZON = 12  # in which to close the gap to the target; half the delay is added

STRESS_SMOOTHING, HARDENING, EASING = 0.4, 0.3, 0.6  # shares of the way that are gone in a tick
PUSH, IMPATIENCE = (
    0.05,
    0.002,
)  # by which a build aims past the cut-off, and more for each tick that it is late
FIRST_TRIM, TRIMMING, LARGEST_MISS, LEAST_TRIM, MOST_TRIM = -0.03, 0.3, 0.12, -0.25, 0.08
OVERWHELMING = 0.6  # of the way from the peak to 1
NEW_LOW, SETTLED = 0.01, 16  # stress has stopped fading if it falls no further than this in so many ticks
CALM = 0.6  # of the position that would keep stress at rest

# The ceiling is the hardest position that has been found safe. It rises while more stress is wanted.
FIRST_CEILING, LOWEST_CEILING, GROWTH, FASTEST_FROM = 0.35, 0.03, 0.03, 0.4

# A wave that goes far astray may mean another player, or another kind of level.
RETREAT, MOST_RETREAT = 0.04, 0.65  # shares of the ceiling: given up in an overwhelming tick, and in a wave
STALLED, DOUBT = (
    10,
    0.2,
)  # how late a build may be with no stress yet, and the model's share then lost in a tick

# What the goal can do to a wave.
LONGER_PEAK, LONGEST_PEAK, LOWER_PEAK = 70, 50, 0.8

SEED_FACTOR, SEED_MODULUS, FIRST_SEED = 48271, 2147483647, 1234567890  # Park and Miller's generator


class WaveController:
    """Builds until the forecast reaches a cut-off, which is the peak plus a `trim` learned wave by wave."""

    def __init__(self, waves: dict[str, float], knobs: LiveKnobs, memory: dict[str, Any] | None) -> None:
        self._knobs, self._rest, self.tick = knobs, waves["rest"], waves["cycle"] / CYCLE
        heat, start = _heat(knobs), mean_position(knobs.start)
        room = 1 - waves["peak"] if heat > 0 else LOWER_PEAK * (waves["rest"] - waves["peak"])
        self._peak, self._sustain = (
            waves["peak"] + room * abs(heat) ** 3,
            clip(LONGER_PEAK * heat, 0, LONGEST_PEAK),
        )
        self._halfway = (self._peak + self._rest) / 2
        self._too_much = self._peak + OVERWHELMING * (1 - self._peak)

        known = memory or {
            "ceiling": FIRST_CEILING * start,
            "trim": FIRST_TRIM,
            "seed": FIRST_SEED,
            "sums": [],
        }
        self._ceiling = clip(known["ceiling"], LOWEST_CEILING, 1)
        self._trim = clip(known["trim"], LEAST_TRIM, MOST_TRIM)
        self._seed = int(clip(known["seed"], 1, SEED_MODULUS - 1))
        self._response = Response(start, known["sums"])

        self._now, self._due, self._fade = 0, 0.0, USUAL_FADE
        self._stress = self._smoothed_position = self._highest = self._hardest = 0.0
        self._age = 0  # of the phase
        self._is_held = self._is_overwhelmed = False
        self._begin_wave()
        self.target = self._rest
        self._position = clip(self._response.position_for(self._rest, 0), 0, self._ceiling)

    def knobs(self) -> dict[str, Any]:
        return self._knobs.at(self._position)

    def unguided_knobs(self) -> dict[str, Any]:
        return self._knobs.moved_by(0)

    def memory(self) -> dict[str, Any] | None:
        return {"ceiling": self._ceiling, "trim": self._trim, "seed": self._seed, "sums": self._response.sums}

    def hold(self, phase: str | None) -> None:
        if phase and phase != self.phase:
            self._enter(phase)
        if phase:
            self._due, self._is_typical = max(self._due, self._now + REST_AFTER_HOLD), False
        self._is_held = bool(phase)

    def backs_off(self, recent_stress: float) -> bool:
        """Whether the knobs have just dropped, which does not wait for a tick."""
        was_overwhelmed, self._is_overwhelmed = self._is_overwhelmed, recent_stress > self._too_much
        if was_overwhelmed or not self._is_overwhelmed:
            return False
        self._position = 0.0
        if self.phase in (BUILDING, PEAK) and not self._is_held:
            self._enter(FADING)
        return True

    def advance(self, stress: float) -> None:
        self._stress += STRESS_SMOOTHING * (stress - self._stress)
        self._smoothed_position += STRESS_SMOOTHING * (self._position - self._smoothed_position)
        self._response.observe(self._smoothed_position, self._stress)
        self._note_extremes()
        self._doubt_if_astray()
        forecast = self._response.forecast(self._stress)
        if not self._is_held:
            self._now += 1
            self._move_on(forecast)
        self.target = self._shown_target()
        wanted = 0 if self._is_overwhelmed else self._wanted_position(forecast)
        self._position += (wanted - self._position) * (HARDENING if wanted > self._position else EASING)

    def _doubt_if_astray(self) -> None:
        if self._is_overwhelmed:
            lower = (1 - RETREAT) * min(self._ceiling, self._hardest)
            self._ceiling = max(lower, (1 - MOST_RETREAT) * self._hardest, LOWEST_CEILING)
            self._response.forget(RETREAT if self._is_typical else 0)
        elif self._lateness > STALLED and self._highest < self._rest + PUSH:
            self._response.forget(DOUBT)

    # The phases.

    @property
    def _cut_off(self) -> float:
        return max(self._peak + self._trim, self._halfway)

    @property
    def _lateness(self) -> float:
        """Of stress that should be at its peak by now."""
        is_wanted = self.phase == BUILDING or (self.phase == PEAK and self._is_held)
        return max(self._age - self._rise - self._response.delay, 0) if is_wanted else 0

    def _note_extremes(self) -> None:
        self._age += 1
        self._highest, self._hardest = max(self._highest, self._stress), max(self._hardest, self._position)
        if self._stress < self._lowest - NEW_LOW:
            self._lowest, self._age_at_lowest = self._stress, self._age

    def _enter(self, phase: str) -> None:
        self.phase, self._age = phase, 0
        self._lowest, self._age_at_lowest = 1.0, 0

    def _move_on(self, forecast: float) -> None:
        if self.phase == BUILDING:
            self._at_hardest += self._position > 0.95
            if self._age > LONGEST_BUILD or self._at_hardest > LONGEST_AT_HARDEST:
                self._is_typical = False
                self._enter(PEAK)
            elif max(self._stress, forecast if self._is_well_under_way() else 0) >= self._cut_off:
                self._enter(PEAK)
        elif self.phase == PEAK:
            if self._age >= self._sustain + self._response.delay + SHORTEST_PEAK:
                self._enter(FADING)
        elif self.phase == FADING:
            has_settled = self._age - self._age_at_lowest > SETTLED and self._stress < self._halfway
            if self._stress <= self._rest or has_settled or self._age >= LONGEST_FADE:
                self._end_wave()
        elif self._now >= self._due and self._age >= SHORTEST_REST and self._stress < self._cut_off:
            self._begin_wave()

    def _is_well_under_way(self) -> bool:
        """A forecast alone makes no peak: the enemies may never come."""
        return self._stress > self._rest

    def _begin_wave(self) -> None:
        self._seed = self._seed * SEED_FACTOR % SEED_MODULUS
        length = CYCLE * (1 + VARIETY * (2 * self._seed / SEED_MODULUS - 1))
        self._due = max(self._due, self._now - MOST_LATE) + length
        spare = self._due - self._now - self._fade - self._sustain - self._response.delay
        self._rise = clip(RISING * spare, SHORTEST_RISE, LONGEST_RISE)
        self._highest = self._hardest = 0.0
        self._at_hardest, self._is_typical = 0, self._response.is_known
        self._enter(BUILDING)

    def _end_wave(self) -> None:
        if self._is_typical:
            miss = clip(self._peak - self._highest, -LARGEST_MISS, LARGEST_MISS)
            self._trim, self._fade = clip(self._trim + TRIMMING * miss, LEAST_TRIM, MOST_TRIM), self._age
        self._enter(RESTING)

    # The knobs.

    def _shown_target(self) -> float:
        if self.phase == BUILDING:
            return self._rest + (self._peak - self._rest) * min(self._age / self._rise, 1)
        return self._peak if self.phase == PEAK else self._rest

    def _wanted_position(self, forecast: float) -> float:
        is_released = self.phase == PEAK and self._age >= self._sustain and not self._is_held
        if self.phase == FADING or is_released:
            return 0
        aim = self._aim()
        wanted = self._response.position_for(
            forecast, (aim - forecast) / (HORIZON + self._response.delay / 2)
        )
        if self.phase == RESTING:
            return clip(CALM * wanted, 0, self._ceiling)
        if wanted < self._ceiling:
            return max(wanted, 0)
        headroom = clip(self._cut_off + 2 * PUSH - max(self._stress, forecast), 0, 1)
        growth = GROWTH * min(self._ceiling + LOWEST_CEILING, FASTEST_FROM) * headroom
        self._ceiling = min(self._ceiling + growth, 1)
        return self._ceiling

    def _aim(self) -> float:
        if self.phase == RESTING:
            return self._rest
        aim = self.target + self._cut_off - self._peak
        if self.phase == PEAK or self._is_held:
            return aim
        return aim + PUSH + IMPATIENCE * self._lateness


def _heat(knobs: LiveKnobs) -> float:
    """How far the goal has moved the live knobs from their start: from -1 at their easiest to 1."""
    start, given = mean_position(knobs.start), mean_position(knobs.given)
    if abs(given - start) < 1e-9:
        return 0
    return (given - start) / (1 - start if given > start else start)
