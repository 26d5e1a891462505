"""How a twin or a network chooses, in any game. `players.twin` fits the twin. A set of moves is bits."""

import math

from sparring.core.arrays import Floats, Seeds
from sparring.simulators.kernels.batch import STAY
from sparring.simulators.kernels.decorators import inlined
from sparring.simulators.kernels.rng import draw, first_best, uniform

THINKS, SLIPS, COASTS = range(3)
TRAITS = 5  # the numbers that follow a twin's weights; see `simulator.Twins`


@inlined
def attention(twin: Floats, is_tense: bool, rng: Seeds) -> int:
    first = len(twin) - TRAITS + 2 * is_tense
    slips, coasts, drawn = twin[first], twin[first + 1], uniform(rng)
    return COASTS if drawn < coasts else SLIPS if drawn < coasts + slips else THINKS


@inlined
def slip(legal: int, scores: Floats, rng: Seeds) -> int:
    for move in range(len(scores)):
        scores[move] = legal >> move & 1
    return draw(scores, rng)


@inlined
def think(twin: Floats, features: Floats, legal: int, scores: Floats, rng: Seeds) -> int:
    """A softmax over the legal moves and standing still, which comes last."""
    for move in range(len(scores)):
        utility = -math.inf
        if legal >> move & 1 or move == len(scores) - 1:
            utility = 0.0
            for feature in range(features.shape[1]):
                utility += twin[feature] * features[move, feature]
        scores[move] = utility
    best = scores[first_best(scores)]
    for move in range(len(scores)):
        scores[move] = math.exp(scores[move] - best) if scores[move] > -math.inf else 0.0
    return draw(scores, rng)


@inlined
def score_as_network(weights: Floats, inputs: tuple[float, ...], hidden: int, scores: Floats) -> None:
    """Each neuron's weights are followed by its bias. The outputs' sigmoid cannot change which is highest."""
    row = len(inputs) + 1
    for neuron in range(hidden):
        total = weights[neuron * row + len(inputs)]
        for source in range(len(inputs)):
            total += weights[neuron * row + source] * inputs[source]
        activity = 1 / (1 + math.exp(-total))
        for move in range(STAY):
            scores[move] += weights[hidden * row + move * (hidden + 1) + neuron] * activity
    for move in range(STAY):
        scores[move] += weights[hidden * row + move * (hidden + 1) + hidden]
