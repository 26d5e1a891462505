"""One plain sentence on what changed and why."""

from collections.abc import Sequence

import numpy as np

from sparring.adapt.search import Tried, spans_of
from sparring.core.arrays import Floats
from sparring.core.goal import Goal
from sparring.core.simulator import Axis

ON_TARGET = 0.08  # a catch rate this near the goal needs no correcting
NOTICEABLE = 0.04  # of an axis's range


def explain(who: str, axes: Sequence[Axis], last: Tried, next: Tried, goal: Goal) -> str:
    wanted = goal.catch_rate
    shares = (next.point - last.point) / spans_of(axes)
    before, now = _about(last), _about(next)
    aim, missing = f"the aim is {wanted:.0%}", wanted - next.catch_rate
    if abs(missing) > ON_TARGET and not _could_go_further(axes, shares / goal.max_step, missing):
        limit = "fiercest" if missing > 0 else "gentlest"
        return f"The aim of {wanted:.0%} is out of reach: at their {limit} the {who} catch you in {now}."
    if abs(wanted - last.catch_rate) <= ON_TARGET:
        changes = _changes(axes, shares, direction=0)
        what = f"now {changes}, for variety" if changes else "stay much the same"
        return f"The {who} {what}; they should catch you in {now}, and {aim}."
    direction = wanted - last.catch_rate
    changes = _changes(axes, shares, direction) or (
        "press a little harder" if direction > 0 else "ease off a little"
    )
    return f"The {who} now {changes}, because the last ones would catch you in {before} and {aim}."


def explain_network(who: str, last: Tried, next: Tried, goal: Goal) -> str:
    """A network's weights have no names."""
    kept = np.array_equal(last.point, next.point)
    change = "keep their network, still the best" if kept else "have a new network, evolved"
    outlook = f"they should catch you in {_about(next)}, and the aim is {goal.catch_rate:.0%}"
    return f"The {who} {change} against your twin; {outlook}."


def _could_go_further(axes: Sequence[Axis], steps: Floats, missing: float) -> bool:
    """Whether only the step limit stopped the axis that matters most."""
    index = int(np.argmax([abs(axis.harder) for axis in axes]))
    return bool(steps[index] * np.sign(axes[index].harder * missing) > 0.6)


def _changes(axes: Sequence[Axis], shares: Floats, direction: float) -> str:
    """The two largest, of those that pull in the given direction if there is one."""
    sized = [
        (abs(share), axis.raised if share > 0 else axis.lowered)
        for axis, share in zip(axes, shares, strict=True)
        if direction == 0 or share * axis.harder * direction > 0
    ]
    return " and ".join(
        [words for size, words in sorted(sized, reverse=True) if words and size >= NOTICEABLE][:2]
    )


def _about(tried: Tried) -> str:
    tenths = round(tried.catch_rate * 10)
    return {0: "hardly any round", 10: "nearly every round"}.get(tenths, f"about {tenths} in 10 rounds")
