"""What every game's engine is asked, and how it answers."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sparring.core.arrays import Bools, Floats, Ints, Seeds
from sparring.simulators.kernels.decorators import inlined

Record = Any  # NumPy records, whose fields kernels read and write as attributes

MOVES = ("up", "down", "left", "right")
UP, DOWN, LEFT, RIGHT, STAY = range(5)
DX = (0, 0, -1, 1, 0)
DY = (-1, 1, 0, 0, 0)

# Who plays. A game's own bots count from 0.
TWIN, TRAIL = -1, -2
# A packed brain is one of these tags followed by its weights; a steered NPC's one weight is its move.
NETWORK, HUNTER, STEERED, FIRST_SCRIPT = range(4)
HEAVIEST = 200  # of a network's weights
# The columns of a round's summary. Each NPC's fitness follows them, and then the game's own measures.
DURATION, OUTCOME, ENTROPY, VISITS, CELLS, FITNESS = range(6)

CROWDING = np.array([count * math.log(count or 1) for count in range(1024)])


class Batch(NamedTuple):
    """Round n plays setup n // per_setup. It takes entry n % len(seeds) of the arrays that follow, which
    start again if they are shorter."""

    setups: Floats  # [setup, NPC, packed brain]
    per_setup: int
    player: int
    seeds: Seeds
    fresh: Bools  # whether to start a new round, or carry on from the state
    steps: Ints  # to play, at most
    twins: Floats  # [twin, feature]
    trails: Ints  # [trail, step]
    summaries: Floats  # [round, column]
    frames: NDArray[Any]  # every round's, end to end; empty when not wanted
    first_frames: Ints  # [round]


def records(shape: int | tuple[int, ...], **fields: Any) -> Record:
    return np.zeros(shape, np.dtype(list(fields.items()), align=True))


@inlined
def opposite(move: int) -> int:
    """That of staying is no move at all."""
    return move ^ 1


@inlined
def trail_move(batch: Batch, turn: int, step: int, stay: int) -> int:
    return int(batch.trails[turn % len(batch.trails), step]) if step < batch.trails.shape[1] else stay


@inlined
def summarise_visits(visits: Ints, summary: Floats) -> None:
    total = cells = 0
    crowding = 0.0
    for cell in range(len(visits)):
        count = visits[cell]
        total += count
        cells += count > 0
        crowding += CROWDING[count] if count < len(CROWDING) else count * math.log(count)
    summary[ENTROPY] = max(0.0, math.log(total) - crowding / total) if total else 0.0
    summary[VISITS], summary[CELLS] = total, cells
