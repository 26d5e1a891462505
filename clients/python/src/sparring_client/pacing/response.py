# Copied from Sparring's src/sparring/pacing by its tools/bundle_python.py. Edit that instead.
"""How one player's stress answers the knobs, fitted by recursive least squares as they play.

    the rise of stress in a tick = gain * the position `delay` ticks ago - decay * stress + drift

That covers stress which settles at a level set by the knobs, and enemies that pile up once they come faster
than the player kills them. Each of several delays has its own fit, and the best is used.
"""

from __future__ import annotations

from collections import deque

from sparring_client.pacing.numbers import clip

DELAYS = (1, 3, 6, 9, 12, 16, 20, 25, 31)  # ticks
SMOOTHING = 0.25  # of stress and position alike, which leaves their relation as it is but lessens noise
FLOOR, SATURATED = 0.05, 0.97  # stress. Beyond these it no longer follows the knobs, so it teaches nothing
REMEMBERED = 40  # the weight of about three waves
ENOUGH = 1  # weight, for a first fit
REFIT = 4  # ticks
# The first guess, and its weight in a fit. The gain is such that the start's position settles at this stress.
USUAL_DELAY, USUAL_DECAY, USUAL_STRESS = 12, 0.04, 0.6
GAIN_WEIGHT, DECAY_WEIGHT = 0.002, 0.05
LEAST_GAIN, MOST_DECAY = 0.02, 0.5
# Weighted sums. Those with the position follow the shared ones, for each delay in turn.
WEIGHT, STRESS, STRESS_STRESS, RISE, STRESS_RISE, SHARED_SUMS = range(6)
POSITION, POSITION_POSITION, POSITION_STRESS, POSITION_RISE, OWN_SUMS = range(5)
ALL_SUMS = SHARED_SUMS + OWN_SUMS * len(DELAYS)


class Response:
    def __init__(self, start: float, sums: list[float]) -> None:
        self._usual_gain = USUAL_DECAY * USUAL_STRESS / max(start, 0.1)
        self.delay, self._gain, self._decay, self._drift = USUAL_DELAY, self._usual_gain, USUAL_DECAY, 0.0
        self.sums = list(sums) if len(sums) == ALL_SUMS else [0.0] * ALL_SUMS
        self._stress, self._ticks = 0.0, 0
        # Latest first.
        self._positions = deque([0.0] * (DELAYS[-1] + 1), DELAYS[-1] + 1)
        self._smoothed = self._positions.copy()
        self._fit()

    @property
    def is_known(self) -> bool:
        return self.sums[WEIGHT] > ENOUGH

    def observe(self, position: float, stress: float) -> None:
        self._positions.appendleft(position)
        self._smoothed.appendleft(self._smoothed[0] + SMOOTHING * (position - self._smoothed[0]))
        rise = SMOOTHING * (stress - self._stress)
        if FLOOR < self._stress < SATURATED:
            self._add(self._stress, rise)
        self._stress += rise
        self._ticks += 1
        if not self.is_known:  # the first guess, shifted to agree with what is happening now
            self._drift = rise - self._gain * self._smoothed[self.delay] + self._decay * self._stress
        elif self._ticks % REFIT == 0:
            self._fit()

    def forget(self, share: float) -> None:
        self.sums = [(1 - share) * total for total in self.sums]

    def forecast(self, stress: float) -> float:
        """Once all that is already on its way has arrived: a Smith predictor."""
        for ago in range(self.delay - 1, -1, -1):
            stress = max(stress + self._gain * self._positions[ago] - self._decay * stress + self._drift, 0)
        return stress

    def position_for(self, stress: float, rise: float) -> float:
        return (rise + self._decay * stress - self._drift) / self._gain

    def _add(self, stress: float, rise: float) -> None:
        """Only new evidence pushes out the old, so a long rest forgets nothing."""
        weight = (stress - FLOOR) * (SATURATED - stress)
        terms = [1, stress, stress * stress, rise, stress * rise]
        for delay in DELAYS:
            position = self._smoothed[delay]
            terms += (position, position * position, position * stress, position * rise)
        kept = 1 - weight / REMEMBERED
        self.sums = [kept * total + weight * terms[index] for index, total in enumerate(self.sums)]

    def _fit(self) -> None:
        """By ridge regression towards the first guess. A name of two words is a sum of centred products."""
        if not self.is_known:
            return
        sums, best = self.sums, None
        stress, rise = sums[STRESS] / sums[WEIGHT], sums[RISE] / sums[WEIGHT]
        stress_stress = max(sums[STRESS_STRESS] - sums[STRESS] * stress, 0) + DECAY_WEIGHT
        stress_rise = sums[STRESS_RISE] - sums[STRESS] * rise - DECAY_WEIGHT * USUAL_DECAY
        for index, delay in enumerate(DELAYS):
            own = SHARED_SUMS + OWN_SUMS * index
            total = sums[own + POSITION]
            position = total / sums[WEIGHT]
            position_position = sums[own + POSITION_POSITION] - total * position + GAIN_WEIGHT
            position_stress = sums[own + POSITION_STRESS] - total * stress
            position_rise = sums[own + POSITION_RISE] - total * rise + GAIN_WEIGHT * self._usual_gain
            determinant = max(position_position * stress_stress - position_stress * position_stress, 1e-9)
            gain = max(
                (position_rise * stress_stress - position_stress * stress_rise) / determinant, LEAST_GAIN
            )
            decay = clip((gain * position_stress - stress_rise) / stress_stress, 0, MOST_DECAY)
            explained = gain * (2 * position_rise - gain * position_position + 2 * decay * position_stress)
            explained -= decay * (2 * stress_rise + decay * stress_stress)
            if best is None or explained > best:
                best, self.delay, self._gain, self._decay = explained, delay, gain, decay
                self._drift = rise - gain * position + decay * stress
