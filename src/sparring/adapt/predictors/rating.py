"""How hard each setup and context is, for any objective.

    a round's level = the knobs' effects + the context's + practice + the party's size - the player's skill

A subclass says how a round's result depends on its level, and so how skill is tracked.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

import numpy as np

from sparring.adapt.objectives import Objective
from sparring.adapt.predictors.calibration import Calibration
from sparring.adapt.predictors.contexts import Contexts
from sparring.adapt.predictors.excuses import Excuses
from sparring.adapt.predictors.features import KnobEncoder
from sparring.adapt.predictors.hints import Hint
from sparring.adapt.rounds import Rounds
from sparring.core.arrays import Bools, Floats, Ints
from sparring.core.value import Value

# The effects that come before the knobs'. Bots and pilots have an intercept of their own.
INTERCEPT, PRACTICE, PARTY, BOTS = range(4)
FIRST_KNOB = 4
CROWD = 4  # players, from which their average can be told from any one's skill
UNKNOWN_GAME = 0.6  # the variance of the start's level before any rounds
MOST_PRACTICE = 100  # rounds after which a typical player improves no further
OUTLYING = 2.5  # robust standard deviations of skill, beyond which a player is doubted
SLOWEST = 0.25  # of the pace of the knob that matters most: every knob helps, so both ends can be reached

AnyObjective = TypeVar("AnyObjective", bound=Objective)


class Fit(Value):
    """A rating's numbers, as a pool stores them.

    Each parameter has a `mean` and a standard `error`. The effects come first, then the logarithm of a gain
    on all the knobs' effects, and then a subclass's own.
    """

    mean: list[float]
    error: list[float]
    home: list[float]  # where play is most interesting
    harder: list[float]  # each knob's direction, as declared unless rounds have overruled that
    contexts: Contexts = Contexts()
    people: int = 0
    rounds: int = 0  # of those people
    unit: float | None = None  # of a measure whose target is 0
    excuses: Excuses = Excuses()
    hints: list[Hint] = []
    improving: float = 0.25  # the share of players who are
    calibration: Calibration | None = None  # that it started from


class Evidence(NamedTuple):
    """Each round, forecast from its player's earlier ones under several models. The first is the current."""

    log_likelihood: Floats  # [round, model]
    forecasts: Floats  # [parameter of the forecast, round, model], with its level first
    information: Floats  # [parameter of the forecast, round]: Fisher's
    score: Floats  # [round]: the derivative of its log-likelihood by its level
    gain: Floats  # [round]: the filter's, by which skill would follow a change of that level
    pressure: Floats  # [round]: its level less the skill expected
    skills: Floats  # [player]: after their last round


class Next(NamedTuple):
    """The round to come."""

    context: str
    earlier: int = 0
    party: int = 1
    is_bot: bool = False


class Outlook(NamedTuple):
    """For one player: a point's level is `base`, plus `slope` times what its knobs add."""

    base: float = 0
    slope: float = 1

    def steadied(self, added: float, wanted: float, hysteresis: float) -> "Outlook":
        """Moved by up to `hysteresis`, towards the outlook in which knobs that add this much are right."""
        return self._replace(
            base=self.base - float(np.clip(self.base + self.slope * added - wanted, -hysteresis, hysteresis))
        )


