"""Equations 1 to 6. Rounds run along the last axis, so one call scores many sets. NaN means undefined."""

from typing import NamedTuple

import numpy as np

from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.description import Scale
from sparring.core.goal import Formula
from sparring.core.round import CAUGHT, QUIT, UNKNOWN
from sparring.core.simulator import Coverage


class Terms(NamedTuple):
    interest: Floats
    challenge: Floats
    behaviour_diversity: Floats
    spatial_diversity: Floats


def terms(duration: Floats, coverage: Coverage, scale: Scale, formula: Formula) -> Terms:
    return combine(duration, evenness(coverage, formula), scale, formula)


def evenness(coverage: Coverage, formula: Formula) -> Floats:
    """Equation 4, for each round."""
    count = coverage.visits if formula.entropy == "visits" else coverage.cells
    normalised = np.clip(coverage.entropy / np.log(np.maximum(count, 2)), 0, 1)
    return np.asarray(normalised ** formula.powers[2])


def combine(duration: Floats, evenness: Floats, scale: Scale, formula: Formula) -> Terms:
    """Equation 5. The weights are shared out among the terms that exist."""
    capped = np.minimum(duration, scale.t_max)
    parts = (
        _challenge(capped) ** formula.powers[0],
        _behaviour_diversity(capped, scale) ** formula.powers[1],
        _mean_where(evenness, (duration >= scale.t_min) & ~np.isnan(evenness)),
    )
    stacked = np.stack(parts, axis=-1)
    weights = np.where(np.isnan(stacked), 0, formula.weights)
    return Terms(_ratio(np.nansum(weights * stacked, axis=-1), weights.sum(axis=-1)), *parts)


def _challenge(duration: Floats) -> Floats:
    """Equation 1: how far the mean round falls short of the longest."""
    longest = duration.max(axis=-1, keepdims=True)
    return np.nan_to_num(_ratio((longest - duration).mean(axis=-1), longest[..., 0]))


def _behaviour_diversity(duration: Floats, scale: Scale) -> Floats:
    """Equations 2 and 3, whose two factors of sqrt(N / (N - 1)) cancel."""
    if duration.shape[-1] < 2:
        return np.full(duration.shape[:-1], np.nan)
    return np.asarray(np.minimum(duration.std(axis=-1) / (0.5 * (scale.t_max - scale.t_min)), 1))


def catch_rate(outcome: Ints) -> Floats:
    """Rounds caught over rounds not quit; undefined if no outcome is known."""
    return _mean_where(
        outcome == CAUGHT, (outcome != QUIT) & (outcome != UNKNOWN).any(axis=-1, keepdims=True)
    )


def performance(outcome: Ints, eaten: Floats, scale: Scale, formula: Formula) -> Floats:
    """Equation 6: how well the opponents catch the player and keep them from eating."""
    catching, denying = formula.performance_weights
    if not denying:
        return catch_rate(outcome)
    if scale.e_min is None or scale.e_max is None:
        return np.full(outcome.shape[:-1], np.nan)
    mean_eaten = _mean_where(eaten, outcome != QUIT)
    denied = np.clip(1 + (scale.e_min - mean_eaten) / (scale.e_max - scale.e_min), 0, 1)
    return np.asarray((catching * catch_rate(outcome) + denying * denied) / (catching + denying))


def _mean_where(values: Floats | Bools, counted: Bools) -> Floats:
    return _ratio(np.where(counted, values, 0).sum(axis=-1), np.asarray(counted.sum(axis=-1)))


def _ratio(above: Floats, below: Floats) -> Floats:
    return np.asarray(above / np.where(below > 0, below, np.nan))
