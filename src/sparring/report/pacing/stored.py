"""What a game's latest stored rounds say about its pacing."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from sparring.core.description import Description
from sparring.core.pacing import Paced, Pacing, Waves
from sparring.core.round import Result, Round
from sparring.report.pacing import advice
from sparring.report.pacing.clock import Clock
from sparring.report.pacing.effect import Course, Effect, effect_in
from sparring.report.pacing.hardness import hardness
from sparring.report.pacing.stress import HIGH, begins_high, fault_of_scale, fault_of_stress
from sparring.store import Store
from sparring.store.parts import BRAINS, RECORDING

ROUNDS = 20  # the latest, so that a fault that is mended is soon forgotten
FEWEST_SECONDS = 30  # of paced play, before its stress is judged
SURE, LIKELY = 3, 2  # standard errors
USEFUL = 0.15  # the least that the live knobs' whole range should add to stress
USEFUL_SHARE = 0.3  # and the least of its waves that they should make
AMPLE_STEPS = 240  # twelve cycles, in which knobs that make waves show it
SLACK, LINGERING = 0.1, 0.2  # by which stress may miss the peak or the rest; a share of a round


class PacedRounds:
    """Those that could be paced, of today's version of the game. A fault is None if nothing shows it."""

    def __init__(self, game: Description, rounds: Sequence[Round]) -> None:
        self.game, self.paced, self.unpaced = game, list[tuple[Pacing, Paced]](), 0
        results: list[Result] = []
        for round in rounds:
            pacing, result = game.pacing_in(round.context), round.result
            if (
                pacing
                and result
                and round.version == game.version
                and round.setup.mode in ("adapt", "ladder")
            ):
                if result.pacing:
                    self.paced.append((pacing, result.pacing))
                    results.append(result)
                elif round.setup.pacing and result.outcome != "quit":
                    self.unpaced += 1
        self.seconds = sum(np.ptp(played.times) for _, played in self.paced)
        self.clock = Clock(game.pacing, results)

    @classmethod
    def latest(cls, store: Store, game: Description) -> Self:
        with store.population(game.name, game.variant) as population:
            return cls(game, population.rounds(ROUNDS, without=RECORDING + BRAINS))

    @cached_property
    def stress_fault(self) -> str | None:
        if self.unpaced and not self.paced:
            return advice.NEVER_PACED
        if self.seconds < FEWEST_SECONDS:
            return None
        rounds = [np.array(played.stress, float) for _, played in self.paced]
        rounds = [stress[~np.isnan(stress)] for stress in rounds]
        fault = fault_of_stress(rounds) or fault_of_scale(rounds)
        if not begins_high(rounds) or self.do_knobs_work:
            return fault
        # The pacer answers reversed stress with its easiest knobs, so their effect can seldom be seen.
        is_reversed = np.median(np.concatenate(rounds)) >= HIGH or self.knob_fault
        return advice.reversed_or(fault or self.knob_fault) if is_reversed else fault

    @cached_property
    def courses(self) -> list[Course]:
        """There are none if their times are in doubt."""
        if self.clock.fault or self.clock.doubt:
            return []
        return [course for one in self.paced if (course := self._course_of(*one))]

    @cached_property
    def effect(self) -> Effect | None:
        return effect_in(self.courses, (self.game.pacing or Waves()).cycle)

    @property
    def do_knobs_work(self) -> bool:
        return self.effect is not None and self.effect.rise > SURE * self.effect.error

    @property
    def knob_fault(self) -> str | None:
        """Only if the rounds rule out a useful effect. That they fail to show one is not enough."""
        if not self.effect or self.do_knobs_work:
            return None
        most = self.effect.rise + SURE * self.effect.error
        names = [name for name, knob in self.game.knobs.items() if knob.live]
        if most < -USEFUL / 2:
            return advice.backwards(self.game, names)
        # Waves that come by themselves keep a pacer from trying the knobs' whole range.
        are_waves_scripted = self.game.pacing and most < USEFUL_SHARE * self.effect.matching
        return advice.no_effect(names) if most < USEFUL or are_waves_scripted else None

    @property
    def knob_doubt(self) -> str | None:
        """Stress that jumps by itself can keep any number of rounds from ruling an effect out."""
        if not (self.game.pacing and self.effect and self.effect.steps >= AMPLE_STEPS):
            return None
        is_likely = self.effect.rise > LIKELY * self.effect.error
        return None if is_likely else advice.no_sign_of_effect(self.seconds)

    @cached_property
    def long_courses(self) -> list[Course]:
        """Those in which there should have been two waves."""
        waves = self.game.pacing
        return [
            one
            for one in self.courses
            if waves and np.ptp(one.times) >= 2 * waves.cycle and np.isnan(one.stress).mean() < 1 / 2
        ]

    @property
    def range_faults(self) -> list[str]:
        """If in a third of the rounds the knobs lingered at an end, and stress still fell short."""
        waves, peaks, rests = self.game.pacing or Waves(), [], []
        for _, stress, hard in self.long_courses:
            lowest, highest = np.nanquantile(stress[len(stress) // 4 :], [0.02, 0.98])
            if highest < waves.peak - SLACK and np.mean(hard > 0.98) > LINGERING:
                peaks.append(highest)
            if lowest > waves.rest + SLACK and np.mean(hard < 0.02) > LINGERING:
                rests.append(lowest)
        count, doubt = len(self.long_courses), "" if self.do_knobs_work else f" {advice.UNPROVEN}"
        return [
            words(f"in {len(reached)} of {count} rounds", float(np.median(reached)), wanted) + doubt
            for words, reached, wanted in (
                (advice.short_of_peak, peaks, waves.peak),
                (advice.short_of_rest, rests, waves.rest),
            )
            if reached and len(reached) >= count / 3
        ]

    def _course_of(self, pacing: Pacing, played: Paced) -> Course | None:
        """With the mean hardness of the live knobs, which move together."""
        columns = (
            hardness(self.game.knobs[name], live, played.knobs[name])
            for name, live in pacing.knobs.items()
            if name in played.knobs
        )
        knobs = [column for column in columns if column is not None]
        if not knobs:
            return None
        return Course(np.array(played.times, float), np.array(played.stress, float), np.mean(knobs, axis=0))


def pacing_findings(store: Store, game: Description) -> list[str]:
    """The first thing that is wrong, since the others would follow from it."""
    if not game.pacing_in(None):
        return []
    rounds = PacedRounds.latest(store, game)
    if fault := rounds.clock.fault or rounds.stress_fault or rounds.knob_fault:
        return [fault]
    warnings = [rounds.clock.doubt, rounds.knob_doubt, *rounds.range_faults, rounds.clock.shortness]
    return [*filter(None, warnings), *advice.on_starts(game)]
