"""How well rounds are paced, and whether the goal still holds: python benchmarks/pacing.py [waves] [goal]"""

import math
import random
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from figures import mean_of, report, share_of
from paced_levels import CYCLE, LENGTH, LEVELS, PEAK, REST, STEP, Waves, play, skills

import sparring
from sparring.pacing.knobs import LiveKnobs

sys.path.append(str(Path(__file__).parents[1] / "clients/python"))

from sparring_client import Client

GOAL, ROUNDS, LAST = 0.4, 30, 10
PLAYERS, PLAYERS_TO_THE_END = 60, 12
FIRST_SEED = 1_000  # those below it were seen while the pacer was being made


@contextmanager
def newcomers(level, *, waves=True):
    """Makes clients that have the TOML's ladder, and no server."""
    with tempfile.TemporaryDirectory() as folder:
        (toml := Path(folder, "game.toml")).write_text(
            level.toml(waves=waves, keys=f"goal.catch_rate = {GOAL}")
        )
        ladder = sparring.export_ladder(toml, Path(folder, "ladder.json"), data=folder).model_dump(
            mode="json"
        )
        yield lambda player: Client(ladder["game"], player, ladder=ladder, folder=folder)


class FourStates:
    """Left 4 Dead's: build up at a fixed rate, sustain for 3 to 5 s, fade, and relax for 30 to 45 s.

    Its rate is a position of the knobs. So that it may fit the cycle, `haste` shortens its relaxing.
    """

    def __init__(self, setup, position, threshold, haste):
        knobs = LiveKnobs(setup["pacing"]["knobs"], setup["knobs"])
        self._on, self._off, self._dice = knobs.at(position), knobs.at(0), random.Random(0)
        self._threshold, self._haste, self._state, self._until, self._stress = threshold, haste, "build", 0, 0

    def pace(self, time, stress):
        self._stress += (stress - self._stress) * STEP
        if self._state == "build" and self._stress >= self._threshold:
            self._state, self._until = "sustain", time + self._dice.uniform(3, 5)
        elif self._state == "sustain" and time >= self._until:
            self._state = "fade"
        elif self._state == "fade" and self._stress <= REST + 0.1:
            self._state, self._until = "relax", time + self._dice.uniform(30, 45) / self._haste
        elif self._state == "relax" and time >= self._until:
            self._state = "build"
        return self._on if self._state in ("build", "sustain") else self._off


def first_rounds(level, pacer_of, count, first_seed):
    players = enumerate(skills(count), first_seed)
    return [Waves.of(play(level(skill, seed), pacer_of(seed).pace)) for seed, skill in players]


def best_four_states(level, setup):
    """Its rate, threshold and relaxing are tuned for this level, on other seeds."""
    tried = [
        (rate, threshold, haste)
        for rate in np.arange(0.2, 1.05, 0.1)
        for threshold in (0.55, 0.65, PEAK)
        for haste in (1, 2)
    ]

    def score(options):
        return sum(
            one.are_well_paced for one in first_rounds(level, lambda _: FourStates(setup, *options), 10, 0)
        )

    return max(tried, key=score)


def measure_waves(level):
    with newcomers(level) as newcomer:

        def our_pacer(player):
            client = newcomer(player)
            return client.pacer(client.next_round().result())

        ours = first_rounds(level, our_pacer, PLAYERS, FIRST_SEED)
        setup = newcomer("anybody").next_round().result()
    best = best_four_states(level, setup)
    theirs = first_rounds(level, lambda _: FourStates(setup, *best), PLAYERS, FIRST_SEED)
    name, gaps = level.__name__, np.concatenate([np.diff(one.times) for one in ours])
    report(f"{name}: well paced", share_of([one.are_well_paced for one in ours]))
    report(f"{name}: the peaks' miss", mean_of([one.miss for one in ours]))
    report(f"{name}: seconds between peaks", f"{gaps.mean():.0f}, with a spread of {gaps.std():.0f}")
    report(f"{name}: well paced by the four states", share_of([one.are_well_paced for one in theirs]))


def danger(stresses):
    """In proportion to the hazard of being caught at each step."""
    return np.array(stresses) ** 6


def scale_for_goal(rounds):
    return -math.log(1 - GOAL) / np.mean([danger(stresses).sum() for stresses in rounds])


def chance_of_loss(stresses, scale):
    return 1 - math.exp(-scale * danger(stresses).sum())


def career(level, client, skill, seed, scale, rounds):
    """The true chance of losing each round. One that is lost is reported as far as it went."""
    chances, dice = [], random.Random(seed)
    for number in range(rounds):
        setup, luck = client.next_round().result(), seed * ROUNDS + number
        whole = play(level(skill, luck), sparring.Pacer(setup).pace)
        steps = int(np.searchsorted(scale * danger(whole).cumsum(), dice.expovariate(1)))
        play(level(skill, luck), client.pacer(setup).pace, steps * STEP)
        client.report(setup, steps * STEP, "caught" if steps < len(whole) else "won")
        chances.append(chance_of_loss(whole, scale))
    return chances


def measure_goal(level):
    """With no waves, the start meets the goal for the middle player. With waves, a sine wave of stress does,
    unless they are mild or deadly."""
    players = list(enumerate(skills(PLAYERS_TO_THE_END), FIRST_SEED))
    with newcomers(level) as newcomer:
        start = newcomer("anybody").next_round().result()["knobs"]
    at_start = scale_for_goal([play(level(1, seed), lambda *_: start) for seed in range(5)])
    unpaced = [
        chance_of_loss(play(level(skill, seed), lambda *_: start), at_start) for seed, skill in players
    ]
    report(f"{level.__name__}, not paced: first miss", mean_of(np.abs(np.subtract(unpaced, GOAL))))

    turns = np.arange(0, LENGTH, STEP) / CYCLE
    in_waves = scale_for_goal([REST + (PEAK - REST) * np.sin(np.pi * turns) ** 2])
    kinds = {
        "waves": in_waves,
        "mild waves": in_waves / 3,
        "deadly waves": in_waves * 3,
        "no waves": at_start,
    }
    for kind, scale in kinds.items():
        with newcomers(level, waves=kind != "no waves") as newcomer:
            chances = np.array(
                [career(level, newcomer(seed), skill, seed, scale, ROUNDS) for seed, skill in players]
            )
        name, final = f"{level.__name__}, {kind}", chances[:, -LAST:].mean(axis=1)
        report(f"{name}: first miss", mean_of(np.abs(chances[:, 0] - GOAL)))
        report(f"{name}: last catch rate; miss", f"{final.mean():.2f}; {mean_of(np.abs(final - GOAL))}")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["waves", "goal"]:
        for one in LEVELS:
            {"waves": measure_waves, "goal": measure_goal}[part](one)
