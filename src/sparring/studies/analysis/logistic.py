"""The one model behind the ranking and the learned preferences."""

from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from sparring.core.arrays import Floats


def fit(leads: Any, picks: Floats, counts: Floats, spread: float, *, positive: bool = False) -> Floats:
    """Weights under which the first is picked with a chance of expit(leads · weights).

    `leads` is a matrix, dense or sparse, and each row counts `counts` times. A weight's prior is a Gaussian
    with this `spread`, which keeps it finite where one side always wins.
    """

    def loss(weights: Floats) -> tuple[float, Floats]:
        margin = picks * (leads @ weights)
        value = -counts @ log_expit(margin) + weights @ weights / (2 * spread**2)
        return value, weights / spread**2 - leads.T @ (counts * picks * expit(-margin))

    bounds = [(0, None)] * leads.shape[1] if positive else None
    return np.asarray(minimize(loss, np.zeros(leads.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x)