@dataclass(frozen=True)
class Rating(ABC, Generic[AnyObjective]):
    # Levels by which the estimate of a player lags, so that their setups do not swing with every round.
    HYSTERESIS: ClassVar[float] = 0

    encoder: KnobEncoder
    objective: AnyObjective
    fit: Fit

    @classmethod
    def prior(
        cls, encoder: KnobEncoder, objective: AnyObjective, rounds: Rounds | None, known: Floats | Calibration
    ) -> Self:
        """For fitting to these rounds. The designer's start is taken to suit a typical player.

        What is `known` is each knob's direction or 0, or else a whole calibration.
        """
        people, bots = (
            len(set(rounds.player[rounds.is_bot == kind])) if rounds else 0 for kind in (False, True)
        )
        # One player's rounds would count twice: once for the intercept, and once for their own skill.
        of_people, of_bots = np.clip((np.array([people, bots]) - 1) / (CROWD - 1), 1e-3, 1)
        calibration = known if isinstance(known, Calibration) else None
        if not isinstance(known, Calibration):
            effects, errors = (one.tolist() for one in encoder.prior(known))
            known = Calibration(rounds=0, effects=effects, errors=errors, harder=known.tolist())
        encoder, spreads = encoder.with_pairs(known.pairs), [1.5 * of_people, 0.15 * of_people, 0.7]
        fit = Fit(
            mean=[0] * FIRST_KNOB + known.effects,
            error=[*(known.stretch * one for one in spreads), 10 * of_bots, *known.errors],
            contexts=known.contexts,
            calibration=calibration,
            home=encoder.knobs.start.tolist(),
            harder=known.harder,
            people=people,
            rounds=int((~rounds.is_bot).sum()) if rounds else 0,
        )
        return cls(encoder, objective, fit).with_own_prior(rounds)

    def changed(self, **fields: Any) -> Self:
        return replace(self, fit=self.fit.model_copy(update=fields))

    def extended(self, mean: Sequence[float], error: Sequence[float], **fields: Any) -> Self:
        return self.changed(mean=[*self.fit.mean, *mean], error=[*self.fit.error, *error], **fields)

    @abstractmethod
    def with_own_prior(self, rounds: Rounds | None) -> Self:
        """`extended` by the gain and the subclass's own parameters."""

    @abstractmethod
    def says_something(self, rounds: Rounds) -> Bools:
        """Which rounds do."""

    @abstractmethod
    def evidence(self, rounds: Rounds, levels: Floats, own: Floats) -> Evidence:
        """For `levels` indexed [round, model] and the subclass's `own` parameters, [model, parameter]."""

    @abstractmethod
    def credibility(self, rounds: Rounds, evidence: Evidence) -> Floats:
        """From 0 to 1: how much each player looks like somebody who is really playing."""

    @abstractmethod
    def shows_direction(self, rounds: Rounds) -> Bools:
        """The rounds that may be trusted to say which way a knob works."""

    def is_plain(self, rounds: Rounds) -> Bools:
        """Which rounds were won or lost by play alone, so that how they were says something too."""
        return np.zeros(len(rounds.player), bool)

    def settled(self, rounds: Rounds, evidence: Evidence, trust: Floats) -> Self:
        """With whatever it fits beside its parameters, early in the fit."""
        return self

    def finished(self, rounds: Rounds, evidence: Evidence, trust: Floats) -> Self:
        """The same, at its end."""
        return self

    @abstractmethod
    def outlook(self, rounds: Rounds, coming: Next) -> Outlook:
        """For the one player who played these."""

    @abstractmethod
    def forecasts(self, rounds: Rounds) -> Floats:
        """The chance of losing each round, or its median, from its player's earlier ones."""

    @abstractmethod
    def log_likelihood(self, rounds: Rounds, levels: Floats) -> Floats:
        """Of each round, had it been played at this level."""

    @cached_property
    def mean(self) -> Floats:
        return np.array(self.fit.mean)

    @property
    def of_knobs(self) -> slice:
        return slice(FIRST_KNOB, FIRST_KNOB + self.encoder.size)

    @property
    def of_own(self) -> slice:
        return slice(self.of_knobs.stop + 1, None)

    @property
    def gain(self) -> float:
        return float(np.exp(self.mean[self.of_knobs.stop]))

    @property
    def stretch(self) -> float:
        return self.fit.calibration.stretch if self.fit.calibration else 1

    @property
    def start_variance(self) -> float:
        """Not knowing how hard the game is comes to the same as not knowing how good the player is."""
        return self.stretch**2 * UNKNOWN_GAME / (1 + max(0, self.fit.people - 1) / 2)

    def effects(self, models: Floats) -> Floats:
        """From rows of parameters, with the gain applied."""
        effects = models[..., : self.of_knobs.stop].copy()
        effects[..., self.of_knobs] *= np.exp(models[..., self.of_knobs.stop, None])
        return effects

    def design(self, rounds: Rounds) -> Floats:
        """For a player whose knobs were corrected during a round, the start is where those settled."""
        design = np.column_stack(
            [_columns(rounds.earlier, rounds.party, rounds.is_bot), self.encoder.features(rounds.points)]
        )
        if rounds.has_corrections:
            rows = np.flatnonzero((anchors := rounds.anchors()[rounds.player]) >= 0)
            design[rows, INTERCEPT] = 0
            design[rows, FIRST_KNOB:] -= design[anchors[rows], FIRST_KNOB:]
        return design

    def corrections(self, rounds: Rounds) -> Floats:
        """For each player who has such a start of their own: its level for a typical player."""
        rows = (anchors := rounds.anchors())[anchors >= 0]
        return np.asarray(
            self.mean[INTERCEPT] + self.added_by(rounds.points[rows]) - rounds.corrected_for[rows]
        )

    def with_corrections(self, rounds: Rounds, trust: Floats) -> Self:
        """Their rounds say nothing of the intercept, so newcomers would never gain from what those found."""
        is_corrected, is_person = rounds.anchors() >= 0, rounds.by_player(rounds.is_bot) == 0
        weights = (rounds.by_player(trust) / np.bincount(rounds.player) * is_person)[is_corrected]
        mean = self.mean.copy()
        mean[INTERCEPT] -= weights @ self.corrections(rounds) / (self.fit.people + CROWD)
        return self.changed(mean=mean.tolist())

    def levels(self, rounds: Rounds) -> tuple[Floats, Floats]:
        """Each round's for a typical player, and its variance."""
        of_contexts, variances = self.fit.contexts.columns(rounds.context)
        known = self.objective.start_level + rounds.known_levels + of_contexts
        return known + self.design(rounds) @ self.effects(self.mean), variances

    def base(self, coming: Next) -> float:
        """The level of the start setup, for a typical player."""
        columns = _columns(*(np.array([one]) for one in coming[1:]))[0]
        known = self.objective.start_level + self.fit.contexts.effect_of(coming.context).level
        return known + float(columns @ self.mean[:FIRST_KNOB])

    def added_by(self, points: Floats) -> Floats:
        return self.encoder.features(points) @ self._knob_effects

    @cached_property
    def _knob_effects(self) -> Floats:
        return self.effects(self.mean)[self.of_knobs]

    @cached_property
    def direction(self) -> Floats:
        """From easier to harder, with the knob that matters most at 1."""
        knobs, errors = self.encoder.knobs, np.array(self.fit.error[self.of_knobs])
        at_ends = np.where(np.eye(len(knobs.axes), dtype=bool), [[[0]], [[1]]], self.fit.home)
        slopes = np.diff(self.added_by(at_ends), axis=0)[0] * knobs.is_ordered / self.gain
        shares = np.abs(slopes) / np.abs(slopes).max(initial=1e-9)
        harder = np.array(self.fit.harder) * bool(self.fit.calibration)  # a fit keeps to it by itself
        matters = (knobs.harder != 0) | (harder != 0) | (np.abs(slopes) > 2 * errors[: len(slopes)])
        return np.asarray(np.where(harder, harder, np.sign(slopes)) * np.maximum(shares, SLOWEST * matters))

    @property
    def overruled(self) -> list[str]:
        """The knobs that work the other way round from what the game says."""
        return [
            axis.name
            for axis, way in zip(self.encoder.knobs.axes, self.fit.harder, strict=True)
            if way * axis.harder < 0
        ]

    def sampled(self, rng: np.random.Generator) -> Self:
        """Thompson sampling: with one plausible effect drawn wherever the designer gave no direction."""
        mean, is_open = self.mean.copy(), self.encoder.are_open()
        mean[self.of_knobs] += (
            0.5 * is_open * rng.standard_normal(len(is_open)) * self.fit.error[self.of_knobs]
        )
        return self.changed(mean=mean.tolist()) if is_open.any() else self


def typicality(rounds: Rounds, skills: Floats) -> Floats:
    """1 for each player, or less for a person whose skill is far from most others'."""
    is_person = rounds.by_player(rounds.is_bot) == 0
    if is_person.sum() < 5:
        return np.ones(rounds.players)
    distances = np.abs(skills - np.median(skills[is_person])) * is_person
    spread = max(1.48 * float(np.median(distances[is_person])), 0.5)
    return np.asarray(np.exp(-((distances / spread - OUTLYING).clip(0) ** 2)))


def _columns(earlier: Ints, party: Ints, is_bot: Bools) -> Floats:
    practice = np.log1p(np.minimum(earlier, MOST_PRACTICE)) * ~is_bot
    return np.array([np.ones(len(earlier)), practice, np.log(party), is_bot]).T
