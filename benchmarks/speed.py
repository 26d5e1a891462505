"""Speed: python benchmarks/speed.py [PART ...]. Run it on a quiet machine."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from during_play import CHASE, load_chase
from figures import report
from knob_games import KnobGame
from knobs import crowd

import sparring
from sparring.core.personality import Decision
from sparring.core.seeds import round_seeds
from sparring.core.simulator import Bot
from sparring.players.imitation import fit_twin
from sparring.players.planner import Planner
from sparring.players.predictor import given_moving
from sparring.store import Store

SPARRING = [sys.executable, "-m", "sparring"]


def timed(work, repeats):
    """The seconds that each call takes, after one to warm up."""
    work()
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    return seconds


def spread(values, unit):
    return f"{statistics.median(values):.2f} ({min(values):.2f}-{max(values):.2f}) {unit}"


def steps():
    """A step is a move of the player and, every second time, of the four ghosts."""
    game, seeds = sparring.load_game("pacman"), round_seeds(10_000)
    teams = {**game.scripts, "hunters": game.space.brains(np.array([axis.start for axis in game.space.axes]))}
    for name, brains in teams.items():
        for bot, threads in [("advanced", "1"), ("advanced", str(os.cpu_count()))]:
            os.environ["SPARRING_THREADS"], setups = threads, game.pack(brains)[None]
            total = game.play(setups, Bot(bot), seeds).duration.sum()
            seconds = timed(lambda setups=setups, bot=bot: game.play(setups, Bot(bot), seeds), 3)
            report(
                f"{name} against {bot}, {threads} threads",
                spread([total / one / 1e6 for one in seconds], "M steps/s"),
            )
    del os.environ["SPARRING_THREADS"]


def offline():
    """The paper's whole run, as the command, against each bot."""
    with tempfile.TemporaryDirectory() as folder:
        for bot in ("cost-based", "rule-based", "advanced"):
            command = [*SPARRING, "train", "pacman", "--player", bot, "--out", Path(folder, "ghosts.json")]
            seconds = timed(
                lambda command=command: subprocess.run(command, capture_output=True, check=True), 1
            )
            report(f"sparring train, against {bot}", spread(seconds, "s"))


def environments():
    import gymnasium

    from sparring.envs import npc_vector_env

    for name in ("pacman", "dead-end", "squad"):
        forms = {
            "16 environments in a loop": gymnasium.make_vec(f"sparring/{name}-v0", 16, "sync"),
            "1024 environments batched": gymnasium.make_vec(f"sparring/{name}-v0", 1_024),
            "the NPCs of 256 rounds": npc_vector_env(256, name),
        }
        for form, env in forms.items():
            env.reset(seed=0)
            actions = np.random.default_rng(0).integers(5, size=(300, env.num_envs))
            seconds = timed(lambda env=env, actions=actions: [env.step(one)[1] for one in actions], 3)
            report(f"{name}, {form}", spread([actions.size / one / 1e6 for one in seconds], "M steps/s"))


def starting():
    play = ["play", "--rules", "arcade", "--no-browser", "--port", "0"]
    report("sparring --help", spread(timed(lambda: subprocess.check_output([*SPARRING, "--help"]), 9), "s"))
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"SPARRING_CACHE": folder, "SPARRING_DATA": folder}
        for run in ("first", "second"):
            start, command = time.perf_counter(), [*SPARRING, *play]
            with subprocess.Popen(
                command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            ) as server:
                server.stdout.readline()
                report(f"sparring play, {run} start", f"{time.perf_counter() - start:.1f} s")
                server.terminate()


def next_setup(rules="arcade", rounds=1_000):
    """From a round's end to the next setup, stored on disk. Rounds between the timed ones skip rehearsal."""
    game = sparring.load_game("pacman", rules=rules)
    with tempfile.TemporaryDirectory() as folder:
        director, seconds = sparring.Director.open(game, data=Path(folder)), []
        setup = director.next_round("bot")
        for number in range(1, rounds + 10):
            seeds = np.array([setup.seed], np.uint64)
            result = game.play(game.pack(setup.brains)[None], Bot("manager"), seeds, traces=True).result()
            start = time.perf_counter()
            director.report(setup, result)
            setup = director.next_round("bot", wait=number < 20 or number >= rounds)
            seconds.append(time.perf_counter() - start)
        director.close()
    for first in (10, rounds):
        report(
            f"next setup, {rules} rules, rounds {first} to {first + 9}",
            spread(seconds[first - 1 :][:10], "s"),
        )


def choosing(rounds=80):
    """A setup of eight knobs, without the learning that follows a round, once 30 others have played."""
    game, dice = KnobGame(8, 0), np.random.default_rng(0)
    director, milliseconds = crowd(game, dice, 30), []
    for _ in range(rounds):
        start = time.process_time()
        setup = director.next_round("bot", wait=False)
        milliseconds.append(1e3 * (time.process_time() - start))
        director.report(setup, **game.play(setup.knobs, 0, dice))
    for first in (1, 61):
        report(f"choosing, rounds {first} to {first + 19}", spread(milliseconds[first - 1 :][:20], "ms"))


def rehearsal(rounds=20):
    """After each round of examples/chase. The first is left out, since it may compile."""
    chase, seconds = load_chase(), []
    director = sparring.Director.open(CHASE / "chase.toml", data=Store(None))
    setup = director.next_round("bot")
    for _ in range(1 + rounds):
        director.report(setup, **chase.Round().play(setup.model_dump()["brains"]))
        start = time.process_time()
        setup = director.next_round("bot")
        seconds.append(time.process_time() - start)
    report("rehearsing a chase game", spread(seconds[1:], "s of a core"))


def wide_twin():
    """Fitted to 3,000 made-up decisions among nine actions, with 32 inputs that every action reads."""
    dice, actions = np.random.default_rng(0), [f"action{number}" for number in range(9)]
    inputs = dice.normal(size=(3_000, 32))
    scores = inputs @ dice.normal(0, 0.5, (32, 9)) + dice.gumbel(size=(3_000, 9))
    decisions = [
        Decision(chosen=actions[best], inputs={f"input{number}": value for number, value in enumerate(row)})
        for best, row in zip(scores.argmax(axis=1), inputs, strict=True)
    ]
    rounds = [decisions[first:][:300] for first in range(0, len(decisions), 300)]
    report("fitting a twin", spread(timed(lambda: fit_twin(rounds, actions), 5), "s"))


def prediction():
    """From a recorded round to the probabilities of its last move: depth 6, four ghosts."""
    game = sparring.load_game("pacman", rules="arcade")
    ghosts, planner = game.pack(game.scripts["random"])[None], Planner.typical(game)
    traces = game.play(ghosts, Bot("conqueror"), round_seeds(9), traces=True).traces
    replays = [game.replay(trace) for trace in traces.partition_by("round")]

    def milliseconds(replay, last):
        seconds = timed(lambda: given_moving(planner.twin.probabilities(planner.choices(replay, last))), 20)
        return 1e3 * statistics.median(seconds) / (last or len(replay.times))

    report("one prediction, alone", spread([milliseconds(replay, 1) for replay in replays], "ms"))
    report(
        "one prediction, within a whole round",
        spread([milliseconds(replay, None) for replay in replays], "ms"),
    )


PARTS = {
    part.__name__: part
    for part in (
        steps,
        offline,
        environments,
        starting,
        next_setup,
        choosing,
        rehearsal,
        wide_twin,
        prediction,
    )
}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
