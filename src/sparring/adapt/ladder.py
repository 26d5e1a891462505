"""The one builder of ladders: the line that the search follows, laid out for a client with no server."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sparring.adapt.predictors.base import Predictor
from sparring.adapt.predictors.measure_filter import SHARES
from sparring.adapt.predictors.measures import MeasureRating
from sparring.adapt.predictors.outcomes import OutcomeRating
from sparring.adapt.predictors.rating import Next, Rating
from sparring.adapt.space import ParameterSpace, Step
from sparring.core.arrays import Floats
from sparring.core.description import Description
from sparring.core.goal import Goal
from sparring.core.ladder import Aim, Hypothesis, Ladder, MeasureModel, Rung, Situation, SkillPrior, reaches

RUNGS_PER_RANGE, MOST_RUNGS_PER_RANGE = 50, 250
LEAST_RISE = 0.01  # levels, from one rung to the next
LEAST_DRIFT = 0.03  # for a client that follows skill with one Gaussian, and knows no trend or handover
PRACTICE = 5  # rounds; a client's own update follows the player from there
UNKNOWN_CONTEXT = "\0"


def build_ladder(
    game: Description,
    goal: Goal,
    space: ParameterSpace,
    ratings: Mapping[str, Rating[Any]],
    predictors: Mapping[str, Predictor],
) -> Ladder:
    """Both are by measure, with "" for the catch rate. A predictor gives what a point adds to its rating's
    level for the start. The rungs follow the line of the game's own goal."""
    leading = predictors[goal.measure or ""]
    stride = np.clip(0.99 * goal.max_step, 1 / MOST_RUNGS_PER_RANGE, 1 / RUNGS_PER_RANGE)
    down, up = (_rungs_from_home(space, leading, way * stride) for way in (-1, 1))
    points = np.array([*down[:0:-1], *up])

    catching = ratings.get("")
    usual = catching.base(Next(UNKNOWN_CONTEXT, PRACTICE)) if catching else 0
    difficulties = usual + predictors.get("", leading).levels(points)
    # Clients find a rung again by its difficulty, so no two may share one.
    nudges = 0.001 * np.arange(len(points))
    difficulties = (np.maximum.accumulate(difficulties - nudges) + nudges).round(4)
    setups = [space.setup(point, Step(goal.max_step)) for point in points]
    rungs = zip(difficulties, reaches(space.numbers(points), space.steps(goal.max_step)), setups, strict=True)
    ladder = Ladder(
        rungs=[
            Rung(difficulty=level, reach=reach, knobs=one.knobs, brains=one.brains)
            for level, reach, one in rungs
        ],
        skill=SkillPrior(variance=1, drift=0),
        spans={
            name: knob.bounds[1] - knob.bounds[0] for name, knob in game.knobs.items() if not knob.choices
        },
        measures={
            name: _measure_model(game, goal, rating, predictors[name].levels(points))
            for name, rating in ratings.items()
            if isinstance(rating, MeasureRating)
        },
    )
    if not isinstance(catching, OutcomeRating):
        return ladder
    variance, drift = catching.population[:2]
    skill = SkillPrior(variance=round(variance, 4), drift=round(max(drift, LEAST_DRIFT), 4))
    contexts = {
        name: Situation(
            difficulty=round(catching.base(Next(name, PRACTICE)) - usual, 4), catch_rate=goal.catch_rate
        )
        for name in catching.fit.contexts.played
    }
    return ladder.model_copy(update={"skill": skill, "contexts": contexts})


def _rungs_from_home(space: ParameterSpace, predictor: Predictor, stride: float) -> list[Floats]:
    """Home and then outward: the ordered axes together, then each other choice that goes further still."""
    kept = [space.snapped(predictor.home)]

    def keep_rising(points: Floats) -> None:
        for point in points:
            if np.sign(stride) * (predictor.levels(point) - predictor.levels(kept[-1])) > LEAST_RISE:
                kept.append(point)

    offsets = np.arange(1, 4 / abs(stride))[:, None] * stride
    keep_rising(space.snapped(np.clip(predictor.home + offsets * predictor.direction, 0, 1)))
    for axis in np.flatnonzero(~space.is_ordered):
        options = np.tile(kept[-1], (int(space.spans[axis]) + 1, 1))
        options[:, axis] = np.linspace(0, 1, len(options))
        keep_rising(options[np.argsort(np.sign(stride) * predictor.levels(options))])
    return kept


def _measure_model(game: Description, goal: Goal, rating: MeasureRating, added: Floats) -> MeasureModel:
    objective, (slopes, variances, drifts, noise) = rating.objective, rating.hypotheses

    def aim_in(context: str) -> Aim | None:
        wanted = game.goal_in(context, goal)
        if wanted.measure != objective.measure or wanted.target is None:
            return None
        level, share = rating.base(Next(context, PRACTICE)), rating.own_share(context)
        return Aim(target=wanted.target, level=round(level, 4), own_share=round(share, 4))

    aims = {name: aim_in(name) for name in (*rating.fit.contexts.played, *game.contexts)}
    return MeasureModel(
        unit=objective.unit,
        scale=objective.scale,
        added=added.round(4).tolist(),
        usual=aim_in(UNKNOWN_CONTEXT),
        contexts={name: aim for name, aim in aims.items() if aim},
        hypotheses=[
            Hypothesis(
                slope=_short(slope),
                variance=_short(variance),
                drift=_short(drift),
                noise=[
                    (share, _short(mean), _short(spread))
                    for share, mean, spread in zip(SHARES, *parts, strict=True)
                ],
            )
            for slope, variance, drift, *parts in zip(slopes, variances, drifts, *noise, strict=True)
        ],
    )


def _short(number: float) -> float:
    return float(f"{number:.4g}")
