"""What a round says beyond its outcome: by how much the player survived, or how long they lasted.

A hint is how far that lies from what is usual for such a round. How strongly it speaks of skill is fitted by
how well it foretells later outcomes, so one that only reflects a player's own pace comes to count for little.
"""

from typing import NamedTuple

import numpy as np

from sparring.adapt.objectives import Endings
from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.round import CAUGHT

KINDS = 3
MARGIN, TIME_TO_CATCH, TIME_TO_SURVIVE = range(KINDS)
STRENGTH, STRENGTH_SPREAD = (0.5, 0.15, 0.0), (0.4, 0.3, 0.3)  # before any rounds
USUAL_MARGIN, MARGIN_SPREAD = 0.4, 0.25
FEWEST = 30  # rounds of a kind, to know what is usual
LOUDEST = 3.0  # standard deviations


class Hints(NamedTuple):
    """A round's hint is `level - tilt * pressure`. Pressure is its difficulty less the player's skill."""

    kind: Ints
    is_given: Bools
    level: Floats
    tilt: Floats


def assumed(columns: int) -> Floats:
    """What is usual, by kind: a weight per column of the design, one for pressure, and the spread or 0."""
    usual = np.zeros((KINDS, columns + 2))
    usual[MARGIN, [0, -2, -1]] = USUAL_MARGIN, -STRENGTH[MARGIN] * MARGIN_SPREAD, MARGIN_SPREAD
    return usual


def read(rounds: Endings, design: Floats, usual: Floats) -> Hints:
    kind, value = _signs(rounds)
    weights, spread = usual[kind], usual[kind, -1]
    unit = (spread > 0) / np.maximum(spread, 1e-9)
    return Hints(
        kind, spread > 0, (value - (design * weights[:, :-2]).sum(axis=1)) * unit, weights[:, -2] * unit
    )


def usual_in(rounds: Endings, design: Floats, pressure: Floats, trust: Floats) -> Floats:
    """By ridge regression, with each round weighted by the trust in its player."""
    (kind, value), usual = _signs(rounds), assumed(design.shape[1])
    for one in range(KINDS):
        if (rows := kind == one).sum() < FEWEST:
            continue
        causes, weights = np.column_stack([design, pressure])[rows], trust[rows]
        seen = np.clip(value[rows], *np.quantile(value[rows], [0.03, 0.97]))
        middle, weighted = np.average(seen, weights=weights), causes.T * weights
        fitted = np.linalg.solve(weighted @ causes + np.eye(causes.shape[1]), weighted @ (seen - middle))
        fitted[0] += middle
        spread = np.sqrt(np.average((seen - causes @ fitted) ** 2, weights=weights))
        usual[one] = [*fitted, spread if spread > 0.01 else 0]
    return usual


def _signs(rounds: Endings) -> tuple[Ints, Floats]:
    survived = np.where(np.isnan(rounds.margin), TIME_TO_SURVIVE, MARGIN)
    kind = np.where(rounds.outcome == CAUGHT, TIME_TO_CATCH, survived)
    return kind, np.where(kind == MARGIN, rounds.margin, np.log(rounds.duration + 1e-3))
