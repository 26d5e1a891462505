"""Choosing one player's knobs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit

from sparring.adapt.live import appeal, fitting
from sparring.adapt.live.dials import Dials
from sparring.adapt.live.difficulty import Difficulty, log_odds
from sparring.adapt.live.history import History, Rounds, last_played
from sparring.adapt.live.reason import explain
from sparring.adapt.search import Tried
from sparring.core.arrays import Floats
from sparring.core.description import Description
from sparring.core.goal import Goal
from sparring.core.method import Occasion
from sparring.core.round import CAUGHT
from sparring.core.setup import Setup
from sparring.core.simulator import Coverage

VARIETY = 0.07  # of each range. Knobs that always moved together could never be told apart
CURIOSITY = 0.15  # the share of rounds that try another choice, for the same reason
ALTERNATIVES = 8  # tried in case whole numbers or choices leave the first short of the goal
LOYALTY = 0.1  # log-odds by which one of them must be nearer


class Tuning:
    def __init__(self, game: Description) -> None:
        self._game, self._dials = game, Dials(game.knobs)

    def pool(self, histories: Sequence[History], goal: Goal, seed: int) -> dict[str, Any]:
        rounds = Rounds.of(histories, self._dials)
        model, trust = fitting.fit(self._dials, rounds, goal.catch_rate)
        design = model.design(rounds.points, rounds.context, rounds.earlier)
        covered = np.array([row or [np.nan] * 3 for one in histories for row in one["coverage"]])
        endings = (rounds.duration, rounds.outcome == CAUGHT, Coverage(*covered.T))
        shares = appeal.shares_of_interest(*endings, design, self._game.interest, goal.formula)
        home = appeal.find_home(model, rounds, design, shares, trust, np.random.default_rng(seed))
        return replace(model, home=home).to_pool()

    def model(self, occasion: Occasion) -> Difficulty:
        if "mean" in occasion.pool:
            return Difficulty.from_pool(self._dials, occasion.pool)
        return Difficulty.prior(self._dials, {}, self._game.goal.catch_rate)

    def propose(self, history: History, occasion: Occasion) -> Setup:
        dials, goal, context = self._dials, occasion.goal, occasion.context or ""
        if not history and "mean" not in occasion.pool and goal.catch_rate == self._game.goal.catch_rate:
            knobs = {name: knob.first for name, knob in dials.knobs.items()}
            return Setup(knobs=knobs, reason="Nobody has played yet, so every knob is at its start.")
        generator, earlier = np.random.default_rng(occasion.seed), history.get("count", 0)
        model = _guessing(self.model(occasion), generator)
        belief = model.skill(Rounds.of([history], dials) if earlier else None)
        sureness, base = belief.sureness(model.doubt(context)), model.base(context, earlier) - belief.mean
        wanted = log_odds(goal.catch_rate) / sureness - base

        last = last_played(history, context, dials)
        bounds = (0, 1) if last is None else dials.reach(last, goal.max_step)
        points = model.slide(_origins(model, generator), wanted, *bounds)
        misses = np.abs(model.added_by(points) - wanted) + LOYALTY * (np.arange(len(points)) > 0)

        def tried(point: Floats) -> Tried:
            return Tried(point, float(expit(sureness * (base + model.added_by(point)))))

        chosen = tried(points[misses.argmin()])
        knobs = dials.settings(chosen.point, goal.max_step)
        reason = explain(model, None if last is None else tried(last), chosen, knobs, occasion)
        return Setup(knobs=knobs, reason=reason, forecast=round(chosen.catch_rate, 3))


def _guessing(model: Difficulty, generator: np.random.Generator) -> Difficulty:
    """Where the designer gave no direction, one plausible effect is drawn: the way to find out is to try."""
    count, mean = len(model.home), model.mean.copy()
    is_open = np.ones(len(mean[model.of_knobs]), bool)
    is_open[: 2 * count] = [*(model.dials.harder == 0), *[False] * count]
    mean[model.of_knobs] += 0.5 * is_open * generator.normal(0, model.error[model.of_knobs])
    return replace(model, mean=mean)


def _origins(model: Difficulty, generator: np.random.Generator) -> Floats:
    dials = model.dials
    count = int(max(ALTERNATIVES, *dials.spans[~dials.is_ordered] + 2, 0)) if dials.is_whole.any() else 1
    variety = np.where(dials.is_whole, np.maximum(VARIETY, 0.3 / dials.spans), VARIETY)
    origins = model.home + generator.normal(0, variety, (count, len(variety)))
    for knob in np.flatnonzero(~dials.is_ordered):
        options = np.resize(generator.permutation(int(dials.spans[knob]) + 1), count) / dials.spans[knob]
        origins[:, knob] = options
        if generator.random() > CURIOSITY:
            origins[0, knob] = model.home[knob]
    return np.asarray(origins)
