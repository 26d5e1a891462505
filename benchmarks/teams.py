"""Personalities: python benchmarks/teams.py [PART ...]."""

import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np
from figures import report, share_of
from speed import spread

import sparring
from sparring.core.simulator import Bot
from sparring.papers.experiments import teams

DECISIONS, RUNS = 100, 1_000


def first_decisions(game, seed):
    """The marine's, in order, read from the traces of as many rounds as it takes."""
    decisions, names = [], game.moves
    while len(decisions) < DECISIONS:
        match = game.match(game.start.brains, seed := seed + RUNS)
        match.play_out(Bot("scripted"), events=False)
        steps = match.replay().steps
        for legal, made in zip(steps.legal, steps.made, strict=True):
            if 0 <= made < len(names) and names[made] in teams.ACTIONS:
                available = [name for name in teams.ACTIONS if legal[names.index(name)]]
                decisions.append({"chosen": names[made], "available": available})
    return decisions[:DECISIONS]


def recovery():
    """Of scripted marines with random weights, beside counting how often each action was chosen."""
    ours, counting = [], []
    for seed, weights in enumerate(np.random.default_rng(0).random((RUNS, len(teams.ACTIONS)))):
        decisions, truth = first_decisions(teams.with_marine(weights), seed), weights / weights.sum()
        estimate = list(sparring.estimate_personality(decisions, teams.ACTIONS).values())
        shares = [np.mean([one["chosen"] == name for one in decisions]) for name in teams.ACTIONS]
        ours.append(np.abs(estimate - truth).max() <= 0.1)
        counting.append(np.abs(shares - truth).max() <= 0.1)
    report(f"every action within 0.1, from {DECISIONS} decisions", share_of(ours))
    report("the same by counting choices", share_of(counting))


def large_team():
    """50 NPCs with 20 actions: `report` and `next_round` together, stored on disk, once memory is full."""
    actions, dice = [f"action{number}" for number in range(20)], np.random.default_rng(0)
    shapes = {
        "one slot of 50": f"[slots.npc]\ncount = 50\nactions = {actions}\n",
        "50 slots": "".join(f"[slots.npc{number}]\nactions = {actions}\n" for number in range(50)),
    }
    for shape, slots in shapes.items():
        for method in ("live", "adapters-player", "adapters-team"):
            with tempfile.TemporaryDirectory() as folder:
                Path(folder, "army.toml").write_text(
                    f'name = "army"\n{slots}[attributes.losses]\nworst = 1\n'
                )
                with closing(
                    sparring.Director.open(Path(folder, "army.toml"), data=folder, method=method)
                ) as director:
                    seconds = []
                    for player in [*range(40)] * 8 * (method == "live") + ["ann"] * (
                        120 if method == "live" else 15
                    ):
                        start, decisions = (
                            time.perf_counter(),
                            [{"chosen": str(one)} for one in dice.choice(actions, 30)],
                        )
                        setup = director.next_round(str(player))
                        director.report(
                            setup,
                            duration=1,
                            outcome="won",
                            measures={"losses": dice.random()},
                            decisions=decisions,
                        )
                        seconds.append(1e3 * (time.perf_counter() - start))
            report(f"{shape}, {method}", spread(seconds[-10:], "ms"))


PARTS = {part.__name__: part for part in (recovery, large_team)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        PARTS[name]()
