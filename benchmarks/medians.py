"""How near its target is a player's true median, in games whose goal is on a measure?

python benchmarks/medians.py [--seeds 5] [--first-seed 200] [--players 20] [GAME ...]

Each figure is the mean distance in logarithms over rounds 11 to 20, with an interval over games.
"""

import argparse
import tempfile

import numpy as np
from figures import mean_of, report
from knobs import Client, skills

from sparring import Description, Director
from sparring.store import Store

ROUNDS, OTHERS, SKILL = 20, 30, 0.7
NOISES = {  # in logarithms, each with a median of 0
    "log-normal": lambda dice: dice.normal(0, 0.6),
    "Weibull": lambda dice: np.log(dice.exponential() / np.log(2)) / 1.5,
    "exponential": lambda dice: np.log(dice.exponential() / np.log(2)),
}


class MeasureGame:
    """Two knobs of unequal strength and curve, with the start off the target. No method sees inside one.

    A round times out at three times the target, if the measure is its duration. One in ten is quit early.
    """

    def __init__(self, seed, measure="duration", target=45, harder="down", noise="log-normal", **keys):
        dice = np.random.default_rng(seed)
        self.measure, self.target, self.noise = measure, target, NOISES[noise]
        self.way = 1 if harder == "up" else -1
        shares = dice.uniform(0.3, 1, 2)
        self.swings, self.curves = (
            dice.uniform(4, 7) * shares / shares.sum(),
            np.exp(dice.uniform(-0.4, 0.4, 2)),
        )
        self.middle = self.swings.sum() / 2
        knobs = {
            "speed": {"low": 2.0, "high": 12.0, "start": round(dice.uniform(5.5, 8.5), 1), "harder": "up"},
            "gap": {"low": 80, "high": 400, "start": int(dice.uniform(190, 290)), "harder": "down"},
        }
        goal = {"measure": measure, "target": target, "harder": harder}
        self.description = Description(name="runner", version="1", goal=goal, knobs=knobs, **keys)

    def median(self, knobs, skill):
        places = np.array([(knobs["speed"] - 2) / 10, (400 - knobs["gap"]) / 320])
        return self.target * np.exp(self.way * (self.swings @ places**self.curves - self.middle - skill))

    def miss(self, knobs, skill):
        return abs(np.log(self.median(knobs, skill) / self.target))

    def play(self, knobs, skill, dice):
        value, is_quit = float(self.median(knobs, skill) * np.exp(self.noise(dice))), dice.random() < 0.1
        outcome = "caught" if self.way < 0 else "won"
        if self.measure != "duration":
            value *= dice.random() if is_quit else 1
            return {
                "duration": 30,
                "outcome": "quit" if is_quit else outcome,
                "measures": {self.measure: round(value)},
            }
        ends = {
            outcome: value,
            "timeout": 3 * self.target,
            "quit": dice.uniform(0, self.target) if is_quit else np.inf,
        }
        return {"duration": min(ends.values()), "outcome": min(ends, key=ends.get)}


GAMES = {
    "runner": {},
    "runner-weibull": {"noise": "Weibull"},
    "runner-exponential": {"noise": "exponential"},
    "score": {"measure": "score", "target": 2_000},
    "puzzle": {"target": 90, "harder": "up"},
}


def directed(director, game, player, skill, dice):
    """The miss in each round."""
    misses = []
    for _ in range(ROUNDS):
        setup = director.next_round(player)
        director.report(setup, **game.play(setup.knobs, skill, dice))
        misses.append(game.miss(setup.knobs, skill))
    return misses


def alone(ladder, game, skill, dice):
    with tempfile.TemporaryDirectory() as folder:
        client, misses = Client(ladder["game"], "bot", ladder, folder=folder), []
        for _ in range(ROUNDS):
            setup = client.next_round().result()
            client.report(setup, **game.play(setup["knobs"], skill, dice))
            misses.append(game.miss(setup["knobs"], skill))
        return misses


def staircase(game, skill, dice):
    """Up after a round on the easy side of the target and down after one on the hard, by shrinking steps."""
    offset, turns, last, misses = 0, 0, None, []
    for _ in range(ROUNDS):
        knobs = {
            name: knob.setting(knob.first + sign * offset * np.ptp(knob.bounds))
            for sign, (name, knob) in zip((1, -1), game.description.knobs.items(), strict=True)
        }
        result = game.play(knobs, skill, dice)
        misses.append(game.miss(knobs, skill))
        if result["outcome"] != "quit":
            value = result.get("measures", result)[game.measure]
            step = -game.way * np.sign(value - game.target)
            turns, last = turns + (last not in (None, step)), step
            offset += 0.1 * step / (1 + turns / 2)
    return misses


def fresh(game):
    return Director.open(game.description, data=Store(None))


def measure(game, players, dice):
    director, implied = fresh(game), fresh(game).ladder().model_dump()
    for number in range(OTHERS):
        directed(director, game, f"other{number}", dice.normal(0, SKILL), dice)
    learned, spread = director.ladder().model_dump(), SKILL * skills(players, dice)
    ways = {
        "the start, never adapted": lambda skill: [game.miss(director.game.start.knobs, skill)] * ROUNDS,
        "a staircase": lambda skill: staircase(game, skill, dice),
        "the TOML's ladder alone": lambda skill: alone(implied, game, skill, dice),
        "a director's first player": lambda skill: directed(fresh(game), game, "first", skill, dice),
        f"a director, after {OTHERS} others": lambda skill: directed(director, game, str(skill), skill, dice),
        "their ladder alone": lambda skill: alone(learned, game, skill, dice),
    }
    return {name: np.mean([way(skill)[10:] for skill in spread]) for name, way in ways.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=GAMES, help=", ".join(GAMES))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument(
        "--first-seed", type=int, default=200, help="the defaults were tuned on seeds below 200"
    )
    parser.add_argument("--players", type=int, default=20)
    options = parser.parse_args()
    for name in options.games:
        seeds = range(options.first_seed, options.first_seed + options.seeds)
        runs = [
            measure(MeasureGame(seed, **GAMES[name]), options.players, np.random.default_rng(seed))
            for seed in seeds
        ]
        for way in runs[0]:
            report(f"{name}: {way}", mean_of([run[way] for run in runs]))
