"""The field, and everything on it that changes. Places are centres, with y counted from the top."""

import math
from typing import NamedTuple

import numpy as np

from sparring.core.arrays import Floats, Ints, Seeds
from sparring.simulators.kernels.batch import DX, DY, STAY, Record, records
from sparring.simulators.kernels.decorators import inlined, pasted

SIZE, TIMEOUT = 16, 50
CAT_SPEED, DOG_SPEED = 1.0, 0.75  # cells a step
RADIUS = 0.5  # of every body
BITE = 0.75  # a Dog whose centre is nearer than this has the Cat
EXIT_X, EXIT_Y, EXIT_REACH = SIZE / 2, RADIUS, 1.0  # a gap in the top edge, this far to either side
FEATURE_COUNT = 13

NOW = {"step": int, "outcome": int, "score": int, "x": float, "y": float, "heading": int, "still": int}
NOW |= {"mood": float}  # how keen hunters are in this round, from -1 to 1
DOG = {"x": float, "y": float, "last_x": float, "last_y": float, "heading": int, "closed": float}


class State(NamedTuple):
    """One round or, with a first axis on all but the scratch space, many. `now` holds the Cat."""

    now: Record
    dogs: Record
    visits: Ints  # [cell]
    moves: Ints  # [step]: the Cat's
    cat_rng: Seeds
    dog_rng: Seeds
    scores: Floats  # [move]: scratch space
    features: Floats  # [move, feature]: the same


def blank_states(dogs: int, count: int) -> State:
    return State(
        now=records(count, **NOW),
        dogs=records((count, dogs), **DOG),
        visits=np.zeros((count, SIZE * SIZE), np.uint32),
        moves=np.full((count, TIMEOUT), STAY, np.int8),
        cat_rng=np.zeros((count, 1), np.uint64),
        dog_rng=np.zeros((count, 1), np.uint64),
        scores=np.zeros(STAY + 1),
        features=np.zeros((STAY + 1, FEATURE_COUNT)),
    )


@pasted
def one_of(states: State, index: int) -> State:
    return State(
        states.now[index],
        states.dogs[index],
        states.visits[index],
        states.moves[index],
        states.cat_rng[index],
        states.dog_rng[index],
        states.scores,
        states.features,
    )


@inlined
def ahead(actor: Record, move: int, speed: float) -> tuple[float, float]:
    """Where a move leads. The edges stop it short."""
    x, y = actor.x + speed * DX[move], actor.y + speed * DY[move]
    return min(max(x, RADIUS), SIZE - RADIUS), min(max(y, RADIUS), SIZE - RADIUS)


@inlined
def open_moves(actor: Record) -> int:
    """A bit for each of up, down, left and right."""
    far = SIZE - RADIUS
    return int((actor.y > RADIUS) + 2 * (actor.y < far) + 4 * (actor.x > RADIUS) + 8 * (actor.x < far))


@inlined
def length(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@inlined
def bar_closed_moves(actor: Record, scores: Floats) -> None:
    for move in range(STAY + 1):
        scores[move] = 0.0 if open_moves(actor) >> move & 1 else -math.inf
