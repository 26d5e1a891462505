"""The 2007 test-bed beside the paper's Table 1, and ten rounds of adaptation: python benchmarks/testbed.py"""

import numpy as np
from figures import mean_of, report

import sparring

PLAYERS = ("cost-based", "rule-based", "advanced")
TABLE_1 = {
    "random": (0.423, 0.363, 0.356),
    "followers": (0.754, 0.701, 0.621),
    "near-optimal": (0.891, 0.897, 0.964),
}
SEEDS = 10

if __name__ == "__main__":
    game, errors = sparring.load_game("pacman"), []
    for ghosts, published in TABLE_1.items():
        for player, theirs in zip(PLAYERS, published, strict=True):
            runs = [sparring.simulate(game, ghosts, player, 1_000, seed=seed) for seed in range(SEEDS)]
            ours = [run.performance for run in runs]
            errors.append(abs(np.mean(ours) - theirs))
            report(
                f"{ghosts} against {player}",
                f"P {mean_of(ours)}, published {theirs}; I {mean_of([run.interest for run in runs])}",
            )
    report("mean difference from Table 1", f"{np.mean(errors):.3f}")
    for player in PLAYERS:
        runs = [sparring.adapt_to(game, player, 10, seed=seed) for seed in range(100, 100 + SEEDS)]
        first, last = [run.rounds[0].catch_rate for run in runs], [run.final.catch_rate for run in runs]
        interest = mean_of([run.final.interest for run in runs])
        report(
            f"ten rounds against {player}",
            f"from {np.mean(first):.2f} to {min(last):.2f}-{max(last):.2f}; I {interest}",
        )
