"""What anyone in the maze can tell by looking."""

from sparring.core.kernel import kernel
from sparring.games.pacman.engine.board import EMPTY, FAR, UNSEEN, WALL, Board
from sparring.games.pacman.engine.state import Record, State


@kernel
def manhattan(board: Board, one: int, other: int) -> int:
    return int(abs(board.x[one] - board.x[other]) + abs(board.y[one] - board.y[other]))


@kernel
def closing(board: Board, here: int, there: int, target: int) -> int:
    """1 if stepping from here to there shortens the path to the target, -1 if it lengthens it."""
    return int(board.distance[target, here] - board.distance[target, there])


@kernel
def is_threat(ghost: Record) -> bool:
    return not (ghost.scared or ghost.resting)


@kernel
def threat_distance(board: Board, state: State, cell: int) -> int:
    nearest = FAR
    for ghost in state.ghosts:
        if is_threat(ghost):
            nearest = min(nearest, board.distance[cell, ghost.cell])
    return nearest


@kernel
def is_watched(board: Board, state: State) -> bool:
    """Whether any threat is in a straight line from the player."""
    watched = False
    for ghost in state.ghosts:
        watched |= board.bearing[state.now.cell, ghost.cell] != UNSEEN and is_threat(ghost)
    return watched


@kernel
def threat_in_sight(board: Board, state: State, move: int) -> int:
    """How far away the nearest threat is in a straight line from the player, or FAR."""
    cell, nearest = state.now.cell, FAR
    for ghost in state.ghosts:
        if board.bearing[cell, ghost.cell] == move and is_threat(ghost):
            nearest = min(nearest, manhattan(board, cell, ghost.cell))
    return nearest


@kernel
def food_in_sight(board: Board, state: State, move: int) -> int:
    """How far away the nearest food is in a straight line from the player, or FAR."""
    here = state.now.cell
    cell = board.neighbour[here, move]
    while cell != WALL and board.bearing[here, cell] == move:
        if state.food[cell] != EMPTY:
            return manhattan(board, here, cell)
        cell = board.neighbour[cell, move]
    return FAR
