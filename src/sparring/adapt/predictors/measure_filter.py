"""Tracking a player from a measure whose rounds may be long-tailed or censored: a bank of Kalman filters.

Nobody knows beforehand how noisy a measure is, or how far the knobs move it. So each filter has its own
hypothesis about those, and counts for as much as it has foretold this player's rounds. Its noise is a
mixture of normal distributions with a median of 0. Clients do the same with a ladder.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.special import expit, log_expit, ndtr, softmax

from sparring.core.arrays import Floats, Ints

REMEMBERED = 30  # rounds
# The noise's parts: most rounds, the tail on the skewed side, and rounds that say next to nothing.
SHARES, SHIFTS, WIDTHS = np.array([0.68, 0.3, 0.02]), np.array([0, 1.15, 0]), np.array([0.8, 1.1, 4])
PROBIT = 1.7  # makes the logistic function nearly the normal distribution's


class Noise(NamedTuple):
    """[hypothesis, part]."""

    means: Floats
    variances: Floats

    @classmethod
    def of(cls, width: Floats, skew: Floats) -> "Noise":
        means, median = skew[:, None] * SHIFTS, 0.25 * skew[:, None]
        for _ in range(4):  # Newton's method
            scores = (median - means) / WIDTHS
            density = np.exp(-(scores**2) / 2) / np.sqrt(2 * np.pi) / WIDTHS
            median = median - ((ndtr(scores) @ SHARES - 0.5) / (density @ SHARES))[:, None]
        return cls((means - median) * width[:, None], (WIDTHS * width[:, None]) ** 2)


class Hypotheses(NamedTuple):
    """A number for each."""

    slope: Floats  # times the rating's effect of the knobs
    variance: Floats  # of a newcomer's level
    drift: Floats  # added to that each round
    noise: Noise


class Innovation(NamedTuple):
    """A round's log-likelihood, with its first derivative and minus its second by the forecast."""

    log_likelihood: Floats
    gradient: Floats
    curvature: Floats


def innovation(error: Floats, variance: Floats, bound: Ints | int, noise: Noise) -> Innovation:
    """For a level that lay `error` above a forecast with this variance; or, with a `bound`, at least or at
    most so far."""
    error, variance = error[..., None] - noise.means, variance[..., None] + noise.variances
    logs, gradients, curvatures = (
        -(error**2 / variance + np.log(variance)) / 2,
        error / variance,
        1 / variance,
    )
    if np.any(bound):
        side = np.asarray(bound)[..., None]
        steepness = side * PROBIT / np.sqrt(variance)
        short = expit(steepness * error)  # the chance of not reaching the bound
        logs = np.where(side, log_expit(-steepness * error), logs)
        gradients = np.where(side, steepness * short, gradients)
        curvatures = np.where(side, steepness**2 * short * (1 - short), curvatures)
    highest = logs.max(axis=-1, keepdims=True)
    weights = SHARES * np.exp(logs - highest)
    total = weights.sum(axis=-1)
    gradient = (weights * gradients).sum(axis=-1) / total
    curvature = (weights * (curvatures - gradients**2)).sum(axis=-1) / total + gradient**2
    return Innovation(highest[..., 0] + np.log(total), gradient, curvature)


class Seen(NamedTuple):
    """One of the player's rounds."""

    level: float  # less that of the start setup in its context
    bound: int
    added: float  # by its knobs
    is_here: bool  # in the coming round's context


def track(hypotheses: Hypotheses, rounds: Iterable[Seen], own_share: float) -> tuple[float, float]:
    """The player's level in the coming context, over a typical player's, and the slope of the knobs.

    Each filter follows two levels: the player's in general, and in this context. Before any rounds the
    second has `own_share` times more variance.
    """
    count = len(hypotheses.slope)
    means, scores = np.zeros((2, count)), np.zeros(count)
    covariance = hypotheses.variance * np.array([[1, 1], [1, 1 + own_share]])[..., None]
    for level, bound, added, is_here in rounds:
        which = int(is_here)
        error, gains = level - hypotheses.slope * added - means[which], covariance[which]
        news = innovation(error, gains[which], bound, hypotheses.noise)
        scores += news.log_likelihood
        means += gains * news.gradient
        covariance = covariance - gains[:, None] * gains * news.curvature + hypotheses.drift
    weights = softmax(scores)
    return float(weights @ means[1]), float(weights @ hypotheses.slope)
