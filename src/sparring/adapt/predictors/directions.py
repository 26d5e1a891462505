"""Checking which way each knob works, against what the game says.

A fit that starts from the wrong direction never leaves it: players run to the two ends of the range, and
pass for the hopeless and the flawless. So this one is told no direction.
"""

from typing import Any

import numpy as np

from sparring.adapt.predictors.fitting import posterior
from sparring.adapt.predictors.rating import PRACTICE, Rating
from sparring.adapt.rounds import Rounds
from sparring.core.arrays import Floats

WITNESSES, MOST_ROUNDS = 3, 3_000  # the players that it takes, and the rounds that are looked at
# Standard errors by which rounds must contradict one knob, which may do nothing and seem reversed by chance;
# and those from which one of several knobs is set aside, to be learned as if it had no direction.
ALONE, DOUBTFUL = 3.0, 1.5
# The same for all the knobs together; and when players are stuck at both ends, where they show little.
TOGETHER, WHEN_STUCK = 2.5, 0.5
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
    prior = _straightened(declared.prior(declared.encoder, declared.objective, witnesses, 0 * harder))
    rating, covariance, *_ = posterior(prior, witnesses, is_wary=False)
    part = slice(prior.of_knobs.start, prior.of_knobs.start + len(harder))
    slopes, covariance = rating.mean[part] * harder, covariance[part, part] * np.outer(harder, harder)
    is_wrong = slopes < -ALONE * np.sqrt(covariance.diagonal())
    # Knobs that move together are hard to tell apart.
    needed = WHEN_STUCK if _are_stuck_at_both_ends(rounds, harder) else TOGETHER
    if slopes.sum() < -needed * np.sqrt(covariance.sum()):
        is_wrong |= slopes < 0
    is_doubtful = (slopes < -DOUBTFUL * np.sqrt(covariance.diagonal())) & (slopes.max() > 0)
    return np.asarray(np.select([is_wrong, is_doubtful], [-harder, 0], harder))


def _straightened(prior: Rating[Any]) -> Rating[Any]:
    """With no bends, a slope is that of the settings played, however far they are from a knob's ends."""
    errors, is_bend = np.array(prior.fit.error), ~prior.encoder.are_open()
    is_bend[: len(prior.fit.harder)] = False
    errors[prior.of_knobs] *= np.where(is_bend, 0.01, 1)
    errors[PRACTICE] = 1  # or players who learn a game as it gets harder would pass for a reversed knob
    return prior.changed(error=errors.tolist())


def _are_stuck_at_both_ends(rounds: Rounds, harder: Floats) -> bool:
    """Most players are. At one end alone, the game may simply be too easy or too hard for them all."""
    counts = np.bincount(rounds.player)
    is_late = np.cumsum(counts)[rounds.player] - np.arange(len(rounds.player)) <= STUCK_FOR
    offsets = ((rounds.points - 0.5) * harder)[:, harder != 0]
    easiest, hardest = (
        (rounds.by_player((way * offsets > 0.48).all(axis=1) & is_late) == STUCK_FOR)[counts >= LONG_ENOUGH]
        for way in (-1, 1)
    )
    return bool(min(easiest.sum(), hardest.sum()) >= 2 and (easiest | hardest).mean() > 0.5)
