"""A twin moves as one player does.

On most steps it thinks, and picks each move with probability in proportion to exp(weights · features).
On the rest it slips, and goes any way at random, or coasts, and carries on as it was. Lapses are what kill
most players, and this way every step tells of their rates, not just the few steps beside an opponent.
It may also react late: it then sees the opponents where they were a few steps ago.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from sparring.core.arrays import Floats, Ints
from sparring.core.replay import Replay
from sparring.core.simulator import Choices, Feature, Twins
from sparring.core.threads import serial_algebra

# Log-odds against thinking, and how they shift on tense steps.
LAPSES = (
    Feature("slips", -4.5, 2.5),
    Feature("coasts", -4, 2.5),
    Feature("slips_when_tense", 0, 1),
    Feature("coasts_when_tense", 0, 1),
)
WEIGHTS = slice(-len(LAPSES))
# Of the Gaussian's spread, for play: in full it overstates how careless a careful player might be.
NOISE_SCALE = 0.5


@dataclass(frozen=True)
class Twin:
    """A Gaussian belief about a player's parameters: a weight per feature, then the LAPSES."""

    mean: Floats
    precision: Floats
    delay: int = 0

    @classmethod
    def typical(cls, features: Sequence[Feature]) -> Self:
        _, typical, spread = zip(*features, *LAPSES, strict=True)
        return cls(np.array(typical, float), np.diag(np.array(spread, float) ** -2))

    @property
    def covariance(self) -> Floats:
        return np.linalg.inv(self.precision).astype(float)

    @serial_algebra()
    def fitted(self, choices: Choices, counts: Floats | None = None) -> "Twin":
        """The belief after seeing these moves, each counted this many times (Laplace's approximation)."""
        counted = np.ones(len(choices.made)) if counts is None else counts
        if not len(counted):
            return self
        # Searching in units of the expected uncertainty takes a fraction of the iterations.
        unit = np.linalg.cholesky(np.linalg.inv(self.precision + information(self.mean, choices, counted)))

        def surprise(offset: Floats) -> tuple[float, Floats]:
            departure = unit @ offset
            likelihood, gradient = log_likelihood(self.mean + departure, choices, counted)
            pull = self.precision @ departure
            return float(0.5 * departure @ pull - likelihood), (pull - gradient) @ unit

        best = minimize(
            surprise, 0 * self.mean, jac=True, method="L-BFGS-B", options={"ftol": 1e-5, "maxiter": 80}
        )
        mean = self.mean + unit @ best.x
        return Twin(mean, self.precision + information(mean, choices, counted), self.delay)

    def sees(self, replay: Replay) -> Choices:
        return replay.seen(self.delay)

    def fitted_to(self, replays: Sequence[Replay], fading: float = 1) -> "Twin":
        """At the delay that best explains these rounds, each of which counts `fading` times the next."""
        if not replays:
            return self
        tried = []
        for delay in replays[0].delays:
            rounds = [replay.seen(delay).known for replay in replays]
            counts = np.repeat(fading ** np.arange(len(rounds))[::-1], [len(one.made) for one in rounds])
            choices = Choices.joined(rounds)
            twin = replace(self, delay=delay).fitted(choices, counts)
            departure = twin.mean - self.mean
            complexity = departure @ self.precision @ departure + np.linalg.slogdet(twin.precision)[1]
            tried.append((log_likelihood(twin.mean, choices, counts)[0] - complexity / 2, twin))
        return max(tried, key=lambda one: one[0])[1]

    def more_reckless(self, log_odds: float) -> "Twin":
        """One that coasts more when an opponent is close. Below 0: a sharper one that lapses less."""
        mean = self.mean.copy()
        mean[-1] += log_odds
        if log_odds < 0:
            mean[-2] += log_odds
            mean[WEIGHTS] *= 1 - log_odds / 2
        return replace(self, mean=mean)

    def probabilities(self, choices: Choices) -> Floats:
        """For each step and move."""
        return np.asarray(_ways(self.mean, choices)[0].sum(axis=-1))

    def sample(self, count: int, generator: np.random.Generator, noise_scale: float = 1) -> Twins:
        """Players who could have made the moves seen. With `noise_scale` 0, copies of the likeliest."""
        noise = generator.standard_normal((count, len(self.mean))) @ np.linalg.cholesky(self.covariance).T
        drawn = self.mean + noise_scale * noise
        lapses = _attention(drawn)[..., 1:].reshape(count, -1)
        return Twins(np.column_stack([drawn[:, WEIGHTS], lapses, np.full(count, self.delay)]).round(5))


def log_likelihood(parameters: Floats, choices: Choices, counts: Floats) -> tuple[float, Floats]:
    """Of the moves made, and its gradient."""
    chances, gradients = _gradients(parameters, choices, np.arange(len(counts)), choices.made)
    return float(counts @ np.log(chances)), counts @ gradients


def information(parameters: Floats, choices: Choices, counts: Floats) -> Floats:
    """Fisher's: the gradient's outer product, averaged over the moves that might have been made."""
    steps, moves = np.nonzero(choices.legal)
    chances, gradients = _gradients(parameters, choices, steps, moves)
    return np.asarray((gradients.T * counts[steps] * chances) @ gradients)


def _attention(parameters: Floats) -> Floats:
    """The chances of thinking, slipping and coasting: a row for calm steps and a row for tense ones."""
    calm, shift = parameters[..., -4:-2], parameters[..., -2:]
    return np.asarray(softmax(np.insert(np.stack([calm, calm + shift], axis=-2), 0, 0, axis=-1), axis=-1))


def _ways(parameters: Floats, choices: Choices) -> tuple[Floats, Floats]:
    """The chance of each step's moves by way of thinking, slipping and coasting; and given thinking."""
    legal = choices.legal
    utility = np.tensordot(choices.features, parameters[WEIGHTS], axes=1)
    thinking = softmax(np.where(legal, utility, -np.inf), axis=1)
    going = legal & (np.arange(legal.shape[1]) < legal.shape[1] - 1)
    ways = np.stack(
        [thinking, going / going.sum(axis=1, keepdims=True), np.eye(legal.shape[1])[choices.coasting]],
        axis=-1,
    )
    return ways * _attention(parameters)[choices.tense.astype(int), None], thinking


def _gradients(parameters: Floats, choices: Choices, steps: Ints, moves: Ints) -> tuple[Floats, Floats]:
    """The chance of each of these moves at its step, and the gradient of its logarithm."""
    ways, thinking = _ways(parameters, choices)
    chances = ways[steps, moves].sum(axis=-1) + 1e-300
    blame, tense = ways[steps, moves] / chances[:, None], choices.tense[steps, None]
    expected = (thinking[:, None] @ choices.features)[steps, 0]
    lapses = (blame - _attention(parameters)[tense[:, 0].astype(int)])[:, 1:]
    return chances, np.hstack(
        [blame[:, :1] * (choices.features[steps, moves] - expected), lapses, lapses * tense]
    )
