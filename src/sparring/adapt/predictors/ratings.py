"""A game's ratings: one for the catch rate, and one for each measure that a goal names."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sparring.adapt.history import History, Rounds
from sparring.adapt.objectives import Median, Objective
from sparring.adapt.predictors import fitting, interest_model
from sparring.adapt.predictors.features import KnobEncoder
from sparring.adapt.predictors.measures import MeasureRating
from sparring.adapt.predictors.outcomes import OutcomeRating
from sparring.adapt.predictors.rating import Fit, KnobPredictor, Rating
from sparring.adapt.space import KnobBlock
from sparring.core.description import Description
from sparring.core.goal import Goal

MOST_CONTEXTS = 100  # the most played


class Ratings:
    """Each learns only from the contexts that aim at its objective: a puzzle says little of a race."""

    def __init__(self, game: Description, knobs: KnobBlock) -> None:
        self._game, self._encoder = game, KnobEncoder(knobs)

    def of(self, objective: Objective, fits: Mapping[str, Fit]) -> Rating[Any]:
        """As it was fitted, or else its prior."""
        if fit := fits.get(objective.measure):
            return _kind_for(objective).of_fit(self._encoder, objective, fit)
        return _kind_for(objective).prior(self._encoder, objective, {})

    def for_player(self, rating: Rating[Any], history: History, context: str) -> KnobPredictor:
        objective = rating.objective
        rounds = Rounds.of([history], self._encoder.knobs, objective.measure)
        # A context with no aim of its own has the director's. That is this one, unless this is a context's.
        unlisted = self._game.goal.measure or "" if context in self._game.contexts else objective.measure
        return rating.for_player(self._telling(rounds, objective, unlisted), context, history.count)

    def fit(self, objective: Objective, rounds: Rounds, goal: Goal, rng: np.random.Generator) -> Fit | None:
        """None if no round says anything of this objective."""
        rounds = self._telling(rounds, objective, goal.measure or "")
        if not len(rounds.player):
            return None
        contexts = dict(Counter(rounds.context).most_common(MOST_CONTEXTS))
        rating, trust = fitting.fit(_kind_for(objective).prior(self._encoder, objective, contexts), rounds)
        home = interest_model.find_home(rating, rounds, trust, self._game.interest, goal.formula, rng)
        return replace(rating, home=home).to_fit()

    def _telling(self, rounds: Rounds, objective: Objective, unlisted: str) -> Rounds:
        """Those that say something of the objective. `unlisted` is the measure of any other context."""
        game = self._game
        listed = {
            name: game.goal_in(name).measure or "" for name in game.contexts.keys() & set(rounds.context)
        }
        is_aimed = np.array(
            [listed.get(name, unlisted) == objective.measure for name in rounds.context], bool
        )
        return rounds.take(is_aimed & ~np.isnan(objective.observe(rounds.endings).values))


def _kind_for(objective: Objective) -> type[Rating[Any]]:
    return MeasureRating if isinstance(objective, Median) else OutcomeRating
