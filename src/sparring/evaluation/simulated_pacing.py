"""What pacing relies on, tried in a game's simulator.

The live knobs are pinned, so they cannot answer stress, and two trials have the same seeds. Whatever then
differs between the trials is the knobs' doing, even if stress mostly follows a script.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal

import numpy as np
from scipy import stats

from sparring.core.errors import SparringError
from sparring.core.game import Described
from sparring.core.headless import SEEDS, Headless, Order
from sparring.core.pacing import Waves
from sparring.core.round import Result
from sparring.core.seeds import round_seeds
from sparring.core.setup import Setup
from sparring.evaluation.clauses import AbsentError, PartlyKeptError
from sparring.evaluation.pacing_clock import judge_clock, judge_length
from sparring.report.pacing import advice
from sparring.report.pacing.clock import Clock
from sparring.report.pacing.stress import (
    SERIES,
    Stress,
    begins_high,
    fault_of_scale,
    fault_of_stress,
    stress_in,
)
from sparring.simulators.headless.bots import USUAL_BOT, named_bots

End = Literal["easy", "hard"]

ROUNDS = 6  # for each trial
SLIGHT = 0.02  # a change in mean stress that is no use to a pacer
DOUBT = 0.001  # the chance that luck passes for a knob's direction
HAIR = 1e-9  # the share of its range that a pinned knob keeps
SLACK = 0.05  # by which stress may miss the peak or the rest


class SimulatedPacing:
    def __init__(self, game: Described, headless: Headless) -> None:
        pacing = game.description.pacing_in(None)
        assert pacing
        self.game, self.pacing, self.headless = game, pacing, headless
        self.bots, self.seeds = named_bots(headless.traits), round_seeds(ROUNDS, "pacing") % SEEDS
        self.trials: dict[tuple[object, ...], list[Stress]] = {}

    def play(self, setup: Setup, bot: str) -> list[Result]:
        orders = [Order(setup=setup, seed=int(seed), bot=self.bots[bot]) for seed in self.seeds]
        return list(self.headless.play(orders))

    @cached_property
    def usual(self) -> list[Result]:
        return self.play(self.game.start, USUAL_BOT)

    @cached_property
    def clock(self) -> Clock:
        return Clock(self.pacing.waves, self.usual)

    def pinned(self, ends: Mapping[str, End], bot: str = USUAL_BOT) -> list[Stress]:
        """With these live knobs at an end, and the others at their start."""
        if (key := (bot, *ends.items())) not in self.trials:
            self.trials[key] = [stress_in(one) for one in self.play(self.setup_at(ends), bot)]
        return self.trials[key]

    def setup_at(self, ends: Mapping[str, End]) -> Setup:
        """A pacer with waves may go anywhere in a range, and with no range at all it would record nothing."""
        knobs, live = dict(self.game.start.knobs), {}
        has_pacer = any(one.pacing for one in self.usual)
        for name, knob in self.pacing.knobs.items():
            number = getattr(knob, ends.get(name, "start"))
            beside = number + HAIR * ((knob.easy if number == knob.hard else knob.hard) - number)
            live[name] = knob.model_copy(update={"easy": number, "hard": beside, "start": number})
            if not has_pacer:  # one that has must take its knobs from that, and is caught if it does not
                knobs[name] = self.game.description.knobs[name].setting(number)
        pacing = self.pacing.model_copy(update={"knobs": live, "waves": self.pacing.waves or Waves()})
        return self.game.start.model_copy(update={"knobs": knobs, "pacing": pacing})

    def all_at(self, end: End, bot: str = USUAL_BOT) -> list[Stress]:
        return self.pinned(dict.fromkeys(self.pacing.knobs, end), bot)

    def check_stress_is_reported(self) -> bool:
        """A result has the round's `pacing`, or a series called `stress`."""
        if not any(one.pacing or SERIES in one.series for one in self.usual):
            raise SparringError(
                "The game has live knobs, but its results have neither. Make a `Pacer` from the order's "
                'setup, call its `pace` during the round, and add "pacing": pacer.played() to the result.'
            )
        return True

    def check_clock(self) -> bool:
        """`pace` is given the seconds since the round began."""
        if not any(one.pacing for one in self.usual):
            raise AbsentError("The results have no `pacing` to show it.")
        return judge_clock(self.clock)

    def check_stress_moves(self) -> bool:
        """Stress is given, and moves between 0 and 1."""
        usual = [stress_in(one).values for one in self.usual]
        easy, hard = self.all_at("easy"), self.all_at("hard")
        if begins_high(usual) and _sign_of_change(easy, hard) == -1:
            raise SparringError(advice.REVERSED)
        values = np.concatenate([*usual, *(one.values for one in (*easy, *hard))])
        if fault := fault_of_stress([values]) or fault_of_scale(usual):
            raise SparringError(fault)
        return True

    def check_knobs_move_stress(self) -> bool:
        """Each live knob raises stress when it is made harder."""
        signs = {
            name: _sign_of_change(self.pinned({name: "easy"}), self.pinned({name: "hard"}))
            for name in self.pacing.knobs
        }
        if backwards := [name for name, sign in signs.items() if sign == -1]:
            raise SparringError(" ".join(advice.backwards(self.game.description, [one]) for one in backwards))
        together = _sign_of_change(self.all_at("easy"), self.all_at("hard"))
        if together == -1:
            raise SparringError(advice.backwards(self.game.description, list(signs)))
        if together != 1 and 1 not in signs.values():
            raise SparringError(advice.no_effect(signs))
        if idle := [name for name, sign in signs.items() if sign == 0]:
            raise PartlyKeptError(
                f"By itself, {' or '.join(idle)} does nothing to stress. Unless that is meant, make the "
                "game use the setting that `pace` returns, or take away its live = true."
            )
        return True

    def check_range(self) -> bool:
        """For every bot, the live knobs can bring stress up to the peak and down to the rest."""
        if not (waves := self.pacing.waves):
            raise AbsentError("The game's file has no `pacing`, so there are no waves.")
        if self.clock.doubt or self.clock.shortness:
            raise AbsentError("The rounds are too short to tell, as far as `pace` has counted.")
        highest = {bot: _typical(self.all_at("hard", bot), 0.98) for bot in self.bots}
        lowest = {bot: _typical(self.all_at("easy", bot), 0.05) for bot in self.bots}
        strong, weak = min(highest, key=highest.__getitem__), max(lowest, key=lowest.__getitem__)
        warnings = []
        if highest[strong] < waves.peak - SLACK:
            warnings.append(advice.short_of_peak(f"for the bot {strong}", highest[strong], waves.peak))
        if lowest[weak] > waves.rest + SLACK:
            warnings.append(advice.short_of_rest(f"for the bot {weak}", lowest[weak], waves.rest))
        if warnings:
            raise PartlyKeptError("\n".join(warnings))
        return True

    def check_length(self) -> bool:
        """The middle bot's rounds are long enough for the waves."""
        return judge_length(self.clock, self.pacing.waves)


def _sign_of_change(easy: list[Stress], hard: list[Stress]) -> int | None:
    """Of mean stress, from one trial to the other. 0 if there is plainly none, and None if it is unclear."""
    changes = []
    for pair in zip(easy, hard, strict=True):
        if all(len(one.times) for one in pair):
            # Stress may grow with time, and a hard round ends sooner.
            times = np.linspace(0, min(one.times.max() for one in pair), 300)
            before, after = (np.interp(times, *one).mean() for one in pair)
            changes.append(after - before)
    if len(changes) < 2:
        return None
    mean, error = np.mean(changes), stats.sem(changes)
    if mean > SLIGHT and mean > 2 * error:
        return 1
    if mean < -SLIGHT and mean < stats.t.ppf(DOUBT, len(changes) - 1) * error:
        return -1
    return 0 if abs(mean) + 2 * error < SLIGHT / 2 else None


def _typical(rounds: list[Stress], quantile: float) -> float:
    """That of the median round, in its second half: stress takes time to build, and may start at 0."""
    halves = [one.values[len(one.values) // 2 :] for one in rounds if len(one.values)]
    return float(np.median([np.quantile(half, quantile) for half in halves])) if halves else np.nan
