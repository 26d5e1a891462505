"""How hard each setup and context is, for any objective.

    a round's level = the knobs' effects + the context's + practice - the player's skill

A subclass says how a round's result depends on its level, and so how skill is tracked.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from sparring.adapt.history import Rounds
from sparring.adapt.objectives import Objective
from sparring.adapt.predictors.base import Predictor
from sparring.adapt.predictors.features import KnobEncoder
from sparring.core.arrays import Floats, Ints
from sparring.core.value import Value

CONTEXT_SPREAD = 1.2  # levels, before any rounds
UNKNOWN_GAME = 1.0  # the variance of the start's level before any rounds
MOST_PRACTICE = 100  # rounds after which a typical player improves no further
SLOWEST = 0.25  # of the pace of the knob that matters most: every knob helps, so both ends can be reached
VARIETY = 0.07  # of each range. Knobs that always moved together could never be told apart
CURIOSITY = 0.15  # the share of rounds that try another choice, for the same reason
ALTERNATIVES = 8  # origins, in case whole numbers or choices leave the first short of the goal

AnyObjective = TypeVar("AnyObjective", bound=Objective)


class Fit(Value):
    """A rating, as a pool stores it."""

    contexts: dict[str, int]
    mean: list[float]
    error: list[float]
    usual_hints: list[list[float]]
    home: list[float]


class Evidence(NamedTuple):
    """Each round, forecast from its player's earlier ones under several models. The first is the current."""

    log_likelihood: Floats  # [round, model]
    forecasts: Floats  # [parameter of the forecast, round, model]
    information: Floats  # [parameter of the forecast, round]: Fisher's
    misfit: Floats  # [round]: how much worse it was foretold than by a guess, in log-likelihood
    pressure: Floats  # [round]: its level for that player


