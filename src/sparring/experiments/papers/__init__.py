"""The papers' experiments, each a function from a seed to claims."""

from sparring.core.errors import choose
from sparring.experiments.papers.claim import Claim
from sparring.experiments.papers.lookahead import lookahead

EXPERIMENTS = {"lookahead": lookahead}


def reproduce(name: str | None = None, *, seed: int = 0) -> list[Claim]:
    """Run one experiment, or all of them."""
    chosen = [choose("experiment", name, EXPERIMENTS)] if name else EXPERIMENTS.values()
    return [claim for experiment in chosen for claim in experiment(seed)]
