"""`sparring simulate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sparring
from sparring.cli import options


def simulate(
    game: options.GameName,
    opponents: Annotated[
        str, Option(metavar="NAME|FILE", help="random, followers, near-optimal or a file from adapt.")
    ] = "followers",
    player: options.Bot = "advanced",
    rounds: Annotated[int, Option(metavar="N", help="How many to play.")] = 1000,
    rules: options.RulesName = None,
    maze: options.MazeFile = None,
    ghosts: options.Ghosts = None,
    out: Annotated[Path | None, Option(metavar="LOG", help="Also write the rounds to this CSV file.")] = None,
    weights: options.Weights = None,
    powers: options.Powers = None,
    entropy: options.Entropy = None,
    performance_weights: options.PerformanceWeights = None,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Play many rounds with a bot and score them."""
    from sparring.cli.output import print_json, print_scores, working

    formula = options.formula_from(
        weights=weights, powers=powers, entropy=entropy, performance_weights=performance_weights
    )
    with working("Playing", rounds) as progress:
        chosen = sparring.load_game(game, rules=rules, maze=maze, ghosts=ghosts)
        scored = sparring.simulate(
            chosen, opponents, player, rounds, out=out, formula=formula, seed=seed, progress=progress
        )
    if as_json:
        print_json(scored.model_dump())
    else:
        print_scores([scored])
