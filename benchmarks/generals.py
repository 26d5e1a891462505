"""In a strategy game, do ten rounds bring a weak and a strong bot to the goal?

python benchmarks/generals.py [--seeds 5] [--first-seed 1] [--bot NAME] [adapted] [baselines]
"""

import argparse
import contextlib
import json
import shutil
import subprocess
import tempfile
import time
import tomllib
from pathlib import Path

import numpy as np
from best_staircase import OFFSETS, best_staircase
from figures import mean_of, report, share_of
from scipy.optimize import isotonic_regression

import sparring

EXAMPLE = Path(__file__).parents[1] / "examples" / "generals"
GAME, PYTHON = EXAMPLE / "generals.toml", EXAMPLE / ".venv" / "bin" / "python"
KEYS = tomllib.loads(GAME.read_text())
HANDICAP = KEYS["knobs"]["handicap"]
BOTS, JUDGED, GOAL = ("novice", "veteran"), (4, 6, 10), 0.5
FRESH = range(10**6, 10**6 + 150)  # the seeds of the rounds that give a true rate


@contextlib.contextmanager
def trial_bots():
    """Gives `play(setup, seed, bot)`, which runs in the game's own environment."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([PYTHON, "trial_bots.py"], cwd=EXAMPLE, **pipes) as program:

        def play(setup, seed, bot):
            print(json.dumps({"setup": setup, "seed": seed, "bot": bot}), file=program.stdin, flush=True)
            return json.loads(next(line for line in program.stdout if line.startswith("{")))

        yield play


def catches(play, setup, bot, seeds=FRESH):
    return [play(setup, seed, bot)["outcome"] == "caught" for seed in seeds]


def with_handicap(handicap):
    """And an even personality, as the game has without its repertoire."""
    personality = dict.fromkeys(KEYS["slots"]["rival"]["actions"], 0.25)
    return {"knobs": {"handicap": handicap}, "personalities": {"rival": personality}}


def setups_for(play, bot, director, rounds):
    """Each setup that the director hands this bot, which then plays it."""
    for _ in range(rounds):
        setup = director.next_round(bot)
        yield (plain := setup.model_dump(mode="json"))
        director.report(setup, **play(plain, setup.seed, bot))


def adapted(play, options):
    """Each bot is its director's first player."""
    for bot in [options.bot] if options.bot else BOTS:
        rates, seconds = [], []
        for seed in range(options.first_seed, options.first_seed + options.seeds):
            with tempfile.TemporaryDirectory() as data:
                if options.data:
                    shutil.copytree(options.data, data, dirs_exist_ok=True)
                director = sparring.Director.open(GAME, data=data, seed=seed, method=options.method)
                with contextlib.closing(director):
                    started = time.perf_counter()
                    setups = list(setups_for(play, bot, director, max(JUDGED)))
                    seconds.append((time.perf_counter() - started) / len(setups))
            rates.append([np.mean(catches(play, setups[number - 1], bot)) for number in JUDGED])
            last = setups[-1]["knobs"] | setups[-1]["personalities"]["rival"]
            figures = ", ".join(f"{name} {value:.2f}" for name, value in last.items())
            report(f"{bot}, seed {seed}, rounds {JUDGED}", f"{np.round(rates[-1], 2)}; ends at {figures}")
        summarise(bot, np.array(rates))
        report(f"{bot}: seconds a round, with the director", f"{np.mean(seconds):.1f}")


def baselines(play, _):
    """The staircase moves the handicap. Its rounds are drawn from the rates measured at ten handicaps."""
    handicaps, curves = np.linspace(HANDICAP["low"], HANDICAP["high"], 10), {}
    for bot in BOTS:
        report(f"{bot}, at the start", share_of(catches(play, with_handicap(HANDICAP["start"]), bot)))
        rates = [np.mean(catches(play, with_handicap(handicap), bot)) for handicap in handicaps]
        report(f"{bot}, by handicap", np.round(rates, 2))
        reached = HANDICAP["start"] - OFFSETS * np.ptp(handicaps)
        curves[bot] = np.interp(reached, handicaps, isotonic_regression(rates, increasing=False).x)
    for bot, rates in best_staircase(curves, JUDGED, GOAL).items():
        summarise(f"{bot}, staircase", rates)


def summarise(name, rates):
    misses = np.abs(rates - GOAL)
    report(f"{name}: mean miss at rounds 4 and 6", mean_of(misses[:, :2].mean(axis=1)))
    report(f"{name}: median miss at round 10", f"{np.median(misses[:, -1]):.3f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (adapted, baselines)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--first-seed", type=int, default=1)
    parser.add_argument("--bot", choices=BOTS, help="adapt to this one alone")
    parser.add_argument("--method", help="such as live, which does without the simulator")
    parser.add_argument("--data", help="a folder that `sparring calibrate` has filled; it is left as it is")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if options.seeds < 2:
        parser.error("an interval needs two seeds or more")
    if not PYTHON.exists():
        parser.error(f"the game has no environment yet: see {EXAMPLE / 'requirements.txt'}")
    with trial_bots() as play:
        for name in options.parts or parts:
            parts[name](play, options)
