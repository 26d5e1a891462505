"""One plain sentence on which knobs changed and why."""

from collections.abc import Mapping

import numpy as np

from sparring.adapt.live.difficulty import Difficulty
from sparring.adapt.reason import ON_TARGET
from sparring.adapt.search import Tried
from sparring.core.arrays import Floats
from sparring.core.knob import Setting
from sparring.core.method import Occasion

NOTICEABLE = 0.05  # log-odds


def explain(
    model: Difficulty, last: Tried | None, next: Tried, knobs: Mapping[str, Setting], occasion: Occasion
) -> str:
    goal, here = occasion.goal.catch_rate, " here" * bool(occasion.context)
    aim, now, missing = f"the aim is {goal:.0%}", _about(next), goal - next.catch_rate
    if abs(missing) > ON_TARGET and _is_at_limit(model, next.point, missing):
        limit = "hardest" if missing > 0 else "easiest"
        return f"The aim of {goal:.0%} is out of reach: the {limit} setup catches you in {now}."
    if last is None:
        return f"This setup should catch a newcomer in {now}, and {aim}."
    changes = _changes(model, last.point, next.point, knobs, goal - last.catch_rate)
    if abs(goal - last.catch_rate) <= ON_TARGET / 4 or not changes:
        return f"The difficulty stays much the same; it should catch you in {now}, and {aim}."
    return f"{changes}, because the last setup{here} would catch you in {_about(last)} and {aim}."


def _about(tried: Tried) -> str:
    return f"about {tried.catch_rate:.0%} of rounds"


def _is_at_limit(model: Difficulty, point: Floats, missing: float) -> bool:
    """Whether even a setup free of the step limit would add little."""
    furthest = np.clip(point + 4 * np.sign(missing) * model.direction, 0, 1)
    return bool(np.sign(missing) * (model.added_by(furthest) - model.added_by(point)) < 2 * NOTICEABLE)


def _changes(
    model: Difficulty, before: Floats, after: Floats, knobs: Mapping[str, Setting], missing: float
) -> str:
    """The two that do most in the wanted direction, and the one that does most against it."""
    alone = np.where(np.eye(len(before), dtype=bool), after, before)
    helps = np.sign(missing) * (model.added_by(alone) - model.added_by(before))

    def change(index: np.intp) -> str:
        name, verb = list(knobs)[index], "rises" if after[index] > before[index] else "falls"
        return f"{name} {'changes' if model.dials.is_choice[index] else verb} to {knobs[name]}"

    said = " and ".join(change(index) for index in np.argsort(-helps)[:2] if helps[index] > NOTICEABLE)
    return f"{said} while {change(helps.argmin())}" if said and helps.min() < -NOTICEABLE else said
