"""How a Dog picks its move."""

import math

from sparring.core.arrays import Floats
from sparring.games.dead_end.engine.field import (
    DOG_SPEED,
    EXIT_X,
    EXIT_Y,
    SIZE,
    State,
    ahead,
    bar_closed_moves,
    length,
    open_moves,
)
from sparring.simulators.kernels.batch import DX, DY, FIRST_SCRIPT, HUNTER, NETWORK, STAY, STEERED, opposite
from sparring.simulators.kernels.choosing import score_as_network
from sparring.simulators.kernels.decorators import inlined
from sparring.simulators.kernels.rng import draw_best, first_best, uniform

SCRIPTS = ("random", "followers")
FOLLOWER = FIRST_SCRIPT + 1
INPUTS, HIDDEN = 6, 5

TERMS = ("chase", "pounce", "guard", "spread", "reverse", "surge", "whim")
CLOSE_RANGE = 6  # cells within which the Cat counts as close


@inlined
def dog_move(state: State, brain: Floats, index: int) -> int:
    dog, tag = state.dogs[index], int(brain[0])
    if tag == STEERED:
        return int(brain[1]) & 7 if open_moves(dog) >> (int(brain[1]) & 7) & 1 else STAY
    bar_closed_moves(dog, state.scores)
    if tag == NETWORK:
        score_as_network(brain[1:], sense(state, index), HIDDEN, state.scores)
        return first_best(state.scores)
    if tag == HUNTER:
        _score_as_hunter(state, brain[1:], index)
        return first_best(state.scores)
    if tag == FOLLOWER:
        for move in range(STAY):
            state.scores[move] += (state.now.x - dog.x) * DX[move] + (state.now.y - dog.y) * DY[move]
    return draw_best(state.scores, state.dog_rng)


@inlined
def sense(state: State, index: int) -> tuple[float, ...]:
    """The offsets of the Cat, of the nearest other Dog and of the Exit, each from 0 to 1."""
    dog, other = state.dogs[index], state.dogs[_nearest_other(state, index)]
    return (
        0.5 * ((state.now.x - dog.x) / SIZE + 1),
        0.5 * ((state.now.y - dog.y) / SIZE + 1),
        0.5 * ((other.x - dog.x) / SIZE + 1),
        0.5 * ((other.y - dog.y) / SIZE + 1),
        0.5 * ((EXIT_X - dog.x) / SIZE + 1),
        0.5 * ((EXIT_Y - dog.y) / SIZE + 1),
    )


@inlined
def _nearest_other(state: State, index: int) -> int:
    """A lone Dog senses itself."""
    dog, nearest, least = state.dogs[index], index, math.inf
    for other in range(len(state.dogs)):
        apart = abs(state.dogs[other].x - dog.x) + abs(state.dogs[other].y - dog.y)
        if other != index and apart < least:
            nearest, least = other, apart
    return nearest


@inlined
def _score_as_hunter(state: State, weights: Floats, index: int) -> None:
    cat, dog, other = state.now, state.dogs[index], state.dogs[_nearest_other(state, index)]
    closeness = max(0.0, 1 - length(cat.x - dog.x, cat.y - dog.y) / CLOSE_RANGE)
    crowding = max(0.0, 1 - length(other.x - dog.x, other.y - dog.y) / CLOSE_RANGE) * (len(state.dogs) > 1)
    for move in range(STAY):
        x, y = ahead(dog, move, DOG_SPEED)
        chase = _closing(dog.x, dog.y, x, y, cat.x, cat.y)
        terms = (
            chase,
            chase * closeness,
            _closing(dog.x, dog.y, x, y, (cat.x + EXIT_X) / 2, (cat.y + EXIT_Y) / 2),
            -_closing(dog.x, dog.y, x, y, other.x, other.y) * crowding,
            1.0 if move == opposite(dog.heading) else 0.0,
            cat.mood * chase,
            uniform(state.dog_rng),
        )
        for term in range(len(terms)):
            state.scores[move] += weights[term] * terms[term]


@inlined
def _closing(from_x: float, from_y: float, x: float, y: float, goal_x: float, goal_y: float) -> float:
    """From 1 for a move straight at the goal to -1 for one straight away."""
    return (length(goal_x - from_x, goal_y - from_y) - length(goal_x - x, goal_y - y)) / DOG_SPEED
