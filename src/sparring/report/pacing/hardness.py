"""A live knob's settings, on one scale for all knobs."""

from collections.abc import Sequence

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.knob import Knob, Setting
from sparring.core.pacing import LiveKnob


def hardness(knob: Knob, live: LiveKnob, settings: Sequence[Setting]) -> Floats | None:
    """From 0 at the easy end of this range to 1 at its hard one. None if they do not fit the knob."""
    meant = {one: knob.meant_by(one) for one in set(settings)}
    if live.easy == live.hard or not all(map(knob.allows, meant.values())):
        return None
    numbers = np.array([live.easy, live.hard, *knob.numbers(meant[one] for one in settings)], float)
    scaled = np.log(numbers) if live.logarithmic else numbers
    return np.asarray((scaled[2:] - scaled[0]) / (scaled[1] - scaled[0]))
