"""`sparring reproduce`."""

from typing import Annotated

from typer import Argument

import sparring
from sparring.cli import options


def reproduce(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="lookahead. Default: all.")] = None,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Rerun the papers' experiments."""
    from sparring.cli.output import figure, print_json, results, working

    with working("Running"):
        claims = sparring.reproduce(name, seed=seed)
    if as_json:
        return print_json([claim.model_dump() for claim in claims])
    for claim in claims:
        results.print(
            f"{claim.experiment}: {claim.claim}: {'holds' if claim.holds else 'does not hold'}", style="bold"
        )
        measured = f"measured {figure(claim.measured)} ({figure(claim.low)}-{figure(claim.high)})"
        results.print(
            f"  published {figure(claim.published)}, {measured}, {claim.baseline_is} {figure(claim.baseline)}"
        )
    return None
