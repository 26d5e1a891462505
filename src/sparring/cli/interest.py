"""`sparring interest`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import sparring
from sparring.cli import options


def interest(
    logs: Annotated[
        list[Path], Argument(metavar="LOG...", help="CSV files with a row per actor per moment.")
    ],
    cell: Annotated[
        float | None, Option(metavar="SIZE", help="The side of a cell, in the log's units.")
    ] = None,
    tick: Annotated[
        float | None, Option(metavar="TIME", help="How long an opponent takes to cross one.")
    ] = None,
    t_min: Annotated[float | None, Option(metavar="TIME", help="The shortest fair round.")] = None,
    t_max: Annotated[float | None, Option(metavar="TIME", help="Longer rounds count as this long.")] = None,
    e_min: Annotated[
        float | None, Option(metavar="N", help="The fewest pellets eaten, for performance.")
    ] = None,
    e_max: Annotated[float | None, Option(metavar="N", help="The most.")] = None,
    weights: options.Weights = None,
    powers: options.Powers = None,
    entropy: options.Entropy = None,
    performance_weights: options.PerformanceWeights = None,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Score how interesting the rounds in a log are.

    Settings left out come from the log's columns, or are derived from its rows.
    """
    from sparring.cli.output import print_json, print_scores, working

    formula = options.formula_from(
        weights=weights, powers=powers, entropy=entropy, performance_weights=performance_weights
    )
    with working("Scoring"):
        scores = sparring.score_logs(
            *logs,
            cell=cell,
            tick=tick,
            t_min=t_min,
            t_max=t_max,
            e_min=e_min,
            e_max=e_max,
            formula=formula,
            seed=seed,
        )
    if as_json:
        print_json([score.model_dump() for score in scores])
    else:
        print_scores(scores)
