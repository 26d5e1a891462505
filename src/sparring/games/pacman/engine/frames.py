"""A round as frames, indexed [time, actor, CELL or STATE] with the player first: writing and reading them."""

import numpy as np

from sparring.core.arrays import Ints
from sparring.core.kernel import kernel
from sparring.core.simulator import Choices
from sparring.games.pacman.engine.board import STAY, Board
from sparring.games.pacman.engine.state import State
from sparring.games.pacman.engine.step import move_player, respawn, start
from sparring.games.pacman.engine.twin import coasting_move, describe_moves, is_pressed

CELL, STATE = range(2)
STATES = (None, "scared", "resting", "caught")
NORMAL, SCARED, RESTING, DYING = range(4)
NO_MOVE = -1


@kernel
def record(state: State, frame: Ints) -> None:
    frame[0, CELL] = state.now.cell
    frame[0, STATE] = DYING if state.now.dying else NORMAL
    for index in range(len(state.ghosts)):
        ghost = state.ghosts[index]
        frame[1 + index, CELL] = ghost.cell
        frame[1 + index, STATE] = SCARED if ghost.scared else RESTING if ghost.resting else NORMAL


@kernel
def retrace(board: Board, state: State, frames: Ints, choices: Choices) -> None:
    """Walk the player through the frames, noting what each step offered and the move made, or NO_MOVE."""
    start(board, state, np.uint64(0))
    for time in range(len(choices.made)):
        state.now.cell = frames[time, 0, CELL]
        for index in range(len(state.ghosts)):
            ghost = state.ghosts[index]
            ghost.cell = frames[time, 1 + index, CELL]
            ghost.scared = frames[time, 1 + index, STATE] == SCARED
            ghost.resting = frames[time, 1 + index, STATE] == RESTING
        choices.made[time] = NO_MOVE
        if frames[time, 0, STATE] == DYING:
            respawn(board, state)
            continue
        describe_moves(board, state, choices.features[time])
        choices.coasting[time], choices.tense[time] = coasting_move(board, state), is_pressed(board, state)
        for move in range(STAY + 1):
            if board.neighbour[state.now.cell, move] == frames[time + 1, 0, CELL]:
                choices.made[time] = move
        if choices.made[time] != NO_MOVE:
            move_player(board, state, choices.made[time])
