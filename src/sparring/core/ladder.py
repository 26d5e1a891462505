"""What a game ships to adapt with no server. docs/ladder.md says how a client climbs it."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Literal

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.description import Description
from sparring.core.errors import SparringError
from sparring.core.goal import Goal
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


class Aim(Value):
    """What is wanted of a measure in one context."""

    target: float
    level: float  # of the start setup there, for a typical player
    own_share: float  # the variance of a player's level there alone, as a share of a hypothesis's


class Hypothesis(Value):
    """One guess at how a measure behaves."""

    slope: float  # times what a rung adds
    variance: float  # of a newcomer's level
    drift: float  # added to that each round
    noise: list[tuple[float, float, float]]  # a mixture of normal distributions: share, mean and variance


class MeasureModel(Value):
    """How to aim at the median of one measure, whose level is asinh(value / unit) / scale."""

    unit: float
    scale: float
    added: list[float]  # to the level, by each rung
    usual: Aim | None  # for any context that the ladder does not name, if the game's own goal is on this
    contexts: dict[str, Aim]
    hypotheses: list[Hypothesis]


class Ladder(Document):
    """Setups from easy to hard. `brains` are those of any rung that has none of its own, and
    all rungs have the same `personalities`.

    One with `measures` has format 2, so that a client which knows only catch rates refuses it.
    """

    kind = "ladder"
    max_bytes = 100_000_000

    format: Literal[1, 2] = 1  # type: ignore[assignment]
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
    measures: dict[str, MeasureModel] = {}

    def for_game(self, game: Description, goal: Goal) -> "Ladder":
        """With the game's name and its catch rates."""
        contexts = dict(self.contexts)
        for name in (None, *game.contexts):
            aim = game.goal_in(name, goal)
            if aim.measure and aim.measure not in self.measures:
                raise SparringError(f"goal.measure: this method's ladder cannot aim at {aim.measure}.")
            if name and not aim.measure:
                learned = contexts[name].difficulty if name in contexts else 0
                contexts[name] = Situation(difficulty=learned, catch_rate=aim.catch_rate)
        facts = {"game": game.name, "version": game.version, "catch_rate": goal.catch_rate}
        return self.model_copy(update={**facts, "contexts": contexts, "format": 2 if self.measures else 1})


def reaches(points: Floats, steps: Floats | Sequence[float]) -> list[tuple[int, int]]:
    """For each row of points, the run of rows around it that lie within one step on every axis."""
    near = (np.abs(points[:, None] - points) <= np.asarray(steps) * (1 + 1e-9)).all(axis=-1)

    def run(row: Sequence[bool]) -> int:
        return min(max(len(list(takewhile(bool, row))), 1), len(row))  # the next rung is always allowed

    return [
        (index - run(row[:index][::-1]), index + run(row[index + 1 :]))
        for index, row in enumerate(near.tolist())
    ]
