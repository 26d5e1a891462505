"""A small network that corrects another model's scores, and keeps learning as it predicts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.special import softmax

from sparring.core.arrays import Floats, Ints
from sparring.core.threads import serial_algebra

HIDDEN, EPOCHS, BATCH = 64, 12, 256
RATE, DECAY = 3e-3, 2e-3
ONLINE_BATCH, ONLINE_RATE = 32, 0.05


class Examples(NamedTuple):
    inputs: Floats  # [step, move, input]
    base: Floats  # [step, move]: the scores to correct; minus infinity where the move is illegal
    made: Ints  # [step]; a negative move teaches nothing

    def take(self, steps: Ints | slice) -> "Examples":
        return Examples._make(column[steps] for column in self)


@dataclass(frozen=True)
class Network:
    """Each move's score gains outgoing · relu(inputs · incoming + biases) + direct · inputs."""

    centre: Floats
    scale: Floats
    weights: Sequence[Floats]  # incoming, biases, outgoing, direct

    @classmethod
    @serial_algebra()
    def trained(cls, examples: Examples, generator: np.random.Generator) -> Self:
        """By Adam, from no correction at all, so that a short log changes little."""
        legal, count = examples.inputs[np.isfinite(examples.base)], len(examples.made)
        size = legal.shape[1]
        incoming = generator.standard_normal((size, HIDDEN)) / np.sqrt(size)
        weights = [incoming, np.zeros(HIDDEN), np.zeros(HIDDEN), np.zeros(size)]
        network = cls(legal.mean(axis=0), legal.std(axis=0) + 0.05, weights)
        means, squares = ([np.zeros_like(one) for one in weights] for _ in range(2))
        batches = [
            batch
            for _ in range(EPOCHS)
            for batch in np.array_split(generator.permutation(count), count // BATCH + 1)
        ]
        for done, batch in enumerate(batches):
            gradients = network._assess(examples.take(batch))[1]
            for weight, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
                pull = gradient / len(batch) + DECAY * weight
                mean += 0.1 * (pull - mean)
                square += 0.01 * (pull**2 - square)
                weight -= (
                    RATE
                    * (1 - done / len(batches))
                    * mean
                    / (np.sqrt(square / (1 - 0.99 ** (done + 1))) + 1e-8)
                )
        return network

    @serial_algebra()
    def predict_and_learn(self, examples: Examples) -> tuple[Floats, "Network"]:
        """Each step's probabilities, from earlier steps alone, and the network as it is afterwards."""
        network, predicted = self, np.zeros(examples.base.shape)
        for first in range(0, len(examples.made), ONLINE_BATCH):
            batch = slice(first, first + ONLINE_BATCH)
            predicted[batch], gradients = network._assess(examples.take(batch))
            # Clipped, so that play unlike anything in training cannot throw the weights far.
            rate = ONLINE_RATE / max(ONLINE_BATCH, np.sqrt(sum((one**2).sum() for one in gradients)) / 3)
            weights = [weight - rate * one for weight, one in zip(network.weights, gradients, strict=True)]
            network = Network(self.centre, self.scale, weights)
        return predicted, network

    def _assess(self, examples: Examples) -> tuple[Floats, list[Floats]]:
        """The probabilities, and the gradient of the summed log-loss."""
        incoming, biases, outgoing, direct = self.weights
        inputs = np.clip((examples.inputs - self.centre) / self.scale, -8, 8).reshape(-1, len(direct))
        hidden = np.maximum(inputs @ incoming + biases, 0)
        correction = (hidden @ outgoing + inputs @ direct).reshape(examples.base.shape)
        chances = softmax(examples.base + correction, axis=1)
        errors = ((chances - np.eye(chances.shape[1])[examples.made]) * (examples.made >= 0)[:, None]).ravel()
        behind = np.outer(errors, outgoing) * (hidden > 0)
        return chances, [inputs.T @ behind, behind.sum(axis=0), errors @ hidden, errors @ inputs]
