"""The three scripted players of Yannakakis and Hallam (2004). Each builds on the one before."""

import math

from sparring.games.pacman.engine.board import EMPTY, FAR, WALL, Board
from sparring.games.pacman.engine.senses import food_in_sight, is_watched, threat_distance, threat_in_sight
from sparring.games.pacman.engine.state import State
from sparring.games.pacman.engine.styled import styled_move
from sparring.simulators.kernels.batch import STAY
from sparring.simulators.kernels.decorators import inlined
from sparring.simulators.kernels.rng import draw, draw_best, pick

BOTS = ("cost-based", "rule-based", "advanced", "random", "conqueror", "manager", "wanderer")
COST_BASED, RULE_BASED, ADVANCED, RANDOM, FIRST_STYLE = range(5)

FOOD_COST, EMPTY_COST, BESIDE_GHOST_COST, GHOST_COST = 0, 10, 50, 100


@inlined
def bot_move(board: Board, state: State, bot: int) -> int:
    if bot == RANDOM:
        return pick(board.exits[state.now.cell], state.player_rng)
    if bot >= FIRST_STYLE:
        return styled_move(board, state, bot - FIRST_STYLE)
    if bot == ADVANCED and is_watched(board, state):
        _weigh_escapes(board, state)
        return draw(state.scores, state.player_rng)
    all_empty = _score_neighbours(board, state)
    if bot != COST_BASED and all_empty:
        _weigh_food(board, state)
        return draw(state.scores, state.player_rng)
    return draw_best(state.scores, state.player_rng)


@inlined
def _score_neighbours(board: Board, state: State) -> bool:
    """Score each move by minus its cost. True if there is nothing but empty cells around."""
    all_empty = True
    ghost_near = threat_distance(board, state, state.now.cell) <= 2
    for move in range(STAY):
        cell = board.neighbour[state.now.cell, move]
        state.scores[move] = -math.inf
        if cell != WALL:
            cost = _cost(board, state, cell, ghost_near)
            state.scores[move] = -cost
            all_empty &= cost == EMPTY_COST
    return all_empty


@inlined
def _cost(board: Board, state: State, cell: int, ghost_near: bool) -> int:
    threat = threat_distance(board, state, cell) if ghost_near else FAR
    if threat <= 1:
        return BESIDE_GHOST_COST if threat else GHOST_COST
    return EMPTY_COST if state.food[cell] == EMPTY else FOOD_COST


@inlined
def _weigh_food(board: Board, state: State) -> None:
    """Odds of 1 / distance to the food in sight; none in sight counts as FAR."""
    state.scores[STAY] = 0
    for move in range(STAY):
        is_open = board.neighbour[state.now.cell, move] != WALL
        state.scores[move] = 1 / food_in_sight(board, state, move) if is_open else 0.0


@inlined
def _weigh_escapes(board: Board, state: State) -> None:
    """Odds of the distance to the ghost in sight; none counts as the maze's length."""
    state.scores[STAY] = 0
    for move in range(STAY):
        state.scores[move] = 0
        if board.neighbour[state.now.cell, move] != WALL:
            threat = threat_in_sight(board, state, move)
            state.scores[move] = min(threat, max(board.width, board.height))
