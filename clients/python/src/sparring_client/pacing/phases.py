# Copied from Sparring's src/sparring/pacing by its tools/bundle_python.py. Edit that instead.
"""Left 4 Dead's four phases, moved on by a forecast of the player's stress instead of by fixed thresholds."""

from __future__ import annotations

from sparring_client.pacing.numbers import clip

BUILDING, PEAK, FADING, RESTING = PHASES = ("building", "peak", "fading", "resting")

# Times are in ticks.
CYCLE = 120
VARIETY = 0.3  # of a cycle: how much longer or shorter a wave may be
MOST_LATE = 30  # that the next wave makes up for, by rising faster
RISING = 0.5  # the share of a wave's spare time for which its target rises
SHORTEST_RISE, LONGEST_RISE = 12, 40
LONGEST_BUILD, LONGEST_AT_HARDEST = 180, 50  # after which the peak is taken to be out of reach
SHORTEST_PEAK, USUAL_FADE, LONGEST_FADE, SHORTEST_REST, REST_AFTER_HOLD = 6, 35, 90, 10, 60
NEW_LOW, SETTLED = 0.01, 16  # stress has stopped fading if it falls no further than this in so many ticks

# A build is cut off at the peak plus a trim, which takes up a share of each wave's miss.
FIRST_TRIM, LEAST_TRIM, MOST_TRIM = -0.03, -0.25, 0.15
TRIMMING, LARGEST_MISS = 0.3, 0.12
LINGERING = 0.004  # less for each tick at the peak, when luck may take stress higher; but not at full heat

# What the goal can do to a wave.
LONGER_PEAK, LONGEST_PEAK = 70, 50  # ticks for a heat of 1, and at most
LOWER_PEAK = 0.8  # of the way to rest, for a heat of -1

SEED_FACTOR, SEED_MODULUS, FIRST_SEED = 48271, 2147483647, 1234567890  # Park and Miller's generator


class WaveCycle:
    """Which phase it is, and what stress that calls for.

    `heat`, from -1 to 1, is the goal's wish. It lengthens the peak at once, but moves its height only by its
    power of 1.5, or downwards its cube: the designer's peak should hold unless the goal cannot be met so.
    """

    def __init__(self, waves: dict[str, float], heat: float, trim: float, seed: float) -> None:
        room = 1 - waves["peak"] if heat > 0 else LOWER_PEAK * (waves["rest"] - waves["peak"])
        self.rest, self.peak = waves["rest"], waves["peak"] + room * abs(heat) ** (1.5 if heat > 0 else 3)
        self.trim, self.seed = clip(trim, LEAST_TRIM, MOST_TRIM), int(clip(seed, 1, SEED_MODULUS - 1))
        self.phase, self.is_held = RESTING, False
        self.highest = 0.0  # stress in this wave
        self.is_typical = False  # whether this wave is one to learn the trim from
        self._sustain, self._halfway = clip(LONGER_PEAK * heat, 0, LONGEST_PEAK), (self.peak + self.rest) / 2
        self._allowance = LINGERING * self._sustain * (1 - heat * heat)
        self._now, self._due = 0, 0.0  # the next wave. The clock stops during a hold
        self._age = self._age_at_lowest = self._at_hardest = self._delay = 0
        self._lowest, self._rise, self._fade = 1.0, 0.0, USUAL_FADE

    @property
    def target(self) -> float:
        if self.phase == BUILDING:
            return self.rest + (self.peak - self.rest) * min(self._age / self._rise, 1)
        return self.peak if self.phase == PEAK else self.rest

    @property
    def cut_off(self) -> float:
        return max(self.peak + self.trim - self._allowance, self._halfway)

    @property
    def lateness(self) -> float:
        """Of stress that should be at its peak by now."""
        is_wanted = self.phase == BUILDING or (self.phase == PEAK and self.is_held)
        return max(self._age - self._rise - self._delay, 0) if is_wanted else 0

    @property
    def is_letting_go(self) -> bool:
        """The knobs fall a delay before stress does, so the peak outlasts them."""
        return self.phase == FADING or (
            self.phase == PEAK and self._age >= self._sustain and not self.is_held
        )

    def begin_wave(self, delay: int, is_typical: bool) -> None:
        last = self.seed
        while abs(self.seed - last) < SEED_MODULUS / 4:  # or by chance several in a row would be alike
            self.seed = self.seed * SEED_FACTOR % SEED_MODULUS
        late = min(self._now - self._due, MOST_LATE)
        self._due = self._now + CYCLE * (1 + VARIETY * (2 * self.seed / SEED_MODULUS - 1))
        spare = CYCLE - late - self._fade - self._sustain - delay  # its own length would even out the peaks
        self._rise = clip(RISING * spare, SHORTEST_RISE, LONGEST_RISE)
        self.highest, self._at_hardest, self.is_typical = 0.0, 0, is_typical
        self._enter(BUILDING)

    def hold(self, phase: str | None) -> None:
        if phase and phase != self.phase:
            self._enter(phase)
        if phase:
            self._due, self.is_typical = max(self._due, self._now + REST_AFTER_HOLD), False
        self.is_held = bool(phase)

    def cut_short(self) -> None:
        if self.phase in (BUILDING, PEAK) and not self.is_held:
            self._enter(FADING)

    def advance(self, stress: float, forecast: float, delay: int, is_at_hardest: bool) -> bool:
        """By one tick. Gives whether the next wave is due."""
        self._age, self._delay, self.highest = self._age + 1, delay, max(self.highest, stress)
        if stress < self._lowest - NEW_LOW:
            self._lowest, self._age_at_lowest = stress, self._age
        if self.is_held:
            return False
        self._now += 1
        if self.phase == BUILDING:
            self._build(stress, forecast, is_at_hardest)
        elif self.phase == PEAK and self._age >= self._sustain + delay + SHORTEST_PEAK:
            self._enter(FADING)
        elif self.phase == FADING and self._has_faded(stress):
            self._end_wave()
        has_rested = self.phase == RESTING and self._age >= SHORTEST_REST and stress < self.cut_off
        return has_rested and self._now >= self._due

    def _enter(self, phase: str) -> None:
        self.phase, self._age, self._lowest, self._age_at_lowest = phase, 0, 1.0, 0

    def _build(self, stress: float, forecast: float, is_at_hardest: bool) -> None:
        """A forecast alone makes no peak: the enemies may never come."""
        self._at_hardest += is_at_hardest
        if self._age > LONGEST_BUILD or self._at_hardest > LONGEST_AT_HARDEST:
            self.is_typical = False
            self._enter(PEAK)
        elif stress > self.rest and max(stress, forecast) >= self.cut_off:
            self._enter(PEAK)

    def _has_faded(self, stress: float) -> bool:
        has_settled = self._age - self._age_at_lowest > SETTLED and stress < self._halfway
        return stress <= self.rest or has_settled or self._age >= LONGEST_FADE

    def _end_wave(self) -> None:
        if self.is_typical:
            miss = clip(self.peak - self.highest, -LARGEST_MISS, LARGEST_MISS)
            self.trim, self._fade = clip(self.trim + TRIMMING * miss, LEAST_TRIM, MOST_TRIM), self._age
        self._enter(RESTING)
