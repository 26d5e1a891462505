"""Does `sparring check` leave a healthy paced game alone, and name the fault in a broken one?

python benchmarks/pacing_check.py [--seeds 2] [--first-seed 1] [stored] [simulated]
"""

import argparse
import itertools
import random
import sys
import tomllib
from collections import Counter
from pathlib import Path

from sparring import Pacer, Result
from sparring.core.description import Description
from sparring.core.headless import Headless
from sparring.core.knob import Knob
from sparring.core.round import Round
from sparring.evaluation.clauses import clauses_of
from sparring.evaluation.simulated_pacing import SimulatedPacing
from sparring.games.own import OwnGame
from sparring.report.pacing.stored import PacedRounds
from sparring.simulators.headless.paced import WithPacing

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from fixtures.paced_level import CLOCKS, GAME, SCRIPTS, WAVES, Level

DELAYS, NOISES, ROUNDS = (1, 4, 8), (0.01, 0.1), 3
FILES = {"cycle 60": WAVES, "cycle 30": WAVES.replace("60", "30"), "no waves": ""}
KINDS = {
    "healthy": {},
    "healthy, with a script": {"scripted": 0.3},
    "knobs unused": {"obeys": False, "spawn": 0.5},
    "only a script": {"scripted": 0.8, "spawn": 0, "potions": 0},
    "reversed": {"spawn": -0.5, "potions": -0.1, "floor": 0.6},
    "healthy, duration in ms": {"unit": 1000},
    "healthy, duration in frames": {"unit": 60},
    "healthy, duration in minutes": {"unit": 1 / 60},
    "healthy, duration in turns": {"unit": 4},
    "narrow": {"spawn": 0.15, "potions": 0.05},
    "stress to 100": {"scale": 100, "floor": 0},
    "stress reversed": {"is_reversed": True},
    **{f"time: {clock}": {"clock": clock} for clock in CLOCKS if clock != "seconds"},
}
VERDICTS = {
    "No live knob affects": "no effect",
    "No live knob seems": "doubted",
    "`harder`": "reversed",
    "The live knobs' range": "narrow",
    "Stress seems to run": "past 1",
    "Stress is stuck": "stuck",
    "Stress seems reversed": "stress reversed",
    "The clock runs": "fast",
    "The clock stands": "stopped",
    "The clock seems": "slow",
    "Rounds are too short": "short",
}


class InProcess(Headless):
    budget, plays_twins = 0, False

    def __init__(self, level, seed):
        self.level, self.seed, self.traits = level, seed, {"skill": Knob(low=0.4, high=2.4, start=1.0)}

    def play(self, orders):
        for order in orders:
            yield Result(**self.level.answer(order.model_dump() | {"seed": order.seed + self.seed}))

    def close(self):
        pass


def stored(game, level, seed):
    """The first rounds of players who differ sixfold."""
    dice, rounds = random.Random(seed), []
    setup = game.start.model_copy(update={"pacing": game.description.pacing_in(None)})
    for _ in range(ROUNDS):
        pacer = Pacer(setup.model_dump())
        level.play(setup.model_dump(), pacer.pace, dice.random(), skill=0.4 * 6 ** dice.random())
        result = Result(duration=level.length * level.unit, outcome="won", pacing=pacer.played())
        rounds.append(Round(setup=setup, game="", variant="", version="", result=result))
    found = PacedRounds(game.description, rounds)
    fault = found.clock.fault or found.stress_fault or found.knob_fault or found.clock.doubt
    fault = fault or found.knob_doubt or "".join(found.range_faults) or found.clock.shortness
    return fault or ("kept" if found.do_knobs_work else "cannot tell")


def simulated(game, level, seed):
    headless = WithPacing(InProcess(level._replace(length=120), seed), game.description)
    said = [one.fault or one.warning for one in clauses_of(SimulatedPacing(game, headless))]
    return next(filter(None, said), "kept")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["stored", "simulated"])
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--first-seed", type=int, default=1)
    options = parser.parse_args()
    for part in options.parts:
        files = FILES if part == "stored" else {"cycle 60": WAVES}
        for (file, waves), (kind, keys) in itertools.product(files.items(), KINDS.items()):
            game, verdicts = OwnGame(Description.model_validate(tomllib.loads(GAME + waves))), Counter()
            cases = itertools.product(range(options.seeds), DELAYS, NOISES)
            for number, (_, delay, noise) in enumerate(cases):
                level = Level(delay, noise, 300, script=list(SCRIPTS)[number // 2 % len(SCRIPTS)], **keys)
                said = globals()[part](game, level, 1000 * options.first_seed + number)
                verdicts[
                    next((name for words, name in VERDICTS.items() if said.startswith(words)), said)
                ] += 1
            print(f"{part}, {file}, {kind}: {dict(verdicts.most_common())}", flush=True)


if __name__ == "__main__":
    main()
