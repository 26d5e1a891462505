"""A round's `pacing`, as the dashboard draws it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from sparring.core.description import Description
from sparring.core.knob import Knob, Setting
from sparring.core.pacing import LiveKnob
from sparring.core.round import Round
from sparring.report.pacing.hardness import hardness


def pacing_of(round: Round, game: Description) -> dict[str, Any] | None:
    """None if the round was not paced."""
    if not (round.result and (paced := round.result.pacing)):
        return None
    knobs = [
        {"name": name, "settings": settings, **_strip(game.knobs.get(name), settings)}
        for name, settings in paced.knobs.items()
    ]
    return paced.model_dump(include={"times", "stress", "target", "phases"}) | {"knobs": knobs}


def _strip(knob: Knob | None, settings: Sequence[Setting]) -> dict[str, Any]:
    """Each setting's place between two `ends`: the knob's own, unless the game has changed since."""
    if knob and knob.harder:
        live = LiveKnob.of(knob, knob.bounds)
        if (places := hardness(knob, live, settings)) is not None:
            ends = [knob.setting(live.easy), knob.setting(live.hard)]
            return {"places": places.round(3).tolist(), "ends": ends, "isWhole": knob.is_whole}
    seen = sorted(set(settings), key=lambda setting: (isinstance(setting, str), setting))
    is_text = isinstance(seen[-1], str)
    numbers = np.array([seen.index(one) for one in settings] if is_text else settings, float)
    places = (numbers - numbers.min()) / (np.ptp(numbers) or 1)
    return {"places": places.round(3).tolist(), "ends": [seen[0], seen[-1]], "isWhole": is_text}
