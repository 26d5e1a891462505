"""A recorded round, as the choices that its player faced."""

import numpy as np
import polars as pl

from sparring.core.arrays import Floats
from sparring.core.simulator import Choices
from sparring.games.squad.engine import field
from sparring.games.squad.engine.batch import STATES, retrace
from sparring.games.squad.engine.field import IDLE, Field, blank_states
from sparring.games.squad.engine.marines import FEATURES
from sparring.simulators.compiled.traces import FieldReplay, frames_on_field


class SquadReplay(FieldReplay):
    delays = (0,)

    def __init__(self, ground: Field, frames: Floats, times: Floats) -> None:
        self._field = ground
        super().__init__(frames, times)

    @classmethod
    def of(cls, ground: Field, trace: pl.DataFrame) -> "SquadReplay":
        size = np.array([field.WIDTH, field.HEIGHT])
        return cls(ground, *frames_on_field(trace, field.ALLIES, field.ZOMBIES, size, STATES)).checked()

    def seen(self, delay: int) -> Choices:
        choices = Choices.blank(len(self.times), IDLE + 1, len(FEATURES))
        retrace(self._field, blank_states(1), self.frames, choices)
        return choices
