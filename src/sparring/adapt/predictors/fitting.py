"""Fitting a rating to everybody's rounds.

Each result is forecast from that player's earlier rounds alone, so skill is integrated out rather than
fitted, which would make knobs look steeper than they are. Fisher scoring finds the posterior's peak and
width.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sparring.adapt.predictors.contexts import ContextFit
from sparring.adapt.predictors.rating import INTERCEPT, Evidence, Rating
from sparring.adapt.rounds import Rounds
from sparring.core.arrays import Floats

PASSES, SETTLING = 12, 3  # at most; and those in which the rating is `settled` too
NUDGE = 1e-5
MOST_PULL = 0.7  # standard errors by which one player may move the fit, or 3 times the median player's pull
LEAST_SLOPE = 0.15  # of the expected slope


class Posterior(NamedTuple):
    rating: Rating[Any]
    covariance: Floats
    evidence: Evidence
    trust: Floats  # from 0 to 1, in each round's player


def fit(prior: Rating[Any], rounds: Rounds) -> tuple[Rating[Any], Floats]:
    """The fitted rating, and the trust in each round's player."""
    rating, covariance, evidence, trust = posterior(prior, rounds)
    mean = _monotonic(prior, rating.mean, covariance)
    rating = rating.changed(mean=mean.tolist()).with_corrections(rounds, trust)
    return rating.finished(rounds, evidence, trust), trust


def posterior(prior: Rating[Any], rounds: Rounds, *, is_wary: bool = True) -> Posterior:
    """Unless it `is_wary`, every player is taken to be really playing."""
    rating, design, count = prior, prior.design(rounds), len(rounds.player)
    mean, widths = prior.mean, np.array(prior.fit.error)
    contexts, known = (
        ContextFit(rounds.context, prior.fit.contexts),
        prior.objective.start_level + rounds.known_levels,
    )
    by_player: Any = csr_array((np.ones(count), (rounds.player, np.arange(count))))
    restraint, nudges = np.ones(rounds.players), np.vstack([0 * mean, NUDGE * np.eye(len(mean))])
    for done in range(PASSES):
        levels = (known + contexts.levels)[:, None] + design @ rating.effects(mean + nudges).T
        evidence = rating.evidence(rounds, levels, (mean + nudges)[:, rating.of_own])
        trust = restraint * rating.credibility(rounds, evidence) if is_wary else restraint
        pulls, slopes = by_player @ _derivatives(evidence.log_likelihood), _derivatives(evidence.forecasts)
        weights = trust[rounds.player] * evidence.information
        gradient = trust @ pulls - (mean - prior.mean) / widths**2
        information = sum((one.T * weight) @ one for one, weight in zip(slopes, weights, strict=True))

        scores = trust[rounds.player] * _through_skill(rounds, evidence.gain, evidence.score[:, None])[:, 0]
        information, direct = information + np.diag(widths**-2), slopes[0] * weights[0][:, None]
        # The first coupling converges sooner, but only the second is sure to leave a proper covariance.
        for couplings in (_through_skill(rounds, evidence.gain, direct), direct):
            of_gradient, of_information = contexts.eliminate(scores, weights[0], couplings)
            if np.linalg.eigvalsh(information - of_information)[0] > 0:
                break
        covariance = np.linalg.inv(information - of_information).astype(float)
        step = covariance @ (gradient - of_gradient)
        pace = (1 if done < PASSES / 2 else 0.5) / max(1, np.abs(step / widths).max())
        moved = max(contexts.step(step, pace) / 2, np.abs(step / np.sqrt(covariance.diagonal())).max())
        mean = mean + pace * step
        mean[INTERCEPT] += contexts.recentre(mean[INTERCEPT], widths[INTERCEPT] ** 2)
        before, restraint = restraint, _restraint(pulls, covariance)
        rating = rating.changed(mean=mean.tolist())
        if done < SETTLING:
            rating = rating.settled(rounds, evidence, trust[rounds.player])
        elif max(moved, np.abs(restraint - before).max()) < 0.1:
            break
    # Given the gain, which multiplies the knobs' effects: the product is known far better than either.
    gain = prior.of_knobs.stop
    covariance -= np.outer(covariance[gain], covariance[gain]) / covariance[gain, gain]
    rating = rating.changed(error=np.sqrt(covariance.diagonal().clip(0)).tolist(), contexts=contexts.result())
    return Posterior(rating, covariance, evidence, trust[rounds.player])


def _derivatives(by_model: Floats) -> Floats:
    return (by_model[..., 1:] - by_model[..., :1]) / NUDGE


def _through_skill(rounds: Rounds, gains: Floats, direct: Floats) -> Floats:
    """Derivatives by each round's level: the `direct` ones, and those through later forecasts."""
    totals, by_skill = direct.copy(), np.zeros((rounds.players, direct.shape[1]))
    for rows in reversed(rounds.by_turns()):
        later, gain = by_skill[players := rounds.player[rows]], gains[rows, None]
        totals[rows] += gain * later
        by_skill[players] = (1 - gain) * later - direct[rows]
    return totals


def _restraint(pulls: Floats, covariance: Floats) -> Floats:
    """The harder a player pulls past the limit, the less they move the fit."""
    sizes = np.sqrt(((pulls @ covariance) * pulls).sum(axis=1).clip(0))
    return np.asarray(np.minimum(1, max(MOST_PULL, 3 * np.median(sizes)) / np.maximum(sizes, 1e-9)) ** 2)


def _monotonic(prior: Rating[Any], mean: Floats, covariance: Floats) -> Floats:
    """The likeliest model in which each known direction holds over its knob's whole range.

    Otherwise a run of losses at the easy end would be put down to that end being hard.
    """
    knobs, mean = prior.of_knobs, mean.copy()
    rules = [way * prior.encoder.local_slopes(knob) for knob, way in enumerate(prior.fit.harder) if way]
    if not rules:
        return mean
    slopes = np.vstack(rules)
    least = LEAST_SLOPE * slopes @ prior.mean[knobs]
    for _ in range(10 * len(slopes)):
        shortfalls = least - slopes @ mean[knobs]
        if shortfalls[worst := shortfalls.argmax()] < 0.01:
            break
        moves = covariance[:, knobs] @ slopes[worst]
        mean += moves * shortfalls[worst] / (slopes[worst] @ moves[knobs])
    return mean
