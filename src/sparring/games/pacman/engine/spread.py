"""Where each ghost may be over the next few steps, if it wanders at random, as Cowley's players assume."""

from typing import NamedTuple

import numpy as np

from sparring.core.arrays import Floats, Ints
from sparring.games.pacman.engine.board import WALL, Board
from sparring.games.pacman.engine.state import State
from sparring.simulators.kernels.batch import STAY, Record, opposite
from sparring.simulators.kernels.decorators import inlined


class Spread(NamedTuple):
    """For each ghost and step ahead, a list of possibilities."""

    size: Ints  # [ghost, ahead]
    cell: Ints  # [ghost, ahead, possibility]
    heading: Ints
    chance: Floats
    listed_at: Ints  # [cell, heading]: where in the list being built this pair may already be


def blank_spread(board: Board, depth: int) -> Spread:
    within_reach = 2 * depth * (depth + 1) + 1
    shape = (len(board.ghost_starts), depth + 1, within_reach * (STAY + 1))
    whole = [np.zeros(size, np.int64) for size in (shape[:2], shape, shape, board.neighbour.shape)]
    return Spread(whole[0], whole[1], whole[2], np.zeros(shape), whole[3])


@inlined
def spread_ghosts(board: Board, state: State, spread: Spread) -> None:
    for index in range(len(state.ghosts)):
        ghost = state.ghosts[index]
        spread.size[index, 0] = 0
        _add(spread, index, 0, ghost.cell, ghost.heading, 1.0)
        for ahead in range(1, spread.size.shape[1]):
            _advance(board, state, spread, ghost, index, ahead)


@inlined
def _advance(board: Board, state: State, spread: Spread, ghost: Record, index: int, ahead: int) -> None:
    rules, scared = board.rules, max(ghost.scared - ahead + 1, 0)
    is_due = (
        scared % rules.scared_period == 0
        if scared
        else (state.now.life_step + ahead) % rules.ghost_period < 1
    )
    spread.size[index, ahead] = 0
    for one in range(spread.size[index, ahead - 1]):
        cell, heading = spread.cell[index, ahead - 1, one], spread.heading[index, ahead - 1, one]
        chance, exits = spread.chance[index, ahead - 1, one], 0
        for move in range(STAY):
            exits += board.neighbour[cell, move] != WALL
        if not is_due or ghost.resting >= ahead or not exits:
            _add(spread, index, ahead, cell, heading, chance)
            continue
        back = opposite(heading)
        barred = exits > 1 and heading != STAY and (scared > 0 or not rules.ghosts_reverse)
        for move in range(STAY):
            if board.neighbour[cell, move] != WALL and not (barred and move == back):
                _add(spread, index, ahead, board.neighbour[cell, move], move, chance / (exits - barred))


@inlined
def _add(spread: Spread, index: int, ahead: int, cell: int, heading: int, chance: float) -> None:
    at, count = spread.listed_at[cell, heading], spread.size[index, ahead]
    if at < count and spread.cell[index, ahead, at] == cell and spread.heading[index, ahead, at] == heading:
        spread.chance[index, ahead, at] += chance
        return
    spread.cell[index, ahead, count], spread.heading[index, ahead, count] = cell, heading
    spread.chance[index, ahead, count], spread.listed_at[cell, heading] = chance, count
    spread.size[index, ahead] += 1
