"""A round's stress, and what is wrong with it whatever the knobs do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.round import Result
from sparring.report.pacing import advice

SERIES = "stress"  # which a simulator may give in place of `pacing`
STILL = 0.02  # stress that varies by less has not moved
NEARLY_ALL = 0.95
CALM, HIGH = 0.5, 0.8  # stress
FEWEST_LEAPS = 5


class Stress(NamedTuple):
    """Less its gaps. Times count from the round's start."""

    times: Floats
    values: Floats


def stress_in(result: Result) -> Stress:
    if paced := result.pacing:
        times, values = np.array(paced.times, float), np.array(paced.stress, float)
    elif series := result.series.get(SERIES):
        times, values = np.array(series.times, float) - result.start, np.array(series.values, float)
    else:
        times = values = np.empty(0)
    return Stress(times[~np.isnan(values)], values[~np.isnan(values)])


def fault_of_stress(groups: Sequence[Floats]) -> str | None:
    """Each group has the values of a round, or of several, within which stress should have moved."""
    if not (groups := [values for values in groups if len(values)]):
        return advice.NEVER_GIVEN
    values = np.concatenate(groups)
    at_top, at_foot = np.mean(values >= 1), np.mean(values <= 0)
    # Stress on a scale of 100 still touches 0 when nothing happens.
    if at_top > 1 - NEARLY_ALL and at_top + at_foot >= NEARLY_ALL:
        return advice.too_high(float(at_top), float(at_foot))
    if at_foot == 1:
        return advice.TOO_LOW
    if all(np.ptp(np.quantile(one, [0.01, 0.99])) < STILL for one in groups):
        return advice.never_moves(float(np.median(values)))
    return None


def fault_of_scale(rounds: Sequence[Floats]) -> str | None:
    """A pacer keeps stress that runs to 100 from sticking at 1, but not from leaping there at a touch."""
    before = np.concatenate([[], *(one[:-1][(one[1:] >= 1) & (one[:-1] < 1)] for one in rounds)])
    if np.sum(before < CALM) < max(FEWEST_LEAPS, len(before) / 2):
        return None
    values = np.concatenate(rounds)
    at_top, on_the_way = np.mean(values >= 1), np.mean((values > CALM) & (values < 1))
    return advice.leaps(float(at_top)) if at_top > on_the_way else None


def begins_high(rounds: Sequence[Floats]) -> bool:
    """Before anything can have pressed the player, as stress does if it is reversed."""
    firsts = [one[0] for one in rounds if len(one)]
    return bool(firsts and np.median(firsts) >= HIGH)
