"""What a game ships to adapt with no server. docs/ladder.md says how a client climbs it."""

from collections.abc import Mapping, Sequence
from itertools import takewhile

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.knob import Setting
from sparring.core.personality import Personalities
from sparring.core.setup import Brains
from sparring.core.value import Document, Value


class Rung(Value):
    difficulty: float  # log-odds of catching a player whose skill is 0
    reach: tuple[int, int]  # the lowest and highest rung that may follow it
    knobs: dict[str, Setting] = {}
    brains: Brains = {}


class SkillPrior(Value):
    """A newcomer's skill has mean 0 and this `variance`, which grows by `drift` a round."""

    variance: float
    drift: float


class Situation(Value):
    difficulty: float = 0  # added to every rung's
    catch_rate: float


class Ladder(Document):
    """Setups from easy to hard. `brains` are those of any rung that has none of its own, and
    all rungs have the same `personalities`."""

    kind = "ladder"
    max_bytes = 100_000_000

    rungs: list[Rung]
    skill: SkillPrior
    rounds: int = 0  # the real ones that it was learned from
    spans: dict[str, float] = {}  # of the knobs that are numbers, for finding the rung nearest to a setup
    brains: Brains = {}
    personalities: Personalities = {}
    game: str = ""
    version: str = ""
    catch_rate: float = 0.5
    contexts: Mapping[str, Situation] = {}


def reaches(points: Floats, steps: Floats | Sequence[float]) -> list[tuple[int, int]]:
    """For each row of points, the run of rows around it that lie within one step on every axis."""
    near = (np.abs(points[:, None] - points) <= np.asarray(steps) * (1 + 1e-9)).all(axis=-1)

    def run(row: Sequence[bool]) -> int:
        return min(max(len(list(takewhile(bool, row))), 1), len(row))  # the next rung is always allowed

    return [
        (index - run(row[:index][::-1]), index + run(row[index + 1 :]))
        for index, row in enumerate(near.tolist())
    ]
