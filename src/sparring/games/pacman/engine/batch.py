"""Whole rounds, many in one call."""

import math
from typing import NamedTuple

from sparring.core.arrays import Floats, Ints, Seeds
from sparring.core.kernel import kernel
from sparring.core.round import UNKNOWN
from sparring.games.pacman.engine.board import STAY, Board
from sparring.games.pacman.engine.bots import BOTS, bot_move
from sparring.games.pacman.engine.frames import record
from sparring.games.pacman.engine.state import State
from sparring.games.pacman.engine.step import start, step
from sparring.games.pacman.engine.twin import twin_move

TWIN, TRAIL = len(BOTS), len(BOTS) + 1

# The columns of a round's summary. Each ghost's fitness follows them.
DURATION, OUTCOME, EATEN, SCORE, ENTROPY, VISITS, CELLS, FITNESS = range(8)


class Batch(NamedTuple):
    """Round number n plays setup n // len(seeds) with seed n % len(seeds)."""

    setups: Floats  # [setup, ghost, packed brain]
    seeds: Seeds
    player: int  # a bot's tag, TWIN or TRAIL
    twins: Floats  # [twin, feature]
    trail: Ints
    summaries: Floats  # [round, column]
    frames: Ints  # every round's, end to end; empty when not wanted
    first_frames: Ints  # [round]


@kernel
def play_rounds(board: Board, state: State, features: Floats, batch: Batch, first: int, last: int) -> None:
    now = state.now
    for number in range(first, last):
        brains, turn = batch.setups[number // len(batch.seeds)], number % len(batch.seeds)
        start(board, state, batch.seeds[turn])
        while True:
            if len(batch.frames):
                record(state, batch.frames[batch.first_frames[number] + now.step])
            if now.outcome != UNKNOWN:
                break
            if batch.player == TWIN:
                move = twin_move(board, state, batch.twins[turn % len(batch.twins)], features)
            elif batch.player == TRAIL:
                move = batch.trail[now.step] if now.step < len(batch.trail) else STAY
            else:
                move = bot_move(board, state, batch.player)
            step(board, state, brains, move)
        summarise(state, batch.summaries[number])


@kernel
def summarise(state: State, summary: Floats) -> None:
    visits = cells = 0
    crowding = 0.0
    for count in state.visits:
        visits += count
        cells += count > 0
        if count > 1:
            crowding += count * math.log(count)
    summary[ENTROPY] = max(0.0, math.log(visits) - crowding / visits) if visits else 0.0
    summary[VISITS], summary[CELLS] = visits, cells
    summary[DURATION], summary[OUTCOME] = state.now.step, state.now.outcome
    summary[EATEN], summary[SCORE] = state.now.eaten, state.now.score
    for index in range(len(state.ghosts)):
        summary[FITNESS + index] = state.ghosts[index].closed
