"""How far stress follows the live knobs, from rounds in which the knobs also followed stress.

A pacer eases off when stress is high, so their correlation says little. But it can only answer stress that
has already happened. So each moment's stress is regressed on earlier stress and earlier hardness (an ARX
model, as in the direct method of closed-loop identification), and the effect is that model's step response.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sparring.core.arrays import Floats

STEPS, SHORTEST_STEP = 20, 2.5  # in a cycle; and seconds, so that a short cycle still allows for a delay
STRESS_LAGS, KNOB_LAGS, HORIZON = 12, 5, 6  # in steps
HARDNESS = slice(STRESS_LAGS + 1, None)  # its columns
FEWEST_ROWS = 4 * STEPS
LEAST_SPREAD = 0.02  # of hardness
NUDGE = 1e-6


class Course(NamedTuple):
    """One round, row by row. A gap in its stress is NaN."""

    times: Floats
    stress: Floats
    hardness: Floats


class Effect(NamedTuple):
    """The rise in stress, soon after the knobs go from easiest to hardest, and its standard error.

    `matching` is the rise at which the knobs, as far as they did move, would explain all of stress's swings.
    """

    rise: float
    error: float
    matching: float
    steps: int  # that it rests on


def effect_in(courses: Sequence[Course], cycle: float) -> Effect | None:
    """None if they are too short, or their knobs hardly moved."""
    step = max(cycle / STEPS, SHORTEST_STEP)
    tables = [_lagged(one, step) for one in courses]
    tables = [one for one in tables if len(one) >= STEPS and one[:, HARDNESS].std() > LEAST_SPREAD]
    if sum(map(len, tables)) < FEWEST_ROWS:
        return None
    # A strong player has hard knobs and low stress, and their knobs must move further to move it as much.
    # So each round is centred, and its hardness is scaled to that of a typical player.
    tables = [one - one.mean(axis=0) for one in tables]
    matchings = np.array([one[:, 0].std() / one[:, HARDNESS].std() for one in tables]) + NUDGE
    for one, matching in zip(tables, matchings, strict=True):
        one[:, HARDNESS] *= matching / np.median(matchings)
    table = np.concatenate(tables)
    stress, earlier = table[:, 0], table[:, 1:]
    inverse = np.linalg.inv(earlier.T @ earlier + NUDGE * np.eye(earlier.shape[1]))
    weights = inverse @ earlier.T @ stress
    [rise] = _step_response(weights[None])
    slopes = (_step_response(weights + NUDGE * np.eye(len(weights))) - rise) / NUDGE
    influences = earlier @ inverse @ slopes * (stress - earlier @ weights)  # White's, by the delta method
    freedom = len(table) - len(weights) - len(tables)
    error = np.sqrt(influences @ influences * len(table) / freedom)
    return Effect(float(rise), float(error), float(np.median(matchings)), len(table))


def _lagged(course: Course, step: float) -> Floats:
    """A row for each step that has no gap behind it: its stress, earlier stress, and earlier hardness."""
    step = max(step, 1.1 * np.ptp(course.times) / len(course.times))  # a long round's rows are far apart
    steps = ((course.times - course.times.min()) // step).astype(int)
    with np.errstate(invalid="ignore"):
        stress, hardness = (np.bincount(steps, one) / np.bincount(steps) for one in course[1:])
    now = np.arange(STRESS_LAGS, len(stress))[:, None]
    table = np.hstack([stress[now - np.arange(STRESS_LAGS + 1)], hardness[now - np.arange(1, KNOB_LAGS + 1)]])
    return np.asarray(table[~np.isnan(table).any(axis=1)])


def _step_response(weights: Floats) -> Floats:
    """For each row of weights."""
    of_stress, of_knobs = weights[:, :STRESS_LAGS], weights[:, STRESS_LAGS:]
    latest = np.zeros_like(of_stress)
    for step in range(1, HORIZON + 1):
        stress = (of_stress * latest).sum(axis=1) + of_knobs[:, :step].sum(axis=1)
        latest = np.column_stack([stress, latest[:, :-1]])
    return latest[:, 0]
