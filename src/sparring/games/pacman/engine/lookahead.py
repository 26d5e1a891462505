"""Cowley's expected utility (formula 1), without his tree of joint futures.

Ghosts that wander independently need only a distribution each. Every feature adds over ghosts or over
pairs of them, so its expectation along a path of the player's is exact.
"""

import math
from typing import NamedTuple

import numpy as np

from sparring.core.arrays import Floats, Ints
from sparring.core.simulator import Feature
from sparring.games.pacman.engine.board import EMPTY, FAR, PELLET, PILL, WALL, Board
from sparring.games.pacman.engine.spread import Spread, blank_spread, spread_ghosts
from sparring.games.pacman.engine.state import State
from sparring.simulators.kernels.batch import STAY, opposite
from sparring.simulators.kernels.decorators import inlined

# The typical weights are set by hand for a Conqueror, as Cowley's were.
OUTLOOK = (
    Feature("dots", 1, 1),
    Feature("pills", -1, 2),
    Feature("reversals", -0.3, 1),
    Feature("dot_density", 0.3, 1),
    Feature("pill_potential", 1, 2),
    Feature("threat", -1, 2),
    Feature("threat_spread", -1, 2),
    Feature("lives_lost", -10, 5),
    Feature("prey", 3, 2),
    Feature("prey_bunch", 1, 2),
    Feature("prey_eaten", 5, 3),
)
DOTS, PILLS, REVERSALS, DOT_DENSITY, PILL_POTENTIAL = range(5)
THREAT, THREAT_SPREAD, LIVES_LOST, PREY, PREY_BUNCH, PREY_EATEN = range(5, 11)
OUTLOOK_SIZE = len(OUTLOOK)

DISCOUNT = 0.85  # per step ahead
IN_VIEW = 128  # the nearest cells, whose food counts towards density and potential


class Horizon(NamedTuple):
    """The weights, and room to search. The path under way has one entry per step ahead, from 0."""

    weights: Floats
    spread: Spread
    cell: Ints
    move: Ints  # the next one to try from there
    heading: Ints
    taken: Ints  # the food eaten on arriving
    pilled: Ints  # whether a pill was eaten there or before
    total: Floats  # [ahead, feature]
    # What a cell is like at a given time is the same on most paths, so it is worked out once.
    known: Ints  # [ahead, cell, pilled]: the number of the search that did
    prospect: Floats  # [ahead, cell, pilled, feature]
    sides: Floats  # [own or all ghosts so far, move]


def blank_horizon(board: Board, weights: Floats, depth: int) -> Horizon:
    cell, move, heading, taken, pilled = np.zeros((5, depth + 1), np.int64)
    places = (depth + 1, len(board.food), 2)
    return Horizon(
        np.array(weights, np.float64), blank_spread(board, depth), cell, move, heading, taken, pilled,
        total=np.zeros((depth + 1, OUTLOOK_SIZE)),
        known=np.zeros(places, np.int64),
        prospect=np.zeros((*places, OUTLOOK_SIZE)),
        sides=np.zeros((2, STAY + 1)),
    )  # fmt: skip


@inlined
def look_ahead(board: Board, state: State, horizon: Horizon, outlook: Floats) -> None:
    """Fill `outlook[move]` with the features of the best path that starts so. Only a first step may stand."""
    depth = len(horizon.cell) - 1
    state.searches[0] += 1
    spread_ghosts(board, state, horizon.spread)
    for move in range(STAY + 1):
        state.scores[move] = -math.inf
    horizon.cell[0], horizon.heading[0], horizon.move[0], ahead = state.now.cell, state.now.heading, 0, 0
    while ahead >= 0:
        move = horizon.move[ahead]
        horizon.move[ahead] += 1
        if ahead == depth:
            _keep_if_best(state, horizon, outlook)
        if ahead == depth or move >= STAY + (ahead == 0):
            ahead -= 1
        elif board.neighbour[horizon.cell[ahead], move] != WALL:
            ahead += 1
            _extend(board, state, horizon, ahead, move)


