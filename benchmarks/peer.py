"""Steps a second beside Jumanji's PacMan: python benchmarks/peer.py. Linux only, on a quiet machine.

It needs `pip install jumanji==1.1.2 dm-tree`. Both sides are held to one core and timed in turns, so that a
busy spell slows both.
"""

import os
import statistics
import time

import numpy as np
from figures import report
from speed import spread

import sparring
from sparring.core.seeds import round_seeds
from sparring.core.simulator import Bot
from sparring.games.pacman import Pacman, Rules

TURNS, BATCHES, SCANNED = 7, (32, 64, 128), 500


def rate(work):
    start = time.perf_counter()
    return work() / (time.perf_counter() - start) / 1e6


def jumanji(batch):
    import jax
    from jumanji.environments import PacMan

    env = PacMan()

    def step(states, key):
        return jax.vmap(env.step)(states, jax.random.randint(key, (batch,), 0, 4))[0], None

    run = jax.jit(lambda states, key: jax.lax.scan(step, states, jax.random.split(key, SCANNED))[0])
    first = jax.vmap(env.reset)(jax.random.split(jax.random.PRNGKey(0), batch))[0]

    def work():
        jax.block_until_ready(run(first, jax.random.PRNGKey(1)))
        return batch * SCANNED

    return work


def ours():
    game = Pacman(Rules(ghost_period=1), "2007")
    drawn = np.random.default_rng(0).uniform(-5, 5, (200, len(game.npcs), len(game.network.axes)))
    teams = {
        **{name: game.pack(brains)[None] for name, brains in game.scripts.items()},
        "an evolved network": game.pack(sparring.train("pacman", generations=300).setup.brains)[None],
        "four different networks, 200 teams": game.network.pack(game.network.poised(drawn)),
    }

    def playing(setups):
        seeds = round_seeds(40_000 // len(setups))
        return lambda: game.play(setups, Bot("random"), seeds).duration.sum()

    return {name: playing(setups) for name, setups in teams.items()}


if __name__ == "__main__":
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})  # threads started from now on inherit this
    os.environ["SPARRING_THREADS"] = "1"
    peers, own = {f"Jumanji, batch {batch}": jumanji(batch) for batch in BATCHES}, ours()
    os.sched_setaffinity(0, cores)
    os.environ["SPARRING_THREADS"] = "2"
    own["random"]()  # starts the two threads, which are free to use two cores
    one, two = {name: [] for name in peers | own}, {name: [] for name in own}
    for _ in range(TURNS + 1):
        for name, work in (peers | own).items():
            os.sched_setaffinity(0, {min(cores)})
            os.environ["SPARRING_THREADS"] = "1"
            one[name].append(rate(work))
            if name in own:
                os.sched_setaffinity(0, cores)
                os.environ["SPARRING_THREADS"] = "2"
                two[name].append(rate(work))
    best = max(statistics.median(one[name][1:]) for name in peers)
    for name, rates in one.items():
        line = f"{spread(rates[1:], 'M steps/s')}, {statistics.median(rates[1:]) / best:.1f} times Jumanji"
        if name in own:
            line += f"; two threads {spread(np.divide(two[name], rates)[1:], 'times one')}"
        report(name, line)
