"""The pool's knobs as a ladder."""

import numpy as np

from sparring.adapt.live.difficulty import Difficulty, skill_prior
from sparring.core.arrays import Floats
from sparring.core.goal import Goal
from sparring.core.ladder import Ladder, Rung, Situation, SkillPrior, reaches

RUNGS_PER_RANGE, MOST_RUNGS_PER_RANGE = 50, 250
PRACTICE = 5  # rounds; a client's own update follows the player from there
UNKNOWN_GAME = 1.0  # the variance of the start's difficulty before any rounds
UNKNOWN_CONTEXT = "\0"


def ladder_of(model: Difficulty, goal: Goal) -> Ladder:
    dials, stride = model.dials, np.clip(0.99 * goal.max_step, 1 / MOST_RUNGS_PER_RANGE, 1 / RUNGS_PER_RANGE)
    points = np.array([*_climb(model, -stride)[::-1], dials.snapped(model.home), *_climb(model, stride)])
    usual = model.base(UNKNOWN_CONTEXT, PRACTICE)
    settings = [dials.settings(point, goal.max_step) for point in points]
    difficulties = (usual + model.added_by(points)).round(4)
    rungs = zip(
        difficulties, reaches(dials.numbers(points), dials.steps(goal.max_step)), settings, strict=True
    )
    variance, drift = skill_prior(model.mean)
    # Not knowing how hard the game is comes to the same as not knowing how good the player is.
    variance += UNKNOWN_GAME / (1 + sum(model.contexts.values()) / 20)
    return Ladder(
        rungs=[Rung(difficulty=difficulty, reach=reach, knobs=knobs) for difficulty, reach, knobs in rungs],
        skill=SkillPrior(variance=round(float(variance), 4), drift=round(float(drift), 4)),
        spans={
            name: span
            for (name, knob), span in zip(dials.knobs.items(), dials.spans, strict=True)
            if not knob.choices
        },
        contexts={
            name: Situation(
                difficulty=round(model.base(name, PRACTICE) - usual, 4), catch_rate=goal.catch_rate
            )
            for name in model.contexts
        },
    )


def _climb(model: Difficulty, stride: float) -> list[Floats]:
    """Outward from home: the ordered knobs together, then each other choice that goes further still."""
    dials, sign = model.dials, np.sign(stride)
    line = dials.snapped(
        np.clip(model.home + np.arange(1, 4 / abs(stride))[:, None] * stride * model.direction, 0, 1)
    )
    kept = [dials.snapped(model.home)]

    def keep_rising(points: Floats) -> None:
        for point in points:
            if sign * (model.added_by(point) - model.added_by(kept[-1])) > 0.01:
                kept.append(point)

    keep_rising(line)
    for knob in np.flatnonzero(~dials.is_ordered):
        options = np.tile(kept[-1], (int(dials.spans[knob]) + 1, 1))
        options[:, knob] = np.linspace(0, 1, len(options))
        keep_rising(options[np.argsort(sign * model.added_by(options))])
    return kept[1:]
