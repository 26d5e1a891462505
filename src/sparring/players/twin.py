"""A twin picks each move with probability in proportion to exp(weights · the move's features)."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from sparring.core.arrays import Floats
from sparring.core.simulator import Choices, Feature

FADING = 0.9  # how much a round counts, relative to the one after it
MAX_MOVES = 4_000  # only the latest are fitted, which bounds the time


def log_probabilities(weights: Floats, choices: Choices) -> Floats:
    """For each step and move; minus infinity where the move is illegal."""
    return np.asarray(log_softmax(np.where(choices.legal, choices.features @ weights, -np.inf), axis=1))


def fit_twin(rounds: Sequence[Choices], features: Sequence[Feature]) -> Floats:
    """The most probable weights, given a player's rounds (oldest first) and a typical player as the prior."""
    typical = np.array([feature.typical for feature in features], float)
    precision = np.array([feature.spread**-2 for feature in features], float)
    if not any(len(round.made) for round in rounds):
        return typical
    choices = Choices(*(np.concatenate(column)[-MAX_MOVES:] for column in zip(*rounds, strict=True)))
    ages = np.arange(len(rounds))[::-1]
    counts = np.repeat(FADING**ages, [len(round.made) for round in rounds])[-MAX_MOVES:]
    steps = np.arange(len(counts))
    observed = counts @ choices.features[steps, choices.made]

    def surprise(weights: Floats) -> tuple[float, Floats]:
        """Minus the log posterior, and its gradient."""
        logs, departure = log_probabilities(weights, choices), weights - typical
        expected = np.tensordot(counts[:, None] * np.exp(logs), choices.features)
        value = 0.5 * precision @ departure**2 - counts @ logs[steps, choices.made]
        return float(value), precision * departure + expected - observed

    def curvature(weights: Floats) -> Floats:
        chances = np.exp(log_probabilities(weights, choices))
        centred = choices.features - chances[:, None] @ choices.features
        scaled = centred[choices.legal] * np.sqrt(counts[:, None] * chances)[choices.legal][:, None]
        return np.asarray(scaled.T @ scaled + np.diag(precision))

    fitted = minimize(surprise, typical, jac=True, hess=curvature, method="trust-exact", tol=1e-2)
    return np.round(fitted.x, 3)  # the last bits depend on how many threads did the sums
