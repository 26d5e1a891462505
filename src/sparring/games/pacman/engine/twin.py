"""What a twin notices about each move."""

import math

from sparring.core.arrays import Floats
from sparring.core.simulator import Feature
from sparring.games.pacman.engine.board import EMPTY, FAR, PILL, WALL, Board
from sparring.games.pacman.engine.senses import (
    closing,
    food_in_sight,
    is_watched,
    nearest_food,
    nearest_prey,
    safe_run,
    threat_distance,
    threat_in_sight,
)
from sparring.games.pacman.engine.state import State
from sparring.simulators.kernels.batch import STAY, opposite
from sparring.simulators.kernels.choosing import COASTS, SLIPS, attention, slip, think
from sparring.simulators.kernels.decorators import inlined

# The typical weights and spreads are rounded from fits to bots, and widened to leave room for people.
FEATURES = (
    Feature("stay", -6, 4),
    Feature("stay_on", 1, 2),
    Feature("stay_at_wall", 1, 2),
    Feature("stay_when_pressed", 0, 1.5),
    Feature("keep_going", 0, 1),
    Feature("reverse", -1.5, 2),
    Feature("reverse_again", 0.5, 1.5),
    Feature("reverse_after_stopping", 1, 1.5),
    Feature("reverse_when_pressed", 0.3, 1),
    Feature("food", 3, 3),
    Feature("food_when_pressed", -0.5, 2),
    Feature("food_when_watched", 0, 2),
    Feature("pill", 0, 1.5),
    Feature("pill_when_pressed", 0.5, 1.5),
    Feature("towards_food", 2, 2),
    Feature("towards_food_when_pressed", -0.5, 1.5),
    Feature("food_in_sight", 0.5, 2.5),
    Feature("within_1", -2.5, 5),
    Feature("within_2", -1, 2),
    Feature("within_3", -0.5, 2),
    Feature("onto_threat", -2, 3),
    Feature("within_1_when_watched", 0, 3),
    Feature("threat_in_sight", -0.5, 1.5),
    Feature("cut_off", -0.5, 2),
    Feature("trapped", 0, 1.5),
    Feature("towards_near_prey", 1, 2),
    Feature("towards_far_prey", 0.7, 1.5),
    Feature("food_in_sight_distance", 0, 1),
    Feature("away_from_threat", 0.5, 1.5),
    Feature("away_when_pressed", 0.3, 1),
    Feature("threat_in_sight_distance", 0, 1),
    Feature("cramped", -1.5, 2.5),
)

DELAYS = range(4)  # steps by which a player may see the ghosts late

# Cowley's three types, as the weights typical of each.
STYLES = {
    "Conqueror": {"towards_near_prey": 2.0, "towards_far_prey": 2.0},
    "Manager": {"towards_near_prey": 2.0, "towards_far_prey": 0.0},
    "Wanderer": {"towards_near_prey": 0.0, "towards_far_prey": 0.0},
}

PRESSED = 5  # a threat within this many cells
WARY = 14  # and near enough to look for a way out
ESCAPE = 12  # cells of safe running that count as one


@inlined
def twin_move(board: Board, state: State, weights: Floats) -> int:
    exits, rng = board.exits[state.now.cell], state.player_rng
    way = attention(weights, is_pressed(board, state), rng)
    if way == COASTS:
        return coasting_move(board, state)
    if way == SLIPS:
        return slip(exits, state.scores, rng)
    describe_moves(board, state, int(weights[-1]) & 3, state.features)
    return think(weights, state.features, exits, state.scores, rng)


@inlined
def is_pressed(board: Board, state: State) -> bool:
    return threat_distance(board, state, state.now.cell) <= PRESSED


@inlined
def coasting_move(board: Board, state: State) -> int:
    now = state.now
    return STAY if now.still or board.neighbour[now.cell, now.heading] == WALL else int(now.heading)


@inlined
def describe_moves(board: Board, state: State, delay: int, features: Floats) -> None:
    """Fill `features[move]` for each legal move, with the ghosts where they were `delay` steps ago."""
    _swap_with_past(state, delay)
    _describe_moves(board, state, features)
    _swap_with_past(state, delay)


@inlined
def _swap_with_past(state: State, delay: int) -> None:
    if delay:
        shift = 16 * (delay - 1)
        for ghost in state.ghosts:
            difference = (ghost.past >> shift ^ ghost.cell) & 0xFFFF
            ghost.cell ^= difference
            ghost.past ^= difference << shift


@inlined
def _describe_moves(board: Board, state: State, features: Floats) -> None:
    """In the order of FEATURES."""
    now = state.now
    threat_now = threat_distance(board, state, now.cell)
    pressed, wary, watched = threat_now <= PRESSED, threat_now <= WARY, is_watched(board, state)
    to_food, ways_to_food = nearest_food(board, state)
    to_prey, prey = nearest_prey(board, state)
    searching = not watched and threat_now > 2 and to_food > 1
    for move in range(STAY + 1):
        cell = board.neighbour[now.cell, move]
        if cell == WALL:
            continue
        stay, reverse, food = move == STAY, move == opposite(now.heading), state.food[cell] != EMPTY
        towards_food = to_food > 1 and ways_to_food >> move & 1 == 1
        towards_prey = to_prey != FAR and closing(board, now.cell, cell, prey) > 0
        threat = threat_distance(board, state, cell)
        threat_seen = threat_in_sight(board, state, move) if watched else FAR
        food_seen = food_in_sight(board, state, move) if searching else FAR
        run = safe_run(board, state, cell, ESCAPE) if wary and not stay else ESCAPE
        flags = (
            stay,
            stay and now.still > 0,
            stay and board.neighbour[now.cell, now.heading] == WALL,
            stay and pressed,
            move == now.heading and not stay,
            reverse,
            reverse and now.run < 2,
            reverse and now.still > 0,
            reverse and pressed,
            food,
            food and pressed,
            food and watched,
            state.food[cell] == PILL,
            state.food[cell] == PILL and pressed,
            towards_food,
            towards_food and pressed,
            food_seen != FAR,
            threat <= 1,
            threat <= 2,
            threat <= 3,
            threat == 0,
            threat <= 1 and watched,
            threat_seen != FAR,
            run < ESCAPE // 2,
            run < ESCAPE,
            towards_prey and to_prey <= PRESSED,
            towards_prey and to_prey > PRESSED,
        )
        amounts = (
            math.log(food_seen) if food_seen != FAR else 0.0,
            3 * (threat - threat_now) / (2 + threat_now),
            float((threat - threat_now) * pressed),
            math.log(threat_seen) if threat_seen != FAR else 0.0,
            1 - run / ESCAPE,
        )
        for index in range(len(flags)):
            features[move, index] = flags[index]
        for index in range(len(amounts)):
            features[move, len(flags) + index] = amounts[index]
