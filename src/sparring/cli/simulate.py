"""`sparring simulate`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sparring
from sparring.cli import options
from sparring.cli.mazes import with_maze
from sparring.core.files import check_destination


@with_maze
def simulate(
    game: options.GameName,
    opponents: Annotated[
        str, Option(metavar="NAME|FILE", help="random, followers, near-optimal or a file from adapt.")
    ] = "followers",
    player: options.Bot = "advanced",
    rounds: Annotated[int, Option(metavar="N", help="How many to play.")] = 1000,
    rules: options.RulesName = None,
    maze: options.Maze = None,
    ghosts: options.Ghosts = None,
    out: Annotated[Path | None, Option(metavar="LOG", help="Also write the rounds to this CSV file.")] = None,
    variant: Annotated[
        str | None, Option(metavar="NAME", help="Its name in the log. Default: the opponents'.")
    ] = None,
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
    if out:
        check_destination(out, maze)
    with working("Playing", rounds) as progress:
        chosen = sparring.load_game(game, rules=rules, maze=maze, ghosts=ghosts)
        scored = sparring.simulate(
            chosen,
            opponents,
            player,
            rounds,
            out=out,
            variant=variant,
            formula=formula,
            seed=seed,
            progress=progress,
        )
    if as_json:
        print_json(scored.model_dump())
    else:
        print_scores([scored])
