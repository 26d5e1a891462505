"""Figure 3 of the 2005 paper: in Dead End, the most interesting Dogs catch the Cat in 50 to 70% of rounds."""

import numpy as np

from sparring.core.game import Game
from sparring.core.registry import load_game
from sparring.core.simulator import Bot
from sparring.evaluation.adaptation import adapt_to
from sparring.papers.claims import Chart, Claim, Finding, Line
from sparring.papers.experiments.lab import READINGS, Lab, evolve, mean_of
from sparring.papers.experiments.learning_curves import Learning, curves
from sparring.papers.measuring import measure
from sparring.papers.methods.online import teams_of

CHECKS, REHEARSED = 20, 5


def performance_and_interest(lab: Lab) -> Finding:
    game, every, seeds = load_game("dead-end"), lab.effort.of(100), len(lab.seeds)
    generations = max(20, lab.effort.generations // 5)
    pairs = [(game, cat) for cat in game.bots for _ in lab.seeds]
    runs = lab.run(evolve, [(*pair, generations) for pair in pairs])
    teams = teams_of(game, [run.networks[-1] for run in runs]).reshape(
        len(game.bots), seeds, len(game.npcs), -1
    )
    cases = [
        (Learning(game, cat, team, entropy), every, CHECKS)
        for entropy in READINGS
        for cat, team in zip(game.bots, teams, strict=True)
    ]
    measured = np.reshape(lab.run(curves, cases), (len(READINGS), len(game.bots), -1, CHECKS + 1, seeds))
    performance, _, printed, interest, _ = np.moveaxis(measured, 2, 0)  # each [reading, Cat, check, seed]
    is_top = interest >= np.quantile(interest, 0.9, axis=(0, 1, 2))
    top = mean_of((performance * is_top).sum(axis=(0, 1, 2)) / is_top.sum(axis=(0, 1, 2)))
    stronger = int(interest[:, :, -5:].mean(axis=(1, 2, 3)).argmax())
    first, last = interest[stronger, :, 0], interest[stronger, :, -5:].mean(axis=1)
    gain, online = mean_of((last - first).ravel()), printed[:, :, -5:].mean(axis=(1, 2, 3)).max()
    rehearsed = mean_of(lab.run(_rehearse, pairs))
    lines = [
        Line(
            name=cat,
            x=performance[:, index].ravel().tolist(),
            y=interest[:, index].ravel().tolist(),
            mode="markers",
        )
        for index, cat in enumerate(game.bots)
    ]
    return Finding(
        title="2005, Figure 3: performance and interest in Dead End",
        method=(
            f"Against each Cat, {seeds} teams are evolved offline for {generations} generations, then learn "
            f"online for {every * CHECKS:,} rounds under each reading of the entropy, measured every "
            f"{every}. Interest is by cells, except in the last claim. The paper gives no rules for the "
            "game, so these are this project's."
        ),
        claims=[
            Claim(
                claim="The most interesting tenth of the teams have a mean performance from 0.5 to 0.7",
                published=0.6,
                baseline=performance.mean(),
                baseline_is="all teams",
                holds=0.5 <= top["measured"] <= 0.7,
                **top,
            ),
            Claim(
                claim="Online learning raises interest: the interval of the gain is above 0",
                holds=gain["low"] > 0,
                found=(
                    f"From {first.mean():.2f} to {last.mean():.2f}, under the stronger reading: by "
                    f"{READINGS[stronger]}."
                ),
                **gain,
            ),
            Claim(
                claim=(
                    f"After {REHEARSED} rounds, rehearsal's hunters are more interesting than online "
                    "learning's last teams"
                ),
                baseline=online,
                baseline_is="online learning",
                holds=rehearsed["low"] > online,
                **rehearsed,
            ),
        ],
        charts=[Chart(title="Every team measured, by Cat", x="performance", y="interest", lines=lines)],
    )


def _rehearse(game: Game, cat: str, seed: int) -> float:
    setup = adapt_to(game, cat, REHEARSED, seed=seed).setup
    return float(measure(game, game.pack(setup.brains)[None], Bot(cat), 20, seed).interest[0])
