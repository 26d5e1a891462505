"""Ten rounds of adaptation on the 2007 test-bed: python benchmarks/testbed.py"""

import numpy as np
from figures import mean_of, report

import sparring

PLAYERS = ("cost-based", "rule-based", "advanced")
SEEDS = 10

if __name__ == "__main__":
    game = sparring.load_game("pacman")
    for player in PLAYERS:
        runs = [sparring.adapt_to(game, player, 10, seed=seed) for seed in range(100, 100 + SEEDS)]
        first, last = [run.rounds[0].catch_rate for run in runs], [run.final.catch_rate for run in runs]
        interest = mean_of([run.final.interest for run in runs])
        report(
            f"ten rounds against {player}",
            f"from {np.mean(first):.2f} to {min(last):.2f}-{max(last):.2f}; I {interest}",
        )
