"""How a ghost picks its move. A packed brain is a tag followed by its weights."""

import math

from sparring.core.arrays import Floats
from sparring.core.kernel import kernel
from sparring.core.luck import draw_best, first_best
from sparring.games.pacman.engine.board import DX, DY, OPPOSITE, STAY, WALL, Board
from sparring.games.pacman.engine.hunter import score_as_hunter
from sparring.games.pacman.engine.senses import manhattan
from sparring.games.pacman.engine.state import Record, State

RANDOM, FOLLOWER, NEAR_OPTIMAL, NETWORK, HUNTER = range(5)

# The paper's network. Each neuron's weights are followed by its bias, hidden neurons first.
INPUTS, HIDDEN, OUTPUTS = 4, 5, 4
FIRST_OUTPUT_WEIGHT = HIDDEN * (INPUTS + 1)
NETWORK_SIZE = FIRST_OUTPUT_WEIGHT + OUTPUTS * (HIDDEN + 1)
BRAIN_SIZE = 1 + NETWORK_SIZE

ILLEGAL = -math.inf


@kernel
def ghost_move(board: Board, state: State, brain: Floats, index: int) -> int:
    ghost = state.ghosts[index]
    tag = RANDOM if ghost.scared else int(brain[0])
    if not _list_legal_moves(board, state, ghost):
        return STAY
    if tag == HUNTER:
        score_as_hunter(board, state, brain[1:], index)
        return first_best(state.scores)
    if tag == NETWORK:
        _score_as_network(board, state, brain[1:], index)
        return first_best(state.scores)
    if tag == FOLLOWER:
        _score_along(state, *_offset(board, ghost.cell, state.now.cell))
    elif tag == NEAR_OPTIMAL:
        player_x, player_y = _offset(board, ghost.cell, state.now.cell)
        other_x, other_y = _offset(board, ghost.cell, _closest_other(board, state, index))
        _score_along(state, _force(player_x, other_x, board.width), _force(player_y, other_y, board.height))
    return draw_best(state.scores, state.ghost_luck)


@kernel
def _list_legal_moves(board: Board, state: State, ghost: Record) -> bool:
    """Score legal moves 0 and the rest ILLEGAL. False for a ghost that is walled in."""
    exits = 0
    for move in range(STAY):
        is_open = board.neighbour[ghost.cell, move] != WALL
        state.scores[move] = 0.0 if is_open else ILLEGAL
        exits += is_open
    state.scores[STAY] = ILLEGAL
    if exits > 1 and ghost.heading != STAY and (ghost.scared or not board.rules.ghosts_reverse):
        state.scores[OPPOSITE[ghost.heading]] = ILLEGAL
    return exits > 0


@kernel
def _offset(board: Board, own: int, other: int) -> tuple[float, float]:
    return float(board.x[other] - board.x[own]), float(board.y[other] - board.y[own])


@kernel
def _closest_other(board: Board, state: State, index: int) -> int:
    """The cell of the closest other ghost; a lone ghost senses itself."""
    own = state.ghosts[index].cell
    closest, least = own, board.width + board.height
    for other in range(len(state.ghosts)):
        apart = manhattan(board, own, state.ghosts[other].cell)
        if other != index and apart < least:
            closest, least = state.ghosts[other].cell, apart
    return int(closest)


@kernel
def _score_along(state: State, x: float, y: float) -> None:
    """Prefer the stronger axis of a pull and, where that is walled, the weaker."""
    for move in range(STAY):
        state.scores[move] += x * DX[move] + y * DY[move]


@kernel
def _force(player: float, other: float, length: int) -> float:
    """Along one axis: attraction to the player less repulsion from the closest ghost (the 2004 paper)."""
    attraction = math.sqrt(math.sqrt(1 - abs(player) / length))
    repulsion = (1 - abs(other - 1) / length) ** 10
    return ((player > 0) - (player < 0)) * attraction - ((other > 0) - (other < 0)) * repulsion


@kernel
def _score_as_network(board: Board, state: State, weights: Floats, index: int) -> None:
    """The outputs' own sigmoid is left out: it cannot change which is highest."""
    own = state.ghosts[index].cell
    player_x, player_y = _offset(board, own, state.now.cell)
    other_x, other_y = _offset(board, own, _closest_other(board, state, index))
    inputs = (
        0.5 * (player_x / board.width + 1),
        0.5 * (player_y / board.height + 1),
        0.5 * (other_x / board.width + 1),
        0.5 * (other_y / board.height + 1),
    )
    for neuron in range(HIDDEN):
        total = weights[neuron * (INPUTS + 1) + INPUTS]
        for source in range(INPUTS):
            total += weights[neuron * (INPUTS + 1) + source] * inputs[source]
        activity = 1 / (1 + math.exp(-total))
        for move in range(OUTPUTS):
            state.scores[move] += weights[FIRST_OUTPUT_WEIGHT + move * (HIDDEN + 1) + neuron] * activity
    for move in range(OUTPUTS):
        state.scores[move] += weights[FIRST_OUTPUT_WEIGHT + move * (HIDDEN + 1) + HIDDEN]
