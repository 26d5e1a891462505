"""The hunter: a brain that knows the maze, and scores each move as a weighted sum of a few terms."""

import numpy as np

from sparring.core.arrays import Floats
from sparring.games.pacman.engine.board import WALL, Board
from sparring.games.pacman.engine.senses import closing
from sparring.games.pacman.engine.state import State
from sparring.simulators.kernels.batch import STAY, Record, opposite
from sparring.simulators.kernels.decorators import inlined, kernel
from sparring.simulators.kernels.rng import GOLDEN, scramble, uniform

TERMS = (
    "chase",
    "pounce",
    "ambush",
    "flank",
    "spread",
    "explore",
    "reverse",
    "surge",
    "opening",
    "dither",
    "whim",
)

CLOSE_RANGE = 10  # cells within which the player counts as close
DETOUR = 8  # extra cells that make a route count as different from another ghost's
MOOD_SWINGS = 2  # in t_max steps
OPENING = 25  # steps for which a new life is left alone, or t_min if that is longer
SETTLED = 4  # moves after turning back before doing so again stops being dithering
COLD_TRAIL = 60  # ghost moves after which a cell counts as unexplored again


@inlined
def score_as_hunter(board: Board, state: State, weights: Floats, index: int) -> None:
    now, ghost = state.now, state.ghosts[index]
    closeness = max(0.0, 1 - board.distance[now.cell, ghost.cell] / CLOSE_RANGE)
    earliness = max(0.0, 1 - (now.life_step / (max(board.t_min, OPENING) + 1)) ** 4)
    mood = hunters_mood(board, now)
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
            np.float64(move == opposite(ghost.heading)),
            mood * chase * (1 + 3 * closeness),
            chase * closeness * earliness,
            np.float64(move == opposite(ghost.heading) and ghost.straight < SETTLED),
            uniform(state.ghost_rng),
        )
        for term in range(len(terms)):
            state.scores[move] += weights[term] * terms[term]


@kernel
def hunters_mood(board: Board, now: Record) -> float:
    """From -1 to 1, shared by all ghosts: it drifts evenly from one random level to the next."""
    phase: float = now.step * MOOD_SWINGS / board.rules.t_max
    swing = int(phase)
    before, after = _mood_level(now, swing), _mood_level(now, swing + 1)
    return before + (after - before) * (phase - swing)


@inlined
def _mood_level(now: Record, swing: int) -> float:
    return 2 * scramble(np.uint64(now.mood_key) + np.uint64(swing) * GOLDEN) - 1


@inlined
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
