"""The three scripted Cats, and what a twin notices about each move."""

import math

from sparring.core.arrays import Floats
from sparring.core.simulator import Feature
from sparring.games.dead_end.engine.field import (
    BITE,
    CAT_SPEED,
    DOG_SPEED,
    EXIT_X,
    EXIT_Y,
    RADIUS,
    SIZE,
    State,
    ahead,
    bar_closed_moves,
    length,
    open_moves,
)
from sparring.simulators.kernels.batch import DX, DY, STAY, opposite
from sparring.simulators.kernels.choosing import COASTS, SLIPS, attention, slip, think
from sparring.simulators.kernels.decorators import inlined
from sparring.simulators.kernels.rng import draw_best

BOTS = ("random", "exit-achieving", "potential-field")
RANDOM, EXIT_ACHIEVING, POTENTIAL_FIELD = range(3)
REPULSION = 1000

FEATURES = (
    Feature("stay", -4, 3),
    Feature("stay_on", 1, 2),
    Feature("keep_going", 0.5, 1.5),
    Feature("reverse", -0.5, 1.5),
    Feature("towards_exit", 1.5, 3),
    Feature("towards_exit_when_pressed", -0.3, 1.5),
    Feature("straightest_to_exit", 0.5, 4),
    Feature("away_from_dogs", 1, 3),
    Feature("furthest_from_dogs", 0.5, 4),
    Feature("away_when_pressed", 0.5, 1.5),
    Feature("within_reach", -1, 2),
    Feature("onto_dog", -1, 2),
    Feature("along_edge", 0, 1),
)
DELAYS = range(2)  # steps by which a player may see the Dogs late
STYLES = {
    "Sprinter": {"towards_exit": 2.5, "away_from_dogs": 0.0},
    "Dodger": {"towards_exit": 2.0, "away_from_dogs": 2.0},
    "Hider": {"towards_exit": 0.0, "away_from_dogs": 2.0},
}
PRESSED = 4  # a Dog within this many cells


@inlined
def bot_move(state: State, bot: int) -> int:
    cat = state.now
    bar_closed_moves(cat, state.scores)
    for move in range(STAY):
        if bot == EXIT_ACHIEVING:
            state.scores[move] += _along_exit(state, move)
        elif bot == POTENTIAL_FIELD:
            x, y = ahead(cat, move, CAT_SPEED)
            state.scores[move] -= length(EXIT_X - x, EXIT_Y - y) + REPULSION * _crowding(state, x, y, 0)
    return draw_best(state.scores, state.cat_rng)


@inlined
def _along_exit(state: State, move: int) -> float:
    return float((EXIT_X - state.now.x) * DX[move] + (EXIT_Y - state.now.y) * DY[move])


@inlined
def _crowding(state: State, x: float, y: float, delay: int) -> float:
    total = 0.0
    for dog in state.dogs:
        apart = abs(dog.last_x - x) + abs(dog.last_y - y) if delay else abs(dog.x - x) + abs(dog.y - y)
        total += 1 / max(apart, 1 / REPULSION)
    return total


@inlined
def _clearance(state: State, x: float, y: float, delay: int) -> float:
    least = math.inf
    for dog in state.dogs:
        least = min(least, length(dog.last_x - x, dog.last_y - y) if delay else length(dog.x - x, dog.y - y))
    return least


@inlined
def twin_move(state: State, weights: Floats) -> int:
    way = attention(weights, is_pressed(state), state.cat_rng)
    if way == COASTS:
        return coasting_move(state)
    if way == SLIPS:
        return slip(open_moves(state.now), state.scores, state.cat_rng)
    describe_moves(state, int(weights[-1]), state.features)
    return think(weights, state.features, open_moves(state.now), state.scores, state.cat_rng)


@inlined
def is_pressed(state: State) -> bool:
    return _clearance(state, state.now.x, state.now.y, 0) <= PRESSED


@inlined
def coasting_move(state: State) -> int:
    cat = state.now
    return int(cat.heading) if not cat.still and open_moves(cat) >> cat.heading & 1 else STAY


@inlined
def describe_moves(state: State, delay: int, features: Floats) -> None:
    """In the order of FEATURES, with the Dogs where they were `delay` steps ago."""
    cat = state.now
    clearance, crowding = _clearance(state, cat.x, cat.y, delay), _crowding(state, cat.x, cat.y, delay)
    pressed, straightest, least = clearance <= PRESSED, -math.inf, math.inf
    for move in range(STAY):
        if open_moves(cat) >> move & 1:
            x, y = ahead(cat, move, CAT_SPEED)
            straightest, least = (
                max(straightest, _along_exit(state, move)),
                min(least, _crowding(state, x, y, delay)),
            )
    for move in range(STAY + 1):
        x, y = ahead(cat, move, CAT_SPEED)
        gained = length(EXIT_X - cat.x, EXIT_Y - cat.y) - length(EXIT_X - x, EXIT_Y - y)
        clear, crowded, going = _clearance(state, x, y, delay), _crowding(state, x, y, delay), move != STAY
        described = (
            1.0 * (not going),
            1.0 * (not going and cat.still > 0),
            1.0 * (going and move == cat.heading),
            1.0 * (move == opposite(cat.heading)),
            gained,
            gained * pressed,
            1.0 * (going and _along_exit(state, move) == straightest),
            min(max(8 * (crowding / crowded - 1), -2.0), 2.0),
            1.0 * (going and crowded == least),
            (clear - clearance) * pressed,
            1.0 * (clear < BITE + DOG_SPEED),
            1.0 * (clear < BITE),
            1.0 * (min(x, y, SIZE - x, SIZE - y) <= RADIUS),
        )
        for index in range(len(described)):
            features[move, index] = described[index]
