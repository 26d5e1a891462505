"""A twin that moves like its player need not be caught as often. The real outcomes say by how much."""

import numpy as np
from scipy.special import expit, logit, softmax

from sparring.core.arrays import Bools, Floats

# The prior on the bias: most twins are nearly right, and a few are far off.
BIASES = np.linspace(-6, 6, 241)
PRIOR = sum(
    share * np.exp(-0.5 * (BIASES / spread) ** 2) / spread for share, spread in ((0.8, 0.2), (0.2, 1.5))
)
SUREST = 0.005  # no forecast is trusted nearer to 0 or 1 than this


def estimate_bias(forecasts: Floats, caught: Bools) -> float:
    """The log-odds by which the player is caught more often than the twin: the posterior mean."""
    chances = corrected(forecasts, BIASES[:, None])
    likelihood = np.log(np.where(caught, chances, 1 - chances)).sum(axis=1)
    return float(softmax(np.log(PRIOR) + likelihood) @ BIASES)


def corrected(catch_rates: Floats, bias: float | Floats) -> Floats:
    return np.asarray(expit(logit(np.clip(catch_rates, SUREST, 1 - SUREST)) + bias))
