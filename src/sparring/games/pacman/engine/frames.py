"""A round as frames, indexed [time, actor, CELL or STATE] with the player first: writing and reading them."""

import numpy as np

from sparring.core.arrays import Floats, Ints
from sparring.core.simulator import NO_MOVE, Choices
from sparring.games.pacman.engine.board import Board
from sparring.games.pacman.engine.lookahead import Horizon, look_ahead
from sparring.games.pacman.engine.state import State, one_of
from sparring.games.pacman.engine.step import move_player, respawn, send_home, start
from sparring.games.pacman.engine.twin import coasting_move, describe_moves, is_pressed
from sparring.simulators.kernels.batch import STAY, opposite
from sparring.simulators.kernels.decorators import inlined, kernel

CELL, STATE = range(2)
STATES = (None, "scared", "resting", "caught")
NORMAL, SCARED, RESTING, DYING = range(4)


@inlined
def record(state: State, frame: Ints) -> None:
    frame[0, CELL] = state.now.cell
    frame[0, STATE] = DYING if state.now.dying else NORMAL
    for index in range(len(state.ghosts)):
        ghost = state.ghosts[index]
        frame[1 + index, CELL] = ghost.cell
        frame[1 + index, STATE] = SCARED if ghost.scared else RESTING if ghost.resting else NORMAL


@kernel
def retrace(board: Board, states: State, frames: Ints, delay: int, choices: Choices) -> None:
    """Walk the player through the frames, noting what each step offered and the move made, or NO_MOVE."""
    state = one_of(states, 0)
    for time in range(len(choices.made)):
        _enter(board, state, frames, time)
        describe_moves(board, state, delay, choices.features[time])
        choices.coasting[time], choices.tense[time] = coasting_move(board, state), is_pressed(board, state)
        if state.now.heading != STAY:
            choices.backward[time, opposite(state.now.heading)] = True
        choices.made[time] = _leave(board, state, frames, time)


@kernel
def foresee(board: Board, states: State, frames: Ints, horizon: Horizon, outlooks: Floats) -> None:
    """The same walk, looking ahead from as many of the last steps as there are `outlooks`."""
    state, first = one_of(states, 0), len(frames) - 1 - len(outlooks)
    for time in range(len(frames) - 1):
        _enter(board, state, frames, time)
        if time >= first:
            look_ahead(board, state, horizon, outlooks[time - first])
        _leave(board, state, frames, time)


@inlined
def _enter(board: Board, state: State, frames: Ints, time: int) -> None:
    """Put everyone where the frame has them, working out the headings and timers that it leaves out."""
    if time == 0:
        start(board, state, np.uint64(0))
    state.now.cell = frames[time, 0, CELL]
    for index in range(len(state.ghosts)):
        ghost, actor = state.ghosts[index], frames[time, 1 + index]
        cell, shown = actor[CELL], actor[STATE]
        was_eaten = (ghost.scared > 1 and shown == NORMAL) or (ghost.scared > 0 and shown == RESTING)
        if was_eaten:  # if the player came to it, its own turn has used up a step of its rest
            send_home(ghost, board.rules.rest_steps + (ghost.cell != state.now.cell))
        if cell != ghost.cell:
            move = _move_between(board, ghost.cell, cell)
            ghost.cell, ghost.heading = cell, STAY if move == NO_MOVE else move
        ghost.scared = max(ghost.scared - 1, 1) if shown == SCARED else 0
        ghost.resting = max(ghost.resting - 1, 1) if shown == RESTING else 0


@inlined
def _leave(board: Board, state: State, frames: Ints, time: int) -> int:
    if frames[time, 0, STATE] == DYING:
        state.now.lives = max(state.now.lives - 1, 1)
        respawn(board, state)
        return NO_MOVE
    move = _move_between(board, state.now.cell, frames[time + 1, 0, CELL])
    if move != NO_MOVE:
        move_player(board, state, move)
    return move


@inlined
def _move_between(board: Board, here: int, there: int) -> int:
    for move in range(STAY + 1):
        if board.neighbour[here, move] == there:
            return move
    return NO_MOVE
