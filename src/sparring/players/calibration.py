"""A twin that moves like its player need not die like them. The real rounds' endings put that right."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import expit, logit, softmax

from sparring.core.arrays import Bools, Floats
from sparring.core.round import CAUGHT
from sparring.core.simulator import Played
from sparring.players.twin import Twin

RECKLESSNESS = (0, 0.1, 0.2, 0.3, 0.45, 0.6)
BENEFIT_OF_DOUBT = 2  # log-odds against any recklessness at all

# The prior on the bias: most twins are caught a little more often than their player, and a few are far off.
BIASES, USUAL = np.linspace(-6, 6, 241), -0.15
PRIOR = sum(
    share * np.exp(-0.5 * ((BIASES - USUAL) / width) ** 2) / width
    for share, width in ((0.8, 0.2), (0.2, 1.5))
)
SUREST = 0.005  # no forecast is trusted nearer to 0 or 1 than this


def calibrate(
    twin: Twin, caught: Bools, duration: Floats, replay: Callable[[Twin], Played]
) -> tuple[Twin, float]:
    """The twin made as reckless as its player, and the log-odds by which the player is still caught more.

    `replay` has a twin meet the setup of each real round many times, or one setup that they all shared.
    """
    played = replay(twin)
    fit = _resemblance(played, caught, duration) + BENEFIT_OF_DOUBT
    for level in RECKLESSNESS[1:]:
        rival = replace(twin, reckless=level)
        rivals_rounds = replay(rival)
        rivals_fit = _resemblance(rivals_rounds, caught, duration)
        if rivals_fit > fit:
            twin, played, fit = rival, rivals_rounds, rivals_fit
        elif rivals_fit <= fit - BENEFIT_OF_DOUBT * (twin.reckless == 0):
            break
    return twin, _bias((played.outcome == CAUGHT).mean(axis=1), caught)


def corrected(catch_rates: Floats, bias: float | Floats) -> Floats:
    return np.asarray(expit(logit(np.clip(catch_rates, SUREST, 1 - SUREST)) + bias))


def _resemblance(played: Played, caught: Bools, duration: Floats) -> float:
    """The log-likelihood of the real rounds' catch rate and mean duration, each taken as Gaussian."""
    total = 0.0
    for real, simulated, least in (
        (caught, played.outcome == CAUGHT, 0.2),
        (duration, played.duration, 0.1 * duration.mean()),
    ):
        variance = (simulated.var(axis=1).mean() + least**2) * (1 / len(real) + 1 / simulated.size)
        total -= 0.5 * (real.mean() - simulated.mean()) ** 2 / max(variance, 1e-12)
    return float(total)


def _bias(forecasts: Floats, caught: Bools) -> float:
    """The posterior mean."""
    chances = corrected(forecasts, BIASES[:, None])
    likelihood = np.log(np.where(caught, chances, 1 - chances)).sum(axis=1)
    return float(softmax(np.log(PRIOR) + likelihood) @ BIASES)
