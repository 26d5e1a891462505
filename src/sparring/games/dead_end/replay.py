"""A recorded round, as the choices that its player faced."""

import numpy as np
import polars as pl

from sparring.core.simulator import Choices
from sparring.games.dead_end.engine.batch import STATES, retrace
from sparring.games.dead_end.engine.cats import DELAYS, FEATURES
from sparring.games.dead_end.engine.field import SIZE, blank_states
from sparring.simulators.compiled.traces import FieldReplay, frames_on_field
from sparring.simulators.kernels.batch import STAY


class DeadEndReplay(FieldReplay):
    delays = DELAYS

    @classmethod
    def of(cls, trace: pl.DataFrame, dogs: int) -> "DeadEndReplay":
        return cls(*frames_on_field(trace, 0, dogs, np.array([SIZE, SIZE]), STATES)).checked()

    def seen(self, delay: int) -> Choices:
        choices = Choices.blank(len(self.times), STAY + 1, len(FEATURES))
        retrace(blank_states(self.frames.shape[1] - 1, 1), self.frames, delay, choices)
        return choices
