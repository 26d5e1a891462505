"""How near the goal do knobs bring a player's true catch rate, from real rounds alone?

python benchmarks/knobs.py [--seeds 6] [--first-seed 200] [PART ...]
"""

import argparse
import itertools
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
from figures import mean_of, report
from knob_games import KnobGame
from scipy.stats import norm

from sparring import Director
from sparring.store import Store

sys.path.append(str(Path(__file__).parents[1] / "clients" / "python"))
from sparring_client import Client

OTHERS, MEASURED, ROUNDS, GOAL = 100, 50, 20, 0.5


def served(director, game, player, course, dice, telling=False):
    """The miss in each round."""
    misses = []
    for skill in course:
        setup = director.next_round(player)
        director.report(setup, **game.play(setup.knobs, skill, dice, telling))
        misses.append(abs(game.catch_rate(setup.knobs, skill) - GOAL))
    return misses


def alone(ladder, game, skill, dice):
    with tempfile.TemporaryDirectory() as folder:
        client, misses = Client(ladder["game"], "bot", ladder, folder=folder), []
        for _ in range(ROUNDS):
            setup = client.next_round().result()
            client.report(setup, **game.play(setup["knobs"], skill, dice))
            misses.append(abs(game.catch_rate(setup["knobs"], skill) - GOAL))
        return misses


def staircase(game, skill, dice, step=0.1, shrinking=0.5):
    """Told every direction. All knobs move together, by steps that shrink at each change of outcome."""
    offset, turns, last, misses = 0, 0, None, []
    for _ in range(ROUNDS):
        knobs = {}
        for sign, (name, knob) in zip(game.signs, game.description.knobs.items(), strict=True):
            moved = knob.number(knob.first) + sign * offset * np.ptp(knob.bounds)
            knobs[name] = knob.first if knob.choices else knob.setting(moved)
        outcome = game.play(knobs, skill, dice)["outcome"]
        turns, last = turns + (last not in (None, outcome)), outcome
        offset += (step if outcome == "won" else -step) / (1 + turns * shrinking)
        misses.append(abs(game.catch_rate(knobs, skill) - GOAL))
    return misses


def skills(count, dice):
    """Evenly through the normal distribution, so that every method meets the same spread."""
    return dice.permutation(norm.ppf((np.arange(count) + 0.5) / count))


def crowd(game, dice, count=OTHERS, telling=False):
    director = Director.open(game.description, data=Store(None))
    for player in range(count):
        served(director, game, f"other{player}", [dice.normal()] * ROUNDS, dice, telling)
    return director


def newcomers(director, game, dice, telling=False):
    return [
        served(director, game, f"new{n}", [skill] * ROUNDS, dice, telling)
        for n, skill in enumerate(skills(MEASURED, dice))
    ]


def show(name, misses, rounds=(1, 5, 20)):
    """Intervals are over games."""
    by_game = np.mean(misses, axis=1)
    report(name, "   ".join(f"round {number}: {mean_of(by_game[:, number - 1])}" for number in rounds))


def accuracy(seeds, counts=(1, 3, 8)):
    for count in counts:
        for declared in (True, False):
            runs = {}
            for seed in seeds:
                game, dice = KnobGame(count, seed, declared), np.random.default_rng(seed)
                director = crowd(game, dice)
                ladder = director.ladder().model_dump()
                measured = {
                    "after 100 others": newcomers(director, game, dice),
                    "their ladder alone": [alone(ladder, game, skill, dice) for skill in skills(100, dice)],
                    "the first player": [
                        served(crowd(game, dice, 0), game, "first", [skill] * ROUNDS, dice)
                        for skill in skills(10, dice)
                    ],
                }
                if declared:
                    implied = crowd(game, dice, 0).ladder().model_dump()
                    measured["the TOML's ladder alone"] = [
                        alone(implied, game, skill, dice) for skill in skills(100, dice)
                    ]
                    measured["staircase"] = [staircase(game, skill, dice) for skill in skills(200, dice)]
                for name, misses in measured.items():
                    runs.setdefault(name, []).append(misses)
            for name, misses in runs.items():
                show(f"{count} knobs, directions {'given' if declared else 'learned'}: {name}", misses)


class Watched(KnobGame):
    """It notes the true log-odds of every round that it plays."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.played = []

    def play(self, knobs, *arguments):
        self.played.append(self.difficulty(knobs))
        return super().play(knobs, *arguments)


def first(seeds, players=40):
    """From the TOML alone, beside the best of nine staircases. A swing is a round's change in log-odds."""

    def figures(way, seeds, players):
        rows = []
        for seed, count in itertools.product(seeds, (1, 3)):
            game, dice = Watched(count, seed), np.random.default_rng(seed)
            misses = np.mean([way(game, skill, dice) for skill in skills(players, dice)], axis=0)
            swing = np.abs(np.diff(np.reshape(game.played, (-1, ROUNDS)))).mean()
            rows.append([*misses[[4, 9, 19]], swing])
        return np.array(rows)

    stairs = [
        partial(staircase, step=step, shrinking=by) for step in (0.06, 0.1, 0.15) for by in (0.25, 0.5, 1)
    ]
    tuned = min(stairs, key=lambda way: figures(way, range(6), 100)[:, :3].mean())
    ladder_of = cache(lambda game: crowd(game, None, 0).ladder().model_dump())
    ways = {
        f"a staircase with {tuned.keywords}": (tuned, 10 * players),
        "the TOML's ladder": (lambda game, skill, dice: alone(ladder_of(game), game, skill, dice), players),
        "a director": (
            lambda game, skill, dice: served(crowd(game, dice, 0), game, "a", [skill] * ROUNDS, dice),
            players,
        ),
    }
    for name, (way, count) in ways.items():
        columns = zip(("round 5", "round 10", "round 20", "swing"), figures(way, seeds, count).T, strict=True)
        report(name, "   ".join(f"{label}: {mean_of(values)}" for label, values in columns))


def hints(seeds):
    runs = []
    for seed in seeds:
        game, dice = KnobGame(3, seed), np.random.default_rng(seed)
        runs.append(newcomers(crowd(game, dice, telling=True), game, dice, telling=True))
    show("3 knobs, with margins and durations", runs)


def change(seeds):
    """In a pool of players who never change."""
    steady, sudden = [], []
    for seed in seeds:
        game, dice = KnobGame(3, seed), np.random.default_rng(seed)
        director = crowd(game, dice, 50)
        steady.append([served(director, game, f"a{n}", np.linspace(-1, 1, 40), dice) for n in range(10)])
        sudden.append([served(director, game, f"b{n}", np.repeat([-1, 1], 20), dice) for n in range(10)])
    show("skill rises by 2 over 40 rounds", steady, (20, 40))
    show("skill leaps by 2 at round 21", sudden, (21, 30, 40))


PARTS = {part.__name__: part for part in (accuracy, first, hints, change)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument(
        "--first-seed", type=int, default=200, help="the defaults were tuned on seeds below 200"
    )
    options = parser.parse_args()
    for part in options.parts:
        PARTS[part](range(options.first_seed, options.first_seed + options.seeds))
