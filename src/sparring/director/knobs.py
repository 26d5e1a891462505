"""Keeping a setup's knobs in their ranges, whoever made it."""

from sparring.core.description import Description
from sparring.core.setup import Setup


def within_bounds(game: Description, setup: Setup, context: str | None) -> Setup:
    """Held to the context's bounds. The forecast goes if that changes anything: it was for other knobs."""
    held = {}
    for name, (low, high) in game.bounds_in(context).items():
        knob = game.knobs[name]
        number = knob.number(setup.knobs.get(name))
        if number < low or number > high:
            held[name] = knob.setting(low if number < low else high)
    if not held:
        return setup
    limits = " and ".join(f"{name} at {setting}" for name, setting in held.items())
    reason = f"{setup.reason} This context holds {limits}.".lstrip()
    return setup.model_copy(update={"knobs": setup.knobs | held, "forecast": None, "reason": reason})


def without_rounding_errors(game: Description, played: Setup) -> Setup:
    """An engine with 32-bit numbers sends a knob's highest value of 0.3 as 0.30000001."""
    knobs = {
        name: game.knobs[name].meant_by(setting) if name in game.knobs else setting
        for name, setting in played.knobs.items()
    }
    return played.model_copy(update={"knobs": knobs})
