"""The paper's network: four offsets in, five hidden neurons, a move out.

A hidden neuron's activity is 1 / damping, where damping = 1 + exp(-sum). Offsets are small whole numbers, so
the exponential is a product of four tabled factors, one for each input.
"""

import math

import numpy as np

from sparring.core.arrays import Floats
from sparring.games.pacman.engine.board import Board
from sparring.games.pacman.engine.state import HIDDEN, INPUTS, State
from sparring.simulators.kernels.batch import NETWORK
from sparring.simulators.kernels.decorators import inlined
from sparring.simulators.kernels.rng import first_of

# After the tag, each neuron's weights are followed by its bias, hidden neurons first.
FIRST_OUTPUT = 1 + HIDDEN * (INPUTS + 1)
SILENT = 1e50  # a damping past this makes no difference, and five of them could overflow


@inlined
def tabulate(board: Board, state: State, brains: Floats) -> None:
    """Before a team plays. Ghosts with the same brain share one table, which keeps it in the cache."""
    for index in range(len(brains)):
        if brains[index, 0] != NETWORK:
            continue
        if index and _are_alike(brains[index], brains[index - 1]):
            state.first_factor[index] = state.first_factor[index - 1]
            continue
        state.first_factor[index] = index * INPUTS * (board.width + board.height)
        for neuron in range(HIDDEN):
            _tabulate_neuron(board, state, index, neuron, brains[index, 1 + neuron * (INPUTS + 1) :])


@inlined
def _are_alike(one: Floats, other: Floats) -> bool:
    for index in range(len(one)):  # noqa: SIM110 - kernels cannot use generators
        if one[index] != other[index]:
            return False
    return True


@inlined
def _tabulate_neuron(board: Board, state: State, index: int, neuron: int, weights: Floats) -> None:
    """An input is 0.5 + offset / (2 length). The halves and the bias go with the first input's factor."""
    constant = weights[INPUTS] + (weights[0] + weights[1] + weights[2] + weights[3]) / 2
    row = state.first_factor[index]
    for source in range(INPUTS):
        length = board.height if source % 2 else board.width
        factor = math.exp(weights[source] / 2 - (constant if source == 0 else 0))
        ratio = math.exp(-weights[source] / (2 * length))
        for _ in range(2 * length):
            state.factors[row].neurons[neuron] = factor
            factor *= ratio
            row += 1


@inlined
def network_move(
    board: Board, state: State, brain: Floats, index: int, offsets: tuple[int, int, int, int], legal: int
) -> int:
    width, height, first = board.width, board.height, state.first_factor[index]
    player_x = state.factors[np.uint64(first + width + offsets[0])].neurons
    player_y = state.factors[np.uint64(first + 2 * width + height + offsets[1])].neurons
    other_x = state.factors[np.uint64(first + 3 * width + 2 * height + offsets[2])].neurons
    other_y = state.factors[np.uint64(first + 4 * width + 3 * height + offsets[3])].neurons
    dampings = (
        min(1 + player_x[0] * player_y[0] * (other_x[0] * other_y[0]), SILENT),
        min(1 + player_x[1] * player_y[1] * (other_x[1] * other_y[1]), SILENT),
        min(1 + player_x[2] * player_y[2] * (other_x[2] * other_y[2]), SILENT),
        min(1 + player_x[3] * player_y[3] * (other_x[3] * other_y[3]), SILENT),
        min(1 + player_x[4] * player_y[4] * (other_x[4] * other_y[4]), SILENT),
    )
    chosen, rivals = first_of(legal), legal & (legal - 1)
    while rivals:
        if _outscores(brain, first_of(rivals), chosen, dampings):
            chosen = first_of(rivals)
        rivals &= rivals - 1
    return chosen


@inlined
def _outscores(brain: Floats, move: int, other: int, dampings: tuple[float, ...]) -> bool:
    """The sign of the difference between two outputs, over a common denominator so that nothing is divided.

    The outputs' own sigmoid is left out: it cannot change which is higher.
    """
    ours, theirs = brain[FIRST_OUTPUT + move * (HIDDEN + 1) :], brain[FIRST_OUTPUT + other * (HIDDEN + 1) :]
    a, b, c, d, e = dampings
    first_two = (ours[0] - theirs[0]) * b + (ours[1] - theirs[1]) * a
    next_two = (ours[2] - theirs[2]) * d + (ours[3] - theirs[3]) * c
    last_and_bias = ours[4] - theirs[4] + (ours[5] - theirs[5]) * e
    return bool(first_two * (c * d * e) + next_two * (a * b * e) + last_and_bias * (a * b * (c * d)) > 0)