@dataclass(frozen=True)
class Rating(ABC, Generic[AnyObjective]):
    """Each parameter has a `mean` and a standard `error`. The effects come first, then a subclass's own."""

    OWN_PRIOR: ClassVar[tuple[Sequence[float], Sequence[float]]]

    encoder: KnobEncoder
    objective: AnyObjective
    contexts: Mapping[str, int]  # with their rounds; "" stands for none
    mean: Floats
    error: Floats
    usual_hints: Floats
    home: Floats  # where play is most interesting

    @classmethod
    def prior(cls, encoder: KnobEncoder, objective: AnyObjective, contexts: Mapping[str, int]) -> Self:
        """The designer's start is taken to suit a typical player."""
        (effects, spreads), (own, own_spreads) = encoder.prior, cls.OWN_PRIOR
        of_contexts = [CONTEXT_SPREAD if name else 1e-3 for name in contexts]
        mean = np.array([0, 0, *effects, *[0] * len(contexts), *own], float)
        error = np.array([1.5, 0.15, *spreads, *of_contexts, *own_spreads])
        hints = cls.assumed_hints(len(mean) - len(own))
        return cls(encoder, objective, contexts, mean, error, hints, encoder.knobs.start)

    @classmethod
    def of_fit(cls, encoder: KnobEncoder, objective: AnyObjective, fit: Fit) -> Self:
        arrays = (fit.mean, fit.error, fit.usual_hints, fit.home)
        return cls(encoder, objective, fit.contexts, *(np.array(one, float) for one in arrays))

    def to_fit(self) -> Fit:
        arrays = {
            name: getattr(self, name).round(6).tolist() for name in Fit.model_fields if name != "contexts"
        }
        return Fit(contexts=dict(self.contexts), **arrays)

    @classmethod
    def assumed_hints(cls, columns: int) -> Floats:
        return np.zeros((0, 0))

    def with_usual_hints(self, rounds: Rounds, design: Floats, pressure: Floats, trust: Floats) -> Self:
        """Refitted, if it takes any hints."""
        return self

    @abstractmethod
    def evidence(self, rounds: Rounds, design: Floats, models: Floats) -> Evidence:
        """`models` has a row of parameters for each."""

    @abstractmethod
    def for_player(self, rounds: Rounds, context: str, earlier: int) -> "KnobPredictor":
        """For the next round of the player who played these, and `earlier` rounds in all."""

    @property
    def gain(self) -> float:
        """The levels in a unit of effect."""
        return 1

    @property
    def of_effects(self) -> slice:
        return slice(2 + self.encoder.size + len(self.contexts))

    @property
    def of_knobs(self) -> slice:
        return slice(2, 2 + self.encoder.size)

    @property
    def start_variance(self) -> float:
        """Not knowing how hard the game is comes to the same as not knowing how good the player is."""
        return UNKNOWN_GAME * self.gain**2 / (1 + sum(self.contexts.values()) / 20)

    def design(self, points: Floats, contexts: Sequence[str], earlier: Ints) -> Floats:
        """A 1, the player's practice, the knobs' features and the context, or if unknown the usual mix."""
        counts = np.array(list(self.contexts.values()))
        mixes = np.vstack([np.eye(len(counts)), counts / max(counts.sum(), 1)])
        places = {name: place for place, name in enumerate(self.contexts)}
        practice = np.log1p(np.minimum(earlier, MOST_PRACTICE))
        mixed = mixes[[places.get(name, -1) for name in contexts]]
        return np.column_stack([np.ones(len(points)), practice, self.encoder.features(points), mixed])

    def design_of(self, rounds: Rounds) -> Floats:
        return self.design(rounds.points, rounds.context, rounds.earlier)

    def levels(self, design: Floats) -> Floats:
        """For a typical player."""
        return np.asarray(self.objective.start_level + self.gain * design @ self.mean[self.of_effects])

    def base(self, context: str, earlier: int) -> float:
        """The level of the start setup, for a typical player."""
        return float(
            self.levels(self.design(self.encoder.knobs.start[None], [context], np.array([earlier])))[0]
        )

    def added_by(self, points: Floats) -> Floats:
        return self.gain * self.encoder.features(points) @ self.mean[self.of_knobs]

    @cached_property
    def direction(self) -> Floats:
        knobs = self.encoder.knobs
        at_ends = np.where(np.eye(len(self.home), dtype=bool), [[[0]], [[1]]], self.home)
        slopes = np.diff(self.added_by(at_ends), axis=0)[0] * knobs.is_ordered / self.gain
        shares = np.abs(slopes) / np.abs(slopes).max(initial=1e-9)
        matters = (knobs.harder != 0) | (np.abs(slopes) > 2 * self.error[self.of_knobs][: len(slopes)])
        return np.asarray(np.sign(slopes) * np.maximum(shares, SLOWEST * matters))

    def sampled(self, rng: np.random.Generator) -> Self:
        """Thompson sampling: with one plausible effect drawn wherever the designer gave no direction."""
        count, mean = len(self.home), self.mean.copy()
        is_open = np.ones(self.encoder.size, bool)
        is_open[: 2 * count] = [*(self.encoder.knobs.harder == 0), *[False] * count]
        mean[self.of_knobs] += 0.5 * is_open * rng.normal(0, self.error[self.of_knobs])
        return replace(self, mean=mean)


class KnobPredictor(Predictor):
    """level = `base` + `slope` times what the knobs add."""

    def __init__(self, rating: Rating[Any], base: float = 0, slope: float = 1) -> None:
        self._rating, self._base, self._slope = rating, base, slope
        self.home, self.direction = rating.home, rating.direction

    def levels(self, points: Floats) -> Floats:
        return self._base + self._slope * self._rating.added_by(points)

    def origins(self, rng: np.random.Generator) -> Floats:
        knobs = self._rating.encoder.knobs
        count = int(max(ALTERNATIVES, *knobs.spans[~knobs.is_ordered] + 2, 0)) if knobs.is_whole.any() else 1
        variety = np.where(knobs.is_whole, np.maximum(VARIETY, 0.3 / knobs.spans), VARIETY)
        origins = self.home + rng.normal(0, variety, (count, len(variety)))
        for knob in np.flatnonzero(~knobs.is_ordered):
            origins[:, knob] = (
                np.resize(rng.permutation(int(knobs.spans[knob]) + 1), count) / knobs.spans[knob]
            )
            if rng.random() > CURIOSITY:
                origins[0, knob] = self.home[knob]
        return np.asarray(origins)
