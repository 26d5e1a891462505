"""A live knob's settings, on one scale for all knobs."""

from collections.abc import Sequence

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.knob import Setting
from sparring.core.pacing import LiveKnob


def hardness(knob: LiveKnob, settings: Sequence[Setting]) -> Floats:
    """From 0 at its easy end to 1 at its hard one. The knob must allow them, and its ends must differ."""
    numbers = np.array([knob.choices.index(one) for one in settings] if knob.choices else settings, float)
    scale = np.log if knob.logarithmic else np.asarray
    return np.asarray((scale(numbers) - scale(knob.easy)) / (scale(knob.hard) - scale(knob.easy)))