@inlined
def _extend(board: Board, state: State, horizon: Horizon, ahead: int, move: int) -> None:
    cell, heading = board.neighbour[horizon.cell[ahead - 1], move], horizon.heading[ahead - 1]
    food = EMPTY if move == STAY else state.food[cell]
    for earlier in range(1, ahead):
        if horizon.cell[earlier] == cell and horizon.taken[earlier] != EMPTY:
            food = EMPTY
    pilled = int(horizon.pilled[ahead - 1] or food == PILL)
    horizon.cell[ahead], horizon.move[ahead], horizon.taken[ahead], horizon.pilled[ahead] = (
        cell,
        0,
        food,
        pilled,
    )
    horizon.heading[ahead] = heading if move == STAY else move

    prospect = horizon.prospect[ahead, cell, pilled]
    if horizon.known[ahead, cell, pilled] != state.searches[0]:
        horizon.known[ahead, cell, pilled] = state.searches[0]
        _weigh_up(board, state, horizon, ahead, prospect)
    prospect[DOTS], prospect[PILLS], prospect[REVERSALS] = (
        food == PELLET,
        food == PILL,
        move == opposite(heading),
    )
    discount = DISCOUNT ** (ahead - 1)
    for feature in range(OUTLOOK_SIZE):
        horizon.total[ahead, feature] = horizon.total[ahead - 1, feature] + discount * prospect[feature]


@inlined
def _keep_if_best(state: State, horizon: Horizon, outlook: Floats) -> None:
    first, total, utility = horizon.move[0] - 1, horizon.total[len(horizon.cell) - 1], 0.0
    for feature in range(OUTLOOK_SIZE):
        utility += horizon.weights[feature] * total[feature]
    if utility > state.scores[first] + 1e-9:
        state.scores[first] = utility
        for feature in range(OUTLOOK_SIZE):
            outlook[first, feature] = total[feature]


@inlined
def _weigh_up(board: Board, state: State, horizon: Horizon, ahead: int, prospect: Floats) -> None:
    """The expected features of being at the path's end, this many steps from now."""
    cell, own, others = horizon.cell[ahead], horizon.sides[0], horizon.sides[1]
    for feature in range(OUTLOOK_SIZE):
        prospect[feature] = 0
    for side in range(STAY + 1):
        others[side] = 0
    for index in range(len(state.ghosts)):
        ghost = state.ghosts[index]
        if ghost.resting >= ahead:
            continue
        closeness, meetings = _approach(board, horizon.spread, index, ahead, cell, own)
        if horizon.pilled[ahead] or ghost.scared >= ahead:
            prospect[PREY_BUNCH] += closeness * prospect[PREY]
            prospect[PREY] += closeness
            prospect[PREY_EATEN] += meetings
            continue
        for side in range(STAY + 1):
            prospect[THREAT_SPREAD] += own[side] * (prospect[THREAT] - others[side])
            others[side] += own[side]
        prospect[THREAT] += closeness
        prospect[LIVES_LOST] += meetings / state.now.lives

    to_pill = FAR
    for other in board.nearest[cell, :IN_VIEW]:
        apart = board.distance[cell, other]
        if state.food[other] == PELLET:
            prospect[DOT_DENSITY] += 1 / (1 + apart) ** 2
        elif state.food[other] == PILL:
            to_pill = min(to_pill, apart)
    prospect[PILL_POTENTIAL] = prospect[THREAT] / (1 + to_pill) if to_pill != FAR else 0.0


@inlined
def _approach(
    board: Board, spread: Spread, index: int, ahead: int, cell: int, sides: Floats
) -> tuple[float, float]:
    """A ghost's expected closeness, also split into `sides` by the way to it, and its expected meetings."""
    closeness = meetings = 0.0
    for side in range(STAY + 1):
        sides[side] = 0
    for one in range(spread.size[index, ahead]):
        theirs, chance = spread.cell[index, ahead, one], spread.chance[index, ahead, one]
        apart, side = board.distance[cell, theirs], STAY
        for move in range(STAY - 1, -1, -1):
            if (
                board.neighbour[cell, move] != WALL
                and board.distance[board.neighbour[cell, move], theirs] < apart
            ):
                side = move
        sides[side] += chance * 2 / (2 + apart)
        closeness += chance * 2 / (2 + apart)
        meetings += chance * (apart == 0)
    for one in range(spread.size[index, ahead - 1]):  # the player moves first, and may walk into it
        meetings += spread.chance[index, ahead - 1, one] * (spread.cell[index, ahead - 1, one] == cell)
    return closeness, meetings
