"""Checking which way each knob works, against what the game says.

A fit that starts from the wrong direction never leaves it: players run to the two ends of the range, and
pass for the hopeless and the flawless. So this one is told no direction.
"""

from typing import Any

import numpy as np

from sparring.adapt.predictors.fitting import posterior
from sparring.adapt.predictors.rating import Rating
from sparring.adapt.rounds import Rounds
from sparring.core.arrays import Floats

WITNESSES, MOST_ROUNDS = 3, 3_000  # the players that it takes, and the rounds that are looked at
# Standard errors by which rounds must contradict one knob, which may do nothing and seem reversed by chance;
# all the knobs together; and those when most players are stuck at an end, where they show next to nothing.
ALONE, TOGETHER, WHEN_STUCK = 3.5, 2.5, 0.5
LONG_ENOUGH, STUCK_FOR = 8, 4  # rounds


def directions(declared: Rating[Any], rounds: Rounds) -> Floats:
    """1, -1 or 0 for each knob: as declared, unless the rounds overrule that."""
    harder: Floats = declared.encoder.knobs.harder
    measure = declared.objective.measure
    witnesses = rounds.take(declared.shows_direction(rounds) & (np.arange(len(rounds.player)) < MOST_ROUNDS))
    if not harder.any() or witnesses.players < WITNESSES:
        return harder
    no_hints = witnesses.endings._replace(measures={measure: witnesses.endings.measures[measure]})
    witnesses = witnesses._replace(endings=no_hints)
    prior = declared.prior(declared.encoder, declared.objective, witnesses, 0 * harder)
    rating, covariance, *_ = posterior(prior, witnesses, is_wary=False)
    part = slice(prior.of_knobs.start, prior.of_knobs.start + len(harder))
    slopes, covariance = rating.mean[part] * harder, covariance[part, part] * np.outer(harder, harder)
    is_wrong = slopes < -ALONE * np.sqrt(covariance.diagonal())
    # Knobs that move together are hard to tell apart.
    if slopes.sum() < -(WHEN_STUCK if _are_most_stuck(rounds, harder) else TOGETHER) * np.sqrt(
        covariance.sum()
    ):
        is_wrong |= slopes < 0
    return np.asarray(np.where(is_wrong, -harder, harder))


def _are_most_stuck(rounds: Rounds, harder: Floats) -> bool:
    counts = np.bincount(rounds.player)
    is_at_an_end = (np.abs(rounds.points[:, harder != 0] - 0.5) > 0.48).all(axis=1)
    is_late = np.cumsum(counts)[rounds.player] - np.arange(len(rounds.player)) <= STUCK_FOR
    are_stuck = (rounds.by_player(is_at_an_end & is_late) == STUCK_FOR)[counts >= LONG_ENOUGH]
    return len(are_stuck) >= 2 * WITNESSES and bool(are_stuck.mean() > 0.5)
