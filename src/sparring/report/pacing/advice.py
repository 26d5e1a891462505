"""What to tell a developer whose pacing does not work, and what to change."""

from collections.abc import Collection

from sparring.core.description import Description

MEASURE = "Work it out afresh for each call, from what presses the player now. A `StressMeter` does that."
NEVER_GIVEN = f"Stress was never given: it was missing, or not a number, at every call of `pace`. {MEASURE}"
TOO_LOW = (
    f"Stress never moves: it stayed at 0, as any stress below 0 does. It must run from 0 to 1. {MEASURE}"
)
NEVER_PACED = (
    "The game has live knobs, but no round was reported with `pacing`, so its stress was never given. "
    "Call `pace(setup, time, stress)` during a round, on the director or client that then reports it."
)
RESCALE = (
    "It must move between 0 and 1, and anything out of that range counts as the nearer end. Divide yours by "
    "the most that it can be, or use a `StressMeter`."
)
REVERSED = (
    "Stress seems reversed: it is high from a round's first moment, and while the live knobs are at their "
    "easiest. It must be 0 when the player is safe, and 1 when they are overwhelmed."
)
TIME = "Give `pace` the seconds since the round began"
SHORTEST_CYCLE = 5  # that a game's file allows
UNPROVEN = (
    "Nothing yet shows that any live knob affects stress, so first see that the game uses the knobs that "
    "`pace` returns, and that their `harder` is not reversed."
)


def never_moves(value: float) -> str:
    return f"Stress never moves: it stayed at about {value:.2f}. {MEASURE}"


def too_high(at_top: float, at_foot: float) -> str:
    rest = f", and at 0 for {at_foot:.0%}" if at_foot >= 0.01 else ""
    return f"Stress is stuck at an end: it was at 1 or more for {at_top:.0%} of the time{rest}. {RESCALE}"


def leaps(at_top: float) -> str:
    return (
        "Stress seems to run past 1, as a percentage does: it leaps from calm straight to 1 or more, and was "
        f"there for {at_top:.0%} of the time. {RESCALE}"
    )


def reversed_or(fault: str | None) -> str:
    return f"{REVERSED} If it is the right way round: {fault}" if fault else REVERSED


def clock_stopped(seconds: float, duration: float) -> str:
    return (
        f"The clock stands still: {_counted(seconds, duration)}. {TIME}, not minutes or the time since the "
        "last frame, and call it all through the round."
    )


def clock_slow(seconds: float, duration: float) -> str:
    return (
        f"The clock seems slow: {_counted(seconds, duration)}. {TIME}, not minutes or the time since the "
        "last frame, and call it all through the round. Ignore this if the duration is not in seconds."
    )


def clock_fast(seconds: float, duration: float) -> str:
    return (
        f"The clock runs fast: {_counted(seconds, duration)}. {TIME}, not milliseconds or frames. If you do, "
        "report the duration in seconds too."
    )


def _counted(seconds: float, duration: float) -> str:
    return f"`pace` counted {round(seconds, 1):g} seconds in a typical round, whose duration was {duration:g}"


def short_rounds(seconds: float, cycle: float) -> str:
    fitting = int(seconds / 2 + 0.5)
    cure = f"Set pacing.cycle = {fitting}, if stress can rise and fall that fast. Or leave"
    return (
        f"Rounds are too short for the waves: most last at most {seconds:.0f} seconds, and pacing.cycle is "
        f"{cycle:g}. They end before the first wave does, which can keep the goal out of reach. "
        f"{cure if fitting >= SHORTEST_CYCLE else 'Leave'} out `pacing` and live = true, and the knobs will "
        "adapt between rounds."
    )


def on_starts(game: Description) -> list[str]:
    """For each live knob that starts at its easiest, in a game with waves."""
    pacing = game.pacing_in(None)
    return [
        f"knobs.{name} starts at its easiest, {game.knobs[name].first}, so the goal cannot use it to make "
        "the waves gentler. Start it at what would press a typical player."
        for name, knob in (pacing.knobs.items() if pacing and pacing.waves else ())
        if knob.start == knob.easiest
    ]


def no_effect(names: Collection[str]) -> str:
    return (
        f"No live knob affects stress: making {' and '.join(names)} harder did not raise it. Make the "
        "game use the knobs that `pace` returns, not the setup's, and make stress measure what they change. "
        "Or give live = true to a knob that does press the player."
    )


def no_sign_of_effect(seconds: float) -> str:
    return (
        f"No live knob seems to affect stress: {seconds / 60:.0f} minutes of play show no sign that it "
        "follows them. Perhaps it follows a script or the clock. Make it measure what the live knobs change, "
        "and make the game use the knobs that `pace` returns."
    )


def backwards(game: Description, names: Collection[str]) -> str:
    """Of one knob, or of several that have only been seen to move together."""
    ways = ", ".join(f'knobs.{name}.harder is "{game.knobs[name].harder}"' for name in names)
    which = "it" if len(names) == 1 else "those that are wrong"
    return (
        f"`harder` seems reversed: {ways}, but stress fell when that was made harder. Turn {which} round, "
        "or see that stress is high when the player is pressed, not when they are safe."
    )


def short_of_peak(whose: str, reached: float, peak: float) -> str:
    return (
        f"The live knobs' range is too narrow: at their hardest, stress {whose} rose only to {reached:.2f}, "
        f"and the peak is {peak:g}. Widen their hard ends, or lower pacing.peak."
    )


def short_of_rest(whose: str, reached: float, rest: float) -> str:
    return (
        f"The live knobs' range is too narrow: at their easiest, stress {whose} fell only to {reached:.2f}, "
        f"and the rest is {rest:g}. Widen their easy ends, or raise pacing.rest."
    )
