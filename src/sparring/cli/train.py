"""`sparring train` and `sparring opponents`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import sparring
from sparring.cli import options
from sparring.cli.games import with_game
from sparring.core.errors import SparringError


@with_game()
def train(
    game: options.Game,
    out: Annotated[Path, Option(metavar="FILE", help="Where to save the best network, as a setup.")],
    player: options.Bot = None,
    generations: Annotated[int, Option(metavar="N", help="How many in all.")] = 1_000,
    population: Annotated[int, Option(metavar="N", help="Networks in each.")] = 80,
    rounds: Annotated[int, Option(metavar="N", help="For each network in each generation.")] = 10,
    mutation: Annotated[float, Option(metavar="P", help="The chance that a weight is drawn anew.")] = 0.02,
    checkpoint: Annotated[
        Path | None,
        Option(metavar="FILE", help="To resume from and keep. Default: beside --out, until the run ends."),
    ] = None,
    cluster: options.Cluster = None,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Evolve opponents offline, as in the papers. Run it again to resume."""
    from sparring.cli.output import messages, print_json, working

    breeding = {"population": population, "rounds": rounds, "mutation": mutation}
    try:
        with working("Evolving", generations) as progress:
            where = {"out": out, "checkpoint": checkpoint, "cluster": cluster}
            run = sparring.train(game, player, generations, seed=seed, progress=progress, **where, **breeding)  # type: ignore[arg-type]
    except KeyboardInterrupt:
        messages.print("Stopped. Run the same command again to resume.")
        raise
    if as_json:
        return print_json(run.model_dump(exclude={"setup"}))
    print(f"Saved the best network to {out}. The paper's class: {run.kind or 'none fits'}.")
    print(
        f"  On fresh rounds: performance {run.performance:.2f}, catch rate {run.catch_rate:.2f}, "
        f"interest {run.interest:.2f} ({run.interest_by_cells:.2f} with --entropy cells)"
    )
    return None


@with_game()
def opponents(
    game: options.Game,
    out: Annotated[Path, Option(metavar="DIR", help="The folder to save their setups in.")],
    count: Annotated[
        int | None, Option(metavar="N", help="How many, from the dullest to the best. Default: 5.")
    ] = None,
    interest: Annotated[
        list[float] | None, Option(metavar="I", help="A value to aim for instead; repeat it for more.")
    ] = None,
    player: options.Bot = None,
    weights: options.Weights = None,
    powers: options.Powers = None,
    entropy: options.Entropy = None,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Make opponents at evenly spread values of interest, for a study."""
    from sparring.cli.output import figure, print_json, results, table, working

    if interest and count is not None:
        raise SparringError("Give either --count or --interest, not both.")
    formula = options.formula_for(game, weights=weights, powers=powers, entropy=entropy)
    with working("Searching"):
        targets = interest or (5 if count is None else count)
        made = sparring.make_opponents(game, targets, player=player, formula=formula, out=out, seed=seed)
    if as_json:
        return print_json([one.model_dump(exclude={"setup"}) for one in made])
    rows = [
        [str(one.file), one.brain, figure(one.target), figure(one.interest), f"{one.low:.3f}-{one.high:.3f}"]
        for one in made
    ]
    return results.print(table(["file", "brain", "target", "interest", "95% interval"], rows))
