"""What a twin notices about each move, and how it chooses: a softmax over the weighted features."""

import math

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.kernel import kernel
from sparring.core.luck import draw, first_best
from sparring.core.simulator import Feature
from sparring.games.pacman.engine.board import EMPTY, FAR, OPPOSITE, PILL, STAY, WALL, Board
from sparring.games.pacman.engine.senses import (
    closing,
    food_in_sight,
    is_threat,
    is_watched,
    threat_distance,
    threat_in_sight,
)
from sparring.games.pacman.engine.state import State

# The typical weights are set by judgement, not fitted to anyone.
FEATURES = (
    Feature("stay", -4, 4),
    Feature("stay_on", 2, 2),
    Feature("stay_at_wall", 2, 2),
    Feature("keep_going", 0.5, 2),
    Feature("reverse", -1.5, 2),
    Feature("reverse_when_pressed", 0.5, 2),
    Feature("food", 1.5, 4),
    Feature("food_when_pressed", 0, 3),
    Feature("food_when_watched", 0, 4),
    Feature("pill_when_pressed", 0.5, 2),
    Feature("towards_food", 0.7, 2),
    Feature("food_in_sight", 0.3, 4),
    Feature("food_in_sight_distance", 0, 1),
    Feature("onto_threat", -3, 6),
    Feature("beside_threat", -2, 6),
    Feature("two_from_threat", -1, 3),
    Feature("at_threat_when_watched", 0, 6),
    Feature("away_from_threat", 1, 3),
    Feature("threat_in_sight", -0.5, 2),
    Feature("threat_in_sight_distance", 0, 1),
    Feature("cut_off", -1, 3),
    Feature("towards_prey", 1, 3),
)
FEATURE_COUNT = len(FEATURES)

PRESSED = 4  # a threat within this many cells


@kernel
def twin_move(board: Board, state: State, weights: Floats, features: Floats) -> int:
    describe_moves(board, state, features)
    for move in range(STAY + 1):
        utility = -math.inf
        if board.neighbour[state.now.cell, move] != WALL:
            utility = 0.0
            for feature in range(FEATURE_COUNT):
                utility += weights[feature] * features[move, feature]
        state.scores[move] = utility
    best = state.scores[first_best(state.scores)]
    for move in range(STAY + 1):
        state.scores[move] = math.exp(state.scores[move] - best) if state.scores[move] > -math.inf else 0.0
    return draw(state.scores, state.player_luck)


@kernel
def describe_moves(board: Board, state: State, features: Floats) -> None:
    """Fill `features[move]` for each legal move, in the order of FEATURES."""
    now = state.now
    threat_now = threat_distance(board, state, now.cell)
    pressed = threat_now <= PRESSED
    watched = is_watched(board, state)
    calm = not watched and threat_now > 2
    nearest_food = _nearest_food(board, state)
    for move in range(STAY + 1):
        cell = board.neighbour[now.cell, move]
        if cell == WALL:
            continue
        stay, reverse, food = move == STAY, move == OPPOSITE[now.heading], state.food[cell] != EMPTY
        threat = threat_distance(board, state, cell)
        threat_seen = threat_in_sight(board, state, move) if watched else FAR
        searching = calm and board.distance[now.cell, nearest_food] > 1
        food_seen = food_in_sight(board, state, move) if searching else FAR
        row = (
            np.float64(stay),
            np.float64(stay and now.still > 0),
            np.float64(stay and board.neighbour[now.cell, now.heading] == WALL),
            np.float64(move == now.heading and not stay),
            np.float64(reverse),
            np.float64(reverse and pressed),
            np.float64(food),
            np.float64(food and pressed),
            np.float64(food and watched),
            np.float64(state.food[cell] == PILL and pressed),
            np.float64(closing(board, now.cell, cell, nearest_food) > 0),
            np.float64(food_seen != FAR),
            math.log(food_seen) if food_seen != FAR else 0.0,
            np.float64(threat == 0),
            np.float64(threat == 1),
            np.float64(threat == 2),
            np.float64(threat <= 1 and watched),
            3 * (threat - threat_now) / (2 + threat_now),
            np.float64(threat_seen != FAR),
            math.log(threat_seen) if threat_seen != FAR else 0.0,
            np.float64(_is_cut_off(board, state, move)),
            _towards_prey(board, state, cell),
        )
        for feature in range(FEATURE_COUNT):
            features[move, feature] = row[feature]


@kernel
def _nearest_food(board: Board, state: State) -> int:
    for rank in range(len(state.food)):
        cell = board.nearest[state.now.cell, rank]
        if state.food[cell] != EMPTY:
            return int(cell)
    return int(state.now.cell)


@kernel
def _is_cut_off(board: Board, state: State, move: int) -> bool:
    """Whether a threat can be at the next junction that way, or in the corridor, before the player."""
    here = state.now.cell
    junction = board.junction[here, move]
    steps = board.distance[junction, here]
    for ghost in state.ghosts:
        if is_threat(ghost) and board.distance[junction, ghost.cell] * board.rules.ghost_period <= steps + 1:
            return move != STAY
    return False


@kernel
def _towards_prey(board: Board, state: State, cell: int) -> float:
    here, pull, nearest = state.now.cell, 0.0, FAR
    for ghost in state.ghosts:
        apart = board.distance[here, ghost.cell]
        if ghost.scared and apart < nearest:
            pull, nearest = 5 * closing(board, here, cell, ghost.cell) / (4 + apart), apart
    return pull
