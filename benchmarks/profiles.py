"""Style and skill, on bots whose style and skill are known: python benchmarks/profiles.py"""

import bots
import numpy as np
from figures import mean_of, report, share_of
from scipy.stats import spearmanr

import sparring
from sparring.core.seeds import round_seeds
from sparring.core.simulator import Bot
from sparring.players.profile import skill_of, style_of
from sparring.players.twin import Twin

TRIES = 30


def twin_from(game, traces):
    return Twin.typical(game.features).fitted_to([game.replay(one) for one in traces.partition_by("round")])


def styles(game, brains):
    for rounds in (1, 5):
        right, confidence = [], []
        for style in game.styles:
            for seed in range(TRIES):
                played = game.play(
                    game.pack(brains)[None], Bot(style.lower()), round_seeds(rounds, seed), traces=True
                )
                named = style_of(game, twin_from(game, played.traces))
                right.append(named.name == style)
                confidence.append(named.confidence)
        report(f"style named from {rounds} rounds (chance is a third)", share_of(right))
        report("  mean confidence", mean_of(confidence))


def skills(game, brains):
    true, estimated = [], []
    for seed, bot in enumerate(bots.population(35, seed=1)):
        eaten = [
            bots.play(game, team, bot, round_seeds(200)).measures["eaten"] for team in game.scripts.values()
        ]
        true.append(np.mean(eaten) / game.scale.e_max)
        traces = bots.play(game, brains, bot, round_seeds(5, seed), traces=True).traces
        estimated.append(skill_of(game, twin_from(game, traces)).estimate)
    report(
        "skill from 5 rounds: rank correlation with the true one",
        f"{spearmanr(true, estimated).statistic:.2f}",
    )
    report("  mean error", mean_of(np.abs(np.subtract(true, estimated))))
    report("  mean error of guessing the average", mean_of(np.abs(np.subtract(true, np.mean(true)))))


if __name__ == "__main__":
    arcade = sparring.load_game("pacman", rules="arcade")
    first_ghosts = arcade.space.brains(np.array([axis.start for axis in arcade.space.axes]))
    styles(arcade, first_ghosts)
    skills(arcade, first_ghosts)
