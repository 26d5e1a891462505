"""Where each group of an experiment stands on each figure."""

from functools import cache
from typing import Any

import numpy as np
import polars as pl

from sparring.core.arrays import Floats
from sparring.report.experiments.intervals import Confidence, Difference, difference
from sparring.report.experiments.players import LENGTH, RATING, RETURNS, ROUNDS, TIME, values_of

# All figures share an error of 5%. Rounds get most of it, since they show soonest who stays.
ERRORS = {ROUNDS: 0.04, **dict.fromkeys((*RETURNS, TIME, RATING), 0.0025)}
PRIOR = 150
SHORTER = 0.95  # the share of another group's length below which rounds are too unlike to count
UNITS = {ROUNDS: "rounds", TIME: "time"}


class Standings:
    """Of the players that `by_player` gives. Groups are shown beside the `baseline`."""

    def __init__(self, players: pl.DataFrame, groups: list[str], baseline: str) -> None:
        self.groups, self.baseline = groups, baseline
        self.sizes = {group: int((players["group"] == group).sum()) for group in groups}
        self._values = {figure: values_of(players, figure) for figure in (*ERRORS, LENGTH)}
        self.gap = cache(self._gap)

    def confidence(self, figure: str) -> Confidence:
        """Naming a wrong winner takes a mistake against one true best, so not every pair needs a share."""
        return Confidence(ERRORS[figure], PRIOR).shared_by(len(self.groups) - 1)

    def sign(self, figure: str, ours: str, theirs: str) -> int:
        return gap.sign if (gap := self.gap(figure, ours, theirs)) else 0

    def has_shorter_rounds(self, ours: str, theirs: str) -> bool:
        gap = difference(self._values[LENGTH], ours, theirs, self.confidence(ROUNDS))
        return gap is not None and gap.sign < 0 and gap.ours < SHORTER * gap.theirs

    def value(self, figure: str, group: str) -> float | None:
        """The baseline's mean, plus the group's difference from it among players who joined together."""
        gap = self.gap(figure, group, self.baseline)
        own = self._of(figure, self.baseline if gap else group)
        if not len(own):
            return None
        value = max(float(own.mean()) + (gap.value if gap else 0), 0)
        return value if figure in UNITS else min(value, 1)

    def row(self, figure: str) -> dict[str, Any]:
        groups = []
        for group in self.groups:
            gap = self.gap(figure, group, self.baseline)
            groups.append(
                {
                    "group": group,
                    "players": len(self._of(figure, group)),
                    "value": self.value(figure, group),
                    "difference": gap.value if gap else None,
                    **(gap.interval if gap else dict.fromkeys(("low", "high"))),
                }
            )
        return {"measure": figure, "unit": UNITS.get(figure, "share"), "groups": groups}

    def _gap(self, figure: str, ours: str, theirs: str) -> Difference | None:
        return (
            None
            if ours == theirs
            else difference(self._values[figure], ours, theirs, self.confidence(figure))
        )

    def _of(self, figure: str, group: str) -> Floats:
        values = self._values[figure]
        return np.asarray(values["value"].to_numpy()[(values["group"] == group).to_numpy()])
