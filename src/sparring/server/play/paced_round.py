"""A round in a page whose knobs the director moves after every step."""

import math
from typing import Any

from sparring.core.paced_game import PacedGame, PacedMatch
from sparring.core.round import Series
from sparring.core.setup import Setup
from sparring.director import Director
from sparring.expressions.signals.emotions import EmotionSeries
from sparring.server.live_round import LiveRound


class PacedRound(LiveRound[PacedMatch]):
    """The pacer gets the game's time and not the wall's, so it never learns of a pause."""

    def __init__(self, director: Director[PacedGame], setup: Setup) -> None:
        super().__init__(setup, director.game.match(setup, setup.seed), director.game.step_seconds)
        self._director = director
        self._pace()

    def step(self, keys: list[str], delay: float | None) -> None:
        super().step(keys, delay)
        self._pace()

    def frame(self) -> dict[str, Any]:
        return super().frame() | {"pacing": self._moment}

    def _pace(self) -> None:
        director, setup, match = self._director, self.setup, self.match
        knobs = director.pace(setup, match.time, match.stress, arousal=self._arousal())
        match.follow(knobs, phase := director.phase(setup))
        target = director.pacer(setup).target
        self._moment = {"time": match.time, "stress": match.stress, "target": target, "phase": phase}

    def _arousal(self) -> float | None:
        """In the camera's latest reading."""
        if not (self.readings and (units := self.readings[-1].units)):
            return None
        series = {name: Series(times=[0], values=[strength]) for name, strength in units.items()}
        arousal = float(EmotionSeries.of(series).arousal[0])
        return None if math.isnan(arousal) else arousal
