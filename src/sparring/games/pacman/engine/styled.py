"""Bots that play in Cowley's three styles, by rules of thumb that share nothing with the models of them."""

import math

from sparring.games.pacman.engine.board import FAR, PELLET, PILL, WALL, Board
from sparring.games.pacman.engine.senses import closing, is_threat, nearest_prey, threat_distance
from sparring.games.pacman.engine.state import State
from sparring.simulators.kernels.batch import STAY, opposite
from sparring.simulators.kernels.decorators import inlined
from sparring.simulators.kernels.rng import first_best, uniform

# For the conqueror, the manager and the wanderer.
CHASE_RANGE = (FAR - 1, 5, 0)
COMPANY = (3, 1, 0)  # ghosts that must be near before it takes a pill

NEAR = 9


@inlined
def styled_move(board: Board, state: State, style: int) -> int:
    now = state.now
    company = 0
    for ghost in state.ghosts:
        company += is_threat(ghost) and board.distance[now.cell, ghost.cell] <= NEAR
    wants_pill = company >= COMPANY[style]
    to_prey, prey = nearest_prey(board, state)
    target = prey if to_prey <= CHASE_RANGE[style] else _next_meal(board, state, wants_pill)
    state.scores[STAY] = -math.inf
    for move in range(STAY):
        cell = board.neighbour[now.cell, move]
        state.scores[move] = -math.inf
        if cell != WALL:
            danger = 4 * max(0, 3 - threat_distance(board, state, cell))
            wastes_pill = state.food[cell] == PILL and not wants_pill and cell != target
            whim = 2.2 * uniform(state.player_rng) - 0.8 * (move == opposite(now.heading))
            state.scores[move] = closing(board, now.cell, cell, target) - danger - 3.5 * wastes_pill + whim
    return first_best(state.scores)


@inlined
def _next_meal(board: Board, state: State, wants_pill: bool) -> int:
    """The nearest food that it wants or, when only pills are left, the nearest of those."""
    meal = here = state.now.cell
    for cell in board.nearest[here]:
        if state.food[cell] == PELLET or (state.food[cell] == PILL and wants_pill):
            return int(cell)
        if state.food[cell] == PILL and meal == here:
            meal = cell
    return int(meal)
