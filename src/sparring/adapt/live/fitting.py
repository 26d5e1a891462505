"""Fitting difficulty to everybody's rounds.

Each outcome is forecast from that player's earlier rounds alone, so skill is integrated out rather than
fitted, which would make knobs look steeper than they are. Fisher scoring finds the posterior's peak and
width.
"""

from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from sparring.adapt.live import hints
from sparring.adapt.live.dials import Dials
from sparring.adapt.live.difficulty import EFFECTS, STRENGTHS, Difficulty, skill_prior
from sparring.adapt.live.history import Rounds
from sparring.core.arrays import Floats
from sparring.core.round import CAUGHT
from sparring.players.skill import Belief

MOST_CONTEXTS = 100  # the most played
PASSES, SETTLING = 12, 3  # at most; and those in which the usual hints are refitted too
NUDGE = 1e-5
MOST_MISFIT = 5  # log-likelihood by which the model may foretell a player worse than a coin does
LEAST_SLOPE, OVERRULED = 0.15, 3  # of the expected slope; standard errors
MOST_PULL = 0.7  # standard errors by which one player may move the fit, or 3 times the median player's pull


def fit(dials: Dials, rounds: Rounds, catch_rate: float) -> tuple[Difficulty, Floats]:
    """The model, and the trust from 0 to 1 that each player was given."""
    prior = Difficulty.prior(dials, dict(Counter(rounds.context).most_common(MOST_CONTEXTS)), catch_rate)
    design = prior.design(rounds.points, rounds.context, rounds.earlier)
    doubt, caught = np.array([prior.doubt(name) for name in rounds.context]), rounds.outcome == CAUGHT
    by_player = csr_array((np.ones(len(caught)), (rounds.player, np.arange(len(caught)))))
    mean, usual, restraint = prior.mean, prior.usual_hints, np.ones(by_player.shape[0])
    nudges = np.vstack([0 * mean, NUDGE * np.eye(len(mean))])
    for done in range(PASSES):
        forecasts, pressure = _forecast(rounds, design, doubt, usual, mean + nudges)
        slopes, chance = (forecasts[:, 1:] - forecasts[:, :1]) / NUDGE, expit(forecasts[:, 0])
        pulls = by_player @ (slopes * (caught - chance)[:, None])
        misfit = by_player @ (np.logaddexp(0, np.where(caught, -1, 1) * forecasts[:, 0]) - np.log(2))
        trust = restraint * np.exp(np.minimum(0, MOST_MISFIT + 3 * max(0, np.median(misfit)) - misfit))
        weights = trust[rounds.player] * chance * (1 - chance)
        covariance = np.linalg.inv((slopes.T * weights) @ slopes + np.diag(prior.error**-2)).astype(float)
        step = covariance @ (trust @ pulls - (mean - prior.mean) / prior.error**2)
        mean = mean + step / max(1, np.abs(step / prior.error).max()) * (1 if done < PASSES / 2 else 0.5)
        before, restraint = restraint, _restraint(pulls, covariance)
        if done < SETTLING:
            usual = hints.usual_in(rounds, design, pressure, trust[rounds.player])
        elif max(np.abs(step / np.sqrt(covariance.diagonal())).max(), np.abs(restraint - before).max()) < 0.1:
            break
    mean = _as_declared(prior, mean, covariance)
    return replace(prior, mean=mean, error=np.sqrt(covariance.diagonal()), usual_hints=usual), trust


def _forecast(
    rounds: Rounds, design: Floats, doubt: Floats, usual: Floats, models: Floats
) -> tuple[Floats, Floats]:
    """[round, model]: the log-odds of a catch. Also each round's pressure under the first model."""
    difficulty, read = design @ models[:, EFFECTS].T, hints.read(rounds, design, usual)
    (variance, drift), strengths = skill_prior(models), models[:, STRENGTHS].T
    beliefs = np.zeros((2, rounds.player[-1] + 1, len(models)))
    beliefs[1] = variance
    forecasts, pressures = np.zeros_like(difficulty), np.zeros(len(design))
    for place in range(rounds.place.max() + 1):
        rows = np.flatnonzero(rounds.place == place)
        belief, column = Belief(*beliefs[:, rounds.player[rows]]), rows[:, None]
        pressure = difficulty[rows] - belief.mean
        forecasts[rows], pressures[rows] = belief.sureness(doubt[column]) * pressure, pressure[:, 0]
        hint = np.clip(read.level[column] - read.tilt[column] * pressure, -hints.LOUDEST, hints.LOUDEST)
        belief = belief.after(rounds.outcome[column] == CAUGHT, difficulty[rows], drift, doubt[column])
        beliefs[:, rounds.player[rows]] = belief.hinted(
            hint, strengths[read.kind[rows]] * read.is_given[column]
        )
    return forecasts, pressures


def _as_declared(prior: Difficulty, mean: Floats, covariance: Floats) -> Floats:
    """The likeliest model in which `harder` holds over each knob's whole range, unless rounds show it wrong.

    Otherwise a run of losses at the easy end would be put down to that end being hard.
    """
    first, count, rules = prior.of_knobs.start, len(prior.home), []
    for knob in np.flatnonzero(prior.dials.harder):
        slope, bend = np.eye(len(mean))[[first + knob, first + count + knob]] * prior.dials.harder[knob]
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
