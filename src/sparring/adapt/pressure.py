"""Whether a round under way is too hard or too easy."""

from collections.abc import Sequence
from statistics import fmean

import numpy as np

from sparring.adapt.history import History
from sparring.adapt.objectives import Objective
from sparring.adapt.rounds import endings_of
from sparring.core.arrays import Floats
from sparring.core.round import QUIT, Result

RECENT = 10  # rounds behind the player's share of hard ones


def recently_hard(history: History, objective: Objective) -> Floats:
    """1 for each of the latest rounds that was on the hard side or quit, and 0 for each easy one."""
    endings = endings_of([history], [objective.measure])
    was_hard = np.where(endings.outcome == QUIT, 1, objective.was_hard(objective.observe(endings)))
    return np.asarray(was_hard[~np.isnan(was_hard)][-RECENT:])


def hard_share_of(was_hard: Floats, objective: Objective) -> float:
    """With one more round that met the goal, so that a newcomer has a share."""
    return float((was_hard.sum() + objective.hard_share) / (len(was_hard) + 1))


def pressure_on(party: Sequence[History], so_far: Result, objective: Objective) -> float:
    """Above 0 if they are struggling, in shares of hard rounds.

    It is how far their latest rounds were above the goal, plus how far their margin is below the one wanted.
    """
    shares = [hard_share_of(recently_hard(one, objective), objective) for one in party]
    pressure = fmean(shares) - objective.hard_share
    if so_far.margin is None:
        return pressure
    wanted = objective.target if objective.measure == "margin" else 1 - objective.hard_share
    return pressure + wanted - so_far.margin
