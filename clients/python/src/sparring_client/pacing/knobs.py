# Copied from Sparring's src/sparring/pacing by its tools/bundle_python.py. Edit that instead.
"""Between a live knob's settings and its positions, which run from 0 at its easiest to 1 at its hardest."""

from __future__ import annotations

import math
from typing import Any

from sparring_client.pacing.numbers import clip


class LiveKnobs:
    """The positions of their `start`, and those `given` by the setup."""

    def __init__(self, ranges: dict[str, dict[str, Any]], settings: dict[str, Any]) -> None:
        self._ranges, self._settings = ranges, settings
        movable = {name: knob for name, knob in ranges.items() if knob["easy"] != knob["hard"]}
        self.start = {name: _position(knob, knob["start"]) for name, knob in movable.items()}
        self.given = {
            name: _position(knob, _number(knob, settings.get(name))) for name, knob in movable.items()
        }

    @property
    def heat(self) -> float:
        """How far the goal has moved them from their start, from -1 to 1: over the game's whole ranges."""
        whole = {
            name: {**knob, "easy": knob["easiest"], "hard": knob["hardest"]}
            for name, knob in self._ranges.items()
        }
        knobs = LiveKnobs(whole, self._settings)
        start, given = mean_position(knobs.start), mean_position(knobs.given)
        return 0 if abs(given - start) < 1e-9 else (given - start) / (1 - start if given > start else start)

    def at(self, position: float) -> dict[str, Any]:
        """All the setup's knobs, with every live one at this position."""
        return {**self._settings, **{name: _setting(self._ranges[name], position) for name in self.given}}

    def moved_by(self, offset: float) -> dict[str, Any]:
        """All the setup's knobs, with every live one this much harder. One that it lacks is at its start."""
        moved = {
            name: _setting(self._ranges[name], given + offset)
            for name, given in self.given.items()
            if offset or self._settings.get(name) is None
        }
        return {**self._settings, **moved}

    def changed_by(self, offset: float) -> dict[str, Any]:
        """Only those that this moves."""
        before, after = self.moved_by(0), self.moved_by(offset)
        return {name: after[name] for name in self.given if after[name] != before[name]}


def mean_position(positions: dict[str, float]) -> float:
    return sum(positions.values()) / len(positions)


def _number(knob: dict[str, Any], setting: Any) -> Any:
    if knob["choices"]:
        return knob["choices"].index(setting) if setting in knob["choices"] else knob["start"]
    return setting if isinstance(setting, (int, float)) else knob["start"]


def _position(knob: dict[str, Any], number: float) -> float:
    easy, hard = knob["easy"], knob["hard"]
    number = clip(number, min(easy, hard), max(easy, hard))
    if knob["logarithmic"]:
        return math.log(number / easy) / math.log(hard / easy)
    return float((number - easy) / (hard - easy))


def _setting(knob: dict[str, Any], position: float) -> Any:
    easy, hard = knob["easy"], knob["hard"]
    number = easy * (hard / easy) ** position if knob["logarithmic"] else easy + (hard - easy) * position
    number = clip(number, min(easy, hard), max(easy, hard))
    if not knob["whole"]:
        return float(number)
    whole = math.floor(number + 0.5)
    return knob["choices"][whole] if knob["choices"] else whole
