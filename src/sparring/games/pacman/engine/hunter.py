"""The hunter: a brain that knows the maze, and scores each move as a weighted sum of nine terms."""

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.kernel import kernel
from sparring.core.luck import uniform
from sparring.games.pacman.engine.board import OPPOSITE, STAY, WALL, Board
from sparring.games.pacman.engine.senses import closing
from sparring.games.pacman.engine.state import State

TERMS = ("chase", "pounce", "ambush", "flank", "spread", "explore", "reverse", "opening", "whim")

CLOSE_RANGE = 10  # cells within which the player counts as close
DETOUR = 8  # extra cells that make a route count as different from another ghost's
COLD_TRAIL = 60  # ghost moves after which a cell counts as unexplored again


@kernel
def score_as_hunter(board: Board, state: State, weights: Floats, index: int) -> None:
    now, ghost = state.now, state.ghosts[index]
    closeness = max(0.0, 1 - board.distance[now.cell, ghost.cell] / CLOSE_RANGE)
    earliness = max(0.0, 1 - (now.life_step / (board.t_min + 1)) ** 4)
    ahead_of_player = board.junction[now.cell, now.heading]
    for move in range(STAY):
        cell = board.neighbour[ghost.cell, move]
        if cell == WALL:
            continue
        chase = float(closing(board, ghost.cell, cell, now.cell))
        flank, spread = _teamwork(board, state, index, cell)
        terms = (
            chase,
            chase * closeness,
            float(closing(board, ghost.cell, cell, ahead_of_player)),
            flank,
            spread,
            min(1.0, (now.step - state.footprints[cell]) / (COLD_TRAIL * board.rules.ghost_period)),
            np.float64(move == OPPOSITE[ghost.heading]),
            chase * closeness * earliness,
            uniform(state.ghost_luck),
        )
        for term in range(len(terms)):
            state.scores[move] += weights[term] * terms[term]


@kernel
def _teamwork(board: Board, state: State, index: int, cell: int) -> tuple[float, float]:
    """How far a move leaves the routes of ghosts nearer the player, and how far it leaves the ghosts."""
    own, to_player = state.ghosts[index].cell, board.distance[state.now.cell]
    flank = spread = 0.0
    for other in range(len(state.ghosts)):
        theirs = state.ghosts[other].cell
        if other == index:
            continue
        to_them = board.distance[theirs]
        spread += 4 * (to_them[cell] - to_them[own]) / (4 + to_them[own])
        if to_player[theirs] < to_player[own]:
            detour_before = to_them[own] + to_player[theirs] - to_player[own]
            detour_after = to_them[cell] + to_player[theirs] - to_player[cell]
            flank += (min(detour_after, DETOUR) - min(detour_before, DETOUR)) / 2
    return flank, spread
