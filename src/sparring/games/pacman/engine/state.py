"""Everything that changes during a round."""

from typing import Any, NamedTuple

import numpy as np

from sparring.core.arrays import Floats, Ints, Seeds
from sparring.games.pacman.engine.board import Board

Record = Any  # NumPy records, whose fields kernels read and write as attributes

NOW = (
    "step",
    "life_step",  # steps since the player last appeared
    "outcome",
    "cell",
    "heading",  # the player's last move, STAY before the first
    "still",  # steps since the player moved
    "run",  # moves since the player last turned back
    "dying",  # caught on this step
    "lives",
    "score",
    "eaten",
    "food_left",
    "ghosts_eaten",  # since the last pill
    "searches",  # ever made in this state; see `searched`
    "mood_key",  # decides how the hunters' mood drifts in this round
)
GHOST = (
    "home",
    "cell",
    "before",  # its cell one step ago
    "earlier",  # two
    "earliest",  # and three
    "heading",
    "straight",  # moves since it last turned back
    "scared",  # steps left
    "resting",  # steps left
    "closed",  # distance to the player closed by its own moves: equation 7, the online fitness
)
LONG_AGO = -1_000_000


class State(NamedTuple):
    now: Record
    ghosts: Record
    food: Ints  # [cell]
    visits: Ints  # [cell]
    footprints: Ints  # [cell]: the step at which a ghost last entered it
    # Separate streams, so that a recorded trail meets the same ghosts as the player who left it.
    player_luck: Seeds
    ghost_luck: Seeds
    # Scratch space for whoever is choosing.
    scores: Floats  # [move]
    pending: Ints  # [cell]: a stack of cells to search from
    searched: Ints  # [cell]: the number of the last search that came by


def blank_state(board: Board) -> State:
    """Room for a round; `step.start` fills it."""
    cells = len(board.food)
    return State(
        now=_records(NOW, 1)[0],
        ghosts=_records(GHOST, len(board.ghost_starts)),
        food=np.zeros_like(board.food),
        visits=np.zeros(cells, np.int32),
        footprints=np.zeros(cells, np.int32),
        player_luck=np.zeros(1, np.uint64),
        ghost_luck=np.zeros(1, np.uint64),
        scores=np.zeros(5),
        pending=np.zeros(cells, np.int64),
        searched=np.zeros(cells, np.int64),
    )


def _records(fields: tuple[str, ...], count: int) -> Record:
    return np.zeros(count, np.dtype([(field, np.int64) for field in fields], align=True))
