"""Simulated games with knobs, whose true catch rate is known. No method ever sees inside one."""

import numpy as np
from scipy.special import expit

from sparring.core.description import Description


class KnobGame:
    """Each knob has its own range, direction, strength and curve, and the start is off the goal.

    Of three knobs one is whole. Of eight, two are whole, one is a choice and two do nothing.
    """

    def __init__(self, count, seed, declared=True, **keys):
        dice = np.random.default_rng([count, seed])
        self.signs, self.curves = dice.choice([-1, 1], count), np.exp(dice.uniform(-0.5, 0.5, count))
        shares = dice.uniform(0.3, 1, count) * ~np.isin(np.arange(count), (5, 6))
        self.swings = dice.uniform(6, 12) * shares / shares.sum()
        self.knobs, self.options = {}, dice.normal(0, 0.5, 3)
        for index in range(count):
            low, span = dice.integers(5), dice.integers(6, 20)
            knob = {
                "low": int(low),
                "high": int(low + span),
                "start": int(low + span * dice.uniform(0.35, 0.7)),
            }
            knob["whole"] = index in (2, 4)
            if declared:
                knob["harder"] = "up" if self.signs[index] > 0 else "down"
            self.knobs[f"knob{index}"] = {"choices": ["cave", "field", "maze"]} if index == 7 else knob
        self.description = Description(name=f"game{count}", version="1", knobs=self.knobs, **keys)
        self._middle = self.swings.sum() / 2 + dice.uniform(-1, 1)

    def difficulty(self, knobs):
        total = -self._middle
        for index, (name, knob) in enumerate(self.knobs.items()):
            if "choices" in knob:
                total += self.swings[index] / 2 + self.options[knob["choices"].index(knobs[name])]
            else:
                place = (knobs[name] - knob["low"]) / (knob["high"] - knob["low"])
                total += (
                    self.swings[index] * (place if self.signs[index] > 0 else 1 - place) ** self.curves[index]
                )
        return total

    def catch_rate(self, knobs, skill):
        return expit(self.difficulty(knobs) - skill)

    def play(self, knobs, skill, dice, telling=False):
        """A result. Unless `telling`, the outcome is all that it says."""
        lead = skill - self.difficulty(knobs)
        result = {"outcome": "won" if lead + dice.logistic() > 0 else "caught", "duration": 30.0}
        if telling:
            result["duration"] = 30 * float(np.exp(0.2 * lead + dice.normal(0, 0.4)))
            result["margin"] = float(np.clip(0.4 + 0.15 * lead + dice.normal(0, 0.2), 0, 1))
        return result
