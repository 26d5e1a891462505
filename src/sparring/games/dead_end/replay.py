"""A recorded round, as the choices that its player faced."""

import numpy as np
import polars as pl

from sparring.core.arrays import Floats
from sparring.core.batch import STAY
from sparring.core.errors import SparringError
from sparring.core.simulator import NO_MOVE, Choices, Trail
from sparring.games.compiled.traces import check_jumps, in_frames
from sparring.games.dead_end.engine.batch import X, Y, retrace
from sparring.games.dead_end.engine.cats import DELAYS, FEATURES
from sparring.games.dead_end.engine.field import RADIUS, SIZE, blank_states


class DeadEndReplay:
    delays = DELAYS

    def __init__(self, frames: Floats, times: Floats) -> None:
        self._frames, self.times = frames, times[:-1]
        self.steps = self.seen(delay=0)
        self.moved, self.hunting = self.steps.made != STAY, np.zeros(len(self.times), bool)
        self.trail = Trail(np.where(self.steps.made == NO_MOVE, STAY, self.steps.made))
        cells = frames[:-1, 0, Y].astype(int) * SIZE + frames[:-1, 0, X].astype(int)
        headed = cells * (STAY + 1) + self.steps.coasting
        self.situations = np.column_stack([cells, headed, 2 * headed + self.steps.tense])
        self.faults = {"steps where the player jumps": int((self.steps.made == NO_MOVE).sum())}

    @classmethod
    def of(cls, trace: pl.DataFrame, dogs: int) -> "DeadEndReplay":
        trace, times = in_frames(trace, 1 + dogs)
        places = trace.select("x", "y").to_numpy(order="c")
        if (outside := (np.abs(places - SIZE / 2) > SIZE / 2 - RADIUS).any(axis=1)).any():
            time, actor, x, y = trace.filter(outside).select("time", "actor", "x", "y").row(0)
            raise SparringError(f"At time {time:g} the trace has {actor} at ({x:g}, {y:g}), off the field.")
        replay = cls(np.insert(places, 2, 0, axis=1).reshape(-1, 1 + dogs, 3), times)
        check_jumps(replay.times, replay.steps)
        return replay

    def seen(self, delay: int) -> Choices:
        choices = Choices.blank(len(self.times), STAY + 1, len(FEATURES))
        retrace(blank_states(self._frames.shape[1] - 1, 1), self._frames, delay, choices)
        return choices

    def foresee(self, weights: Floats, depth: int, last: int | None = None) -> Floats:
        """This game has no look-ahead, so its outlook has no features."""
        return np.zeros((min(last or len(self.times), len(self.times)), STAY + 1, 0))
