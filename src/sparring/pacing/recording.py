"""What was played, thinned so that a round of any length stays small."""

from __future__ import annotations

from typing import Any, NamedTuple

MOST_MOMENTS = 300


class Moment(NamedTuple):
    time: float
    stress: float | None
    target: float
    phase: str
    knobs: dict[str, Any]


class Recording:
    def __init__(self) -> None:
        self._moments: list[Moment] = []
        self._stride, self._ticks = 2, 0

    def add(self, moment: Moment) -> None:
        """At each tick."""
        if self._ticks % self._stride == 0:
            self._moments.append(moment)
        if len(self._moments) > MOST_MOMENTS:
            self._moments, self._stride = self._moments[::2], 2 * self._stride
        self._ticks += 1

    def columns(self, last: Moment, names: list[str]) -> dict[str, Any]:
        moments = [*(one for one in self._moments if one.time < last.time - 0.01), last]
        return {
            "times": [round(one.time, 2) for one in moments],
            "stress": [one.stress and round(one.stress, 3) for one in moments],
            "target": [round(one.target, 3) for one in moments],
            "phases": [one.phase for one in moments],
            "knobs": {name: [_shortened(one.knobs[name]) for one in moments] for name in names},
        }


def _shortened(setting: Any) -> Any:
    """To the seven digits of an engine's own numbers."""
    return float(f"{setting:.7g}") if isinstance(setting, float) else setting
