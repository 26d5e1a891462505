"""One plain sentence on what changed and why."""

from collections.abc import Sequence

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.simulator import Axis

ON_TARGET = 0.08  # a catch rate this near the goal needs no correcting
NOTICEABLE = 0.04  # of an axis's range


def explain(
    who: str, axes: Sequence[Axis], last: Floats, point: Floats, before: float, after: float, goal: float
) -> str:
    """`before` and `after` are the catch rates forecast for the last setup and for the next."""
    change = point - last
    aim = f"the aim is {goal:.0%}"
    if abs(goal - before) <= ON_TARGET:
        changes = _changes(axes, change, direction=0)
        what = f"now {changes} to keep rounds varied" if changes else "stay much the same"
        return f"The {who} {what}; they should catch you in {_about(after)} of rounds, and {aim}."
    direction = np.sign(goal - before)
    ends = [(axis.high if axis.harder * direction > 0 else axis.low) for axis in axes]
    room = [
        abs(end - at) / (axis.high - axis.low) * abs(axis.harder)
        for axis, at, end in zip(axes, point, ends, strict=True)
    ]
    at_limit = max(room) < 0.1
    if abs(goal - after) > ON_TARGET and (after - before) * direction < ON_TARGET / 2 and at_limit:
        limit = "fierce" if direction > 0 else "gentle"
        return f"The {who} are as {limit} as they can find a way to be: {_about(after)} caught, though {aim}."
    changes = _changes(axes, change, direction) or ("press harder" if direction > 0 else "ease off")
    return f"The {who} now {changes}, because the last ones would catch you in {_about(before)} of rounds and {aim}."


def _changes(axes: Sequence[Axis], change: Floats, direction: float) -> str:
    """The two largest, of those that pull in the given direction if there is one."""
    sized = [
        (abs(moved) / (axis.high - axis.low), axis.raised if moved > 0 else axis.lowered)
        for axis, moved in zip(axes, change, strict=True)
        if direction == 0 or moved * axis.harder * direction > 0
    ]
    return " and ".join(
        [words for size, words in sorted(sized, reverse=True) if words and size >= NOTICEABLE][:2]
    )


def _about(rate: float) -> str:
    return f"about {round(rate * 20) / 20:.0%}"
