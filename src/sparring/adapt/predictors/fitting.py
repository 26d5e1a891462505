"""Fitting a rating to everybody's rounds.

Each result is forecast from that player's earlier rounds alone, so skill is integrated out rather than
fitted, which would make knobs look steeper than they are. Fisher scoring finds the posterior's peak and
width.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from sparring.adapt.history import Rounds
from sparring.adapt.predictors.rating import Rating
from sparring.core.arrays import Floats

PASSES, SETTLING = 12, 3  # at most; and those in which the usual hints are refitted too
NUDGE = 1e-5
MOST_MISFIT = 5  # log-likelihood by which the model may foretell a player worse than a guess does
LEAST_SLOPE, OVERRULED = 0.15, 3  # of the expected slope; standard errors
MOST_PULL = 0.7  # standard errors by which one player may move the fit, or 3 times the median player's pull


def fit(prior: Rating[Any], rounds: Rounds) -> tuple[Rating[Any], Floats]:
    """The posterior, and the trust from 0 to 1 that each round's player was given."""
    rating, mean, design, count = prior, prior.mean, prior.design_of(rounds), len(rounds.player)
    by_player: Any = csr_array((np.ones(count), (rounds.player, np.arange(count))))
    restraint, nudges = np.ones(by_player.shape[0]), np.vstack([0 * mean, NUDGE * np.eye(len(mean))])
    for done in range(PASSES):
        evidence = rating.evidence(rounds, design, mean + nudges)
        pulls, misfit = by_player @ _derivatives(evidence.log_likelihood), by_player @ evidence.misfit
        trust = restraint * np.exp(np.minimum(0, MOST_MISFIT + 3 * max(0, np.median(misfit)) - misfit))
        slopes = _derivatives(evidence.forecasts).reshape(-1, len(mean))
        weights = (trust[rounds.player] * evidence.information).ravel()
        covariance = np.linalg.inv((slopes.T * weights) @ slopes + np.diag(prior.error**-2)).astype(float)
        step = covariance @ (trust @ pulls - (mean - prior.mean) / prior.error**2)
        mean = mean + step / max(1, np.abs(step / prior.error).max()) * (1 if done < PASSES / 2 else 0.5)
        before, restraint = restraint, _restraint(pulls, covariance)
        if done < SETTLING:
            rating = rating.with_usual_hints(rounds, design, evidence.pressure, trust[rounds.player])
        elif max(np.abs(step / np.sqrt(covariance.diagonal())).max(), np.abs(restraint - before).max()) < 0.1:
            break
    mean = _as_declared(prior, mean, covariance)
    return replace(rating, mean=mean, error=np.sqrt(covariance.diagonal())), trust[rounds.player]


def _derivatives(by_model: Floats) -> Floats:
    return (by_model[..., 1:] - by_model[..., :1]) / NUDGE


def _as_declared(prior: Rating[Any], mean: Floats, covariance: Floats) -> Floats:
    """The likeliest model in which `harder` holds over each knob's whole range, unless rounds show it wrong.

    Otherwise a run of losses at the easy end would be put down to that end being hard.
    """
    first, count, harder, rules = prior.of_knobs.start, len(prior.home), prior.encoder.knobs.harder, []
    for knob in np.flatnonzero(harder):
        slope, bend = np.eye(len(mean))[[first + knob, first + count + knob]] * harder[knob]
        if slope @ mean > -OVERRULED * np.sqrt(slope @ covariance @ slope):
            rules += [slope + bend, slope - bend]  # the slopes at its two ends
    for rule in rules * 10:
        shortfall = max(0, LEAST_SLOPE * rule @ prior.mean - rule @ mean)
        mean = mean + covariance @ rule * shortfall / (rule @ covariance @ rule)
    return mean


def _restraint(pulls: Floats, covariance: Floats) -> Floats:
    """The harder a player pulls past the limit, the less they move the fit."""
    sizes = np.sqrt(((pulls @ covariance) * pulls).sum(axis=1))
    return np.asarray(np.minimum(1, max(MOST_PULL, 3 * np.median(sizes)) / np.maximum(sizes, 1e-9)) ** 2)
