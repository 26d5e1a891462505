"""The rules. The Cat moves first, then each Dog in turn."""

import numpy as np

from sparring.core.arrays import Floats, Seeds
from sparring.core.round import CAUGHT, TIMEOUT, UNKNOWN, WON
from sparring.games.dead_end.engine import field
from sparring.games.dead_end.engine.dogs import dog_move
from sparring.games.dead_end.engine.field import RADIUS, SIZE, State, ahead, length, open_moves
from sparring.simulators.kernels.batch import STAY, Record
from sparring.simulators.kernels.decorators import inlined
from sparring.simulators.kernels.rng import uniform

GRAIN = 16  # start places are whole sixteenths, so every place is exact in a log
SURVIVAL_POINTS, ESCAPE_POINTS = 50, 100  # escaping also earns a point for each step left


@inlined
def start(state: State, seed: np.uint64) -> None:
    now = state.now
    state.cat_rng[0], state.dog_rng[0] = seed, ~seed
    state.visits[:] = 0
    now.step = now.score = now.still = 0
    now.outcome, now.heading = UNKNOWN, STAY
    now.x, now.y = _somewhere(SIZE, state.dog_rng), SIZE - RADIUS
    now.mood = 2 * uniform(state.dog_rng) - 1
    for dog in state.dogs:
        dog.x = dog.last_x = _somewhere(SIZE, state.dog_rng)
        dog.y = dog.last_y = _somewhere(SIZE // 2, state.dog_rng)
        dog.heading, dog.closed = STAY, 0


@inlined
def _somewhere(span: int, rng: Seeds) -> float:
    return RADIUS + int(uniform(rng) * ((span - 1) * GRAIN + 1)) / GRAIN


@inlined
def step(state: State, brains: Floats, move: int) -> None:
    now = state.now
    state.moves[now.step] = move
    now.step += 1
    move_cat(state, move)
    if abs(now.x - field.EXIT_X) <= field.EXIT_REACH and now.y <= field.EXIT_Y:
        now.outcome, now.score = WON, ESCAPE_POINTS + field.TIMEOUT - now.step
    for dog in state.dogs:
        _meet(now, dog)
    for index in range(len(state.dogs)):
        if now.outcome == UNKNOWN:
            _move_dog(now, state.dogs[index], dog_move(state, brains[index], index))
    for dog in state.dogs:
        state.visits[int(dog.y) * SIZE + int(dog.x)] += 1
    if now.outcome == UNKNOWN and now.step == field.TIMEOUT:
        now.outcome, now.score = TIMEOUT, SURVIVAL_POINTS


@inlined
def move_cat(state: State, move: int) -> None:
    now = state.now
    for dog in state.dogs:
        dog.last_x, dog.last_y = dog.x, dog.y
    if open_moves(now) >> move & 1:
        now.x, now.y = ahead(now, move, field.CAT_SPEED)
        now.heading, now.still = move, 0
    else:
        now.still += 1


@inlined
def _move_dog(now: Record, dog: Record, move: int) -> None:
    x, y = ahead(dog, move, field.DOG_SPEED)
    dog.closed += abs(dog.x - now.x) + abs(dog.y - now.y) - abs(x - now.x) - abs(y - now.y)
    dog.x, dog.y, dog.heading = x, y, move
    _meet(now, dog)


@inlined
def _meet(now: Record, dog: Record) -> None:
    if now.outcome == UNKNOWN and length(dog.x - now.x, dog.y - now.y) < field.BITE:
        now.outcome = CAUGHT
