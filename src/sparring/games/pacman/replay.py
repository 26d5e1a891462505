"""A recorded round, as the choices that its player faced."""

import numpy as np

from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.errors import SparringError
from sparring.core.simulator import NO_MOVE, Choices, Trail
from sparring.games.pacman.engine.board import WALL, Board
from sparring.games.pacman.engine.frames import CELL, DYING, SCARED, STATE, foresee, retrace
from sparring.games.pacman.engine.lookahead import OUTLOOK, blank_horizon
from sparring.games.pacman.engine.state import blank_states
from sparring.games.pacman.engine.twin import DELAYS, FEATURES
from sparring.games.pacman.traces import Recording
from sparring.simulators.compiled.traces import check_jumps
from sparring.simulators.kernels.batch import STAY

FOOD = [feature.name for feature in FEATURES].index("food")
DEEPEST = 8  # steps; in an open room each one quadruples the work


class PacmanReplay:
    delays = DELAYS

    def __init__(self, board: Board, recording: Recording) -> None:
        self._board, self._frames, self._astray = board, recording.frames, recording.astray[:, 0]
        before, after = recording.frames[:-1], recording.frames[1:]
        alive: Bools = before[:, 0, STATE] != DYING  # respawning is no choice
        self._alive = alive
        self.steps = self.seen(delay=0)
        self.times: Floats = recording.times[:-1][alive]
        self.trail = Trail(np.full(len(alive), STAY))
        self.trail.moves[alive] = np.where(self.steps.made == NO_MOVE, STAY, self.steps.made)
        self.moved = self.steps.made != STAY
        self.situations = _situations(self.steps, before[alive, 0, CELL])
        self.hunting = (before[alive, 1:, STATE] == SCARED).any(axis=1)

        check_jumps(self.times, self.steps)
        leaps = board.distance[before[:, 1:, CELL], after[:, 1:, CELL]] > 1
        sent_home = (before[:, 1:, STATE] == SCARED) | (
            board.distance[after[:, 1:, CELL], board.ghost_starts] <= 1
        )
        self.faults = {
            "positions in a wall": int(recording.astray.sum()),
            "steps where the player jumps or is in a wall": int((self.steps.made == NO_MOVE).sum()),
            "jumps by opponents": int((leaps & ~sent_home).sum()),
            "rounds that begin away from the start": int((before[:1, 0, CELL] != board.player_start).sum()),
        }

    def seen(self, delay: int) -> Choices:
        cells = self._frames[:-1, 0, CELL]
        every = Choices.blank(len(cells), STAY + 1, len(FEATURES))
        every.legal[:] = self._board.neighbour[cells] != WALL
        retrace(self._board, blank_states(self._board, 1), self._frames, delay, every)
        every.made[self._astray[:-1] | self._astray[1:]] = NO_MOVE
        return every.take(self._alive)

    def foresee(self, weights: Floats, depth: int, last: int | None = None) -> Floats:
        if not 1 <= depth <= DEEPEST or np.shape(weights) != (len(OUTLOOK),):
            raise SparringError(
                f"Looking ahead takes a depth from 1 to {DEEPEST} and {len(OUTLOOK)} weights."
            )
        alive = self._alive[np.flatnonzero(self._alive)[-last] :] if last else self._alive
        outlooks, board = np.zeros((len(alive), STAY + 1, len(OUTLOOK))), self._board
        foresee(board, blank_states(board, 1), self._frames, blank_horizon(board, weights, depth), outlooks)
        return outlooks[alive]


def _situations(steps: Choices, cells: Ints) -> Ints:
    """The cell and heading; those and the food around; those, the heading before and whether it is tense."""
    # A heading is named by its opposite.
    heading = np.where(steps.backward.any(axis=1), steps.backward.argmax(axis=1), STAY)
    turned = np.diff(heading, prepend=STAY) != 0
    heading_before = np.append([STAY, STAY], heading[turned])[np.cumsum(turned)]
    food = steps.features[:, :STAY, FOOD].astype(np.int64) @ (1, 2, 4, 8)
    coarse = cells.astype(np.int64) * 5 + heading
    finer = coarse * 16 + food
    return np.column_stack([coarse, finer, (finer * 5 + heading_before) * 2 + steps.tense])
