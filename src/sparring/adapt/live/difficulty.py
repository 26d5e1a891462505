"""How hard each setup and context is, and the search for a setup of a given difficulty."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import logit

from sparring.adapt.live import hints
from sparring.adapt.live.dials import Dials
from sparring.adapt.live.history import Rounds
from sparring.core.arrays import Floats, Ints
from sparring.core.round import CAUGHT
from sparring.players.skill import DRIFT, Belief

CONTEXT_SPREAD = 1.2  # log-odds, before any rounds
MOST_PRACTICE = 100  # rounds after which a typical player improves no further
# The parameters end with the logarithms of skill's spread and further drift, then each hint's strength.
SPREAD, DRIFTING, STRENGTHS = -2 - hints.KINDS, -1 - hints.KINDS, slice(-hints.KINDS, None)
EFFECTS = slice(SPREAD)
SLOWEST = 0.25  # of the pace of the knob that matters most: every knob helps, so both ends can be reached
COARSE, FINE = np.sinh(np.linspace(-2.8, 2.8, 41)) / 2, np.linspace(-1, 1, 17)


def log_odds(catch_rate: float) -> float:
    return float(logit(np.clip(catch_rate, 0.02, 0.98)))


def skill_prior(parameters: Floats) -> tuple[Floats, Floats]:
    """The variance of a newcomer's skill, and its drift."""
    return np.exp(2 * parameters[..., SPREAD]), DRIFT + np.exp(parameters[..., DRIFTING])


@dataclass(frozen=True)
class Difficulty:
    """Log-odds of a catch = design · effects - skill. Each parameter has a mean and a standard error."""

    dials: Dials
    contexts: Mapping[str, int]  # with their rounds; "" stands for none
    mean: Floats
    error: Floats
    usual_hints: Floats
    home: Floats  # where play is most interesting

    @classmethod
    def prior(cls, dials: Dials, contexts: Mapping[str, int], catch_rate: float) -> Self:
        """The designer's start is taken to suit a typical player."""
        effects, spreads = dials.prior
        mean = [
            log_odds(catch_rate),
            0,
            *effects,
            *[0] * len(contexts),
            0,
            np.log(DRIFT / 10),
            *hints.STRENGTH,
        ]
        of_contexts = [CONTEXT_SPREAD if name else 1e-3 for name in contexts]
        error = [1.5, 0.15, *spreads, *of_contexts, 0.3, 1, *hints.STRENGTH_SPREAD]
        usual = hints.assumed(2 + len(effects) + len(contexts))
        return cls(dials, contexts, np.array(mean), np.array(error), usual, dials.start)

    @classmethod
    def from_pool(cls, dials: Dials, pool: Mapping[str, Any]) -> Self:
        return cls(dials, pool["contexts"], *(np.array(pool[name]) for name in _ARRAYS))

    def to_pool(self) -> dict[str, Any]:
        return {
            "contexts": self.contexts,
            **{name: getattr(self, name).round(6).tolist() for name in _ARRAYS},
        }

    @property
    def of_knobs(self) -> slice:
        return slice(2, len(self.mean) + SPREAD - len(self.contexts))

    def design(self, points: Floats, contexts: Sequence[str], earlier: Ints) -> Floats:
        """A 1, the player's practice, the knobs' features and the context, or if unknown the usual mix."""
        counts = np.array(list(self.contexts.values()))
        mixes = np.vstack([np.eye(len(counts)), counts / max(counts.sum(), 1)])
        places = {name: place for place, name in enumerate(self.contexts)}
        practice = np.log1p(np.minimum(earlier, MOST_PRACTICE))
        mixed = mixes[[places.get(name, -1) for name in contexts]]
        return np.column_stack([np.ones(len(points)), practice, self.dials.features(points), mixed])

    def doubt(self, context: str) -> float:
        return CONTEXT_SPREAD**2 if context and context not in self.contexts else 0.0

    def base(self, context: str, earlier: int) -> float:
        """The difficulty of the start setup."""
        return float(
            self.design(self.dials.start[None], [context], np.array([earlier]))[0] @ self.mean[EFFECTS]
        )

    def added_by(self, points: Floats) -> Floats:
        return self.dials.features(points) @ self.mean[self.of_knobs]

    def skill(self, rounds: Rounds | None) -> Belief:
        """Of one player. `fitting` does the same for all at once."""
        variance, drift = map(float, skill_prior(self.mean))
        belief = Belief(0.0, variance)
        if rounds is None:
            return belief
        design = self.design(rounds.points, rounds.context, rounds.earlier)
        read = hints.read(rounds, design, self.usual_hints)
        strengths = self.mean[STRENGTHS][read.kind] * read.is_given
        table = np.column_stack(
            [rounds.outcome == CAUGHT, design @ self.mean[EFFECTS], read.level, read.tilt, strengths]
        )
        for context, (caught, difficulty, level, tilt, strength) in zip(
            rounds.context, table.tolist(), strict=True
        ):
            hint = min(max(level - tilt * (difficulty - belief.mean), -hints.LOUDEST), hints.LOUDEST)
            belief = belief.after(caught, difficulty, drift, self.doubt(context)).hinted(hint, strength)
        return belief

    @cached_property
    def direction(self) -> Floats:
        """From easier to harder, with the knob that matters most at 1."""
        dials = self.dials
        at_ends = np.where(np.eye(len(self.home), dtype=bool), [[[0]], [[1]]], self.home)
        slopes = np.diff(self.added_by(at_ends), axis=0)[0] * dials.is_ordered
        shares = np.abs(slopes) / max(np.abs(slopes).max(), 1e-9)
        matters = (dials.harder != 0) | (np.abs(slopes) > 2 * self.error[self.of_knobs][: len(slopes)])
        return np.asarray(np.sign(slopes) * np.maximum(shares, SLOWEST * matters))

    def slide(
        self, origins: Floats, added: float, low: Floats | float = 0, high: Floats | float = 1
    ) -> Floats:
        """From each origin along `direction`, the point within bounds that adds nearest to this much."""
        direction, rows = self.direction, np.arange(len(origins))

        def nearest(offsets: Floats) -> tuple[Ints, Floats]:
            points = self.dials.snapped(np.clip(origins[:, None] + offsets[..., None] * direction, low, high))
            best = (np.abs(self.added_by(points) - added) + 0.02 * np.abs(offsets)).argmin(axis=1)
            return best, points[rows, best]

        best, _ = nearest(COARSE[None])
        return nearest(COARSE[best, None] + np.gradient(COARSE)[best, None] * FINE)[1]


_ARRAYS = ("mean", "error", "usual_hints", "home")
