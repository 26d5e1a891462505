"""Sustained frustration and boredom, and how far they move a player's target catch rate."""

from collections.abc import Mapping, Sequence

import numpy as np

from sparring.core.goal import Leeway
from sparring.core.round import ON_EXPRESSIONS, Expression, Mood, Round, Series
from sparring.expressions.signals.emotions import SIGNALS, EmotionSeries

FEWEST = 5  # readings in a round
FROWN, OFTEN = -0.15, 0.25  # valence, and the share of a round's readings at or below it
STILL, MOSTLY = 0.05, 0.9  # arousal, and the share of readings that stay under it with no frown either
REMEMBERED = 40  # rounds


def expression_of(readings: Mapping[str, Series]) -> Expression | None:
    """A round that is mostly gaps has no mood."""
    if not readings:
        return None
    emotions = EmotionSeries.of(readings)
    if (known := ~np.isnan(emotions.valence)).sum() < FEWEST:
        return None
    valence, arousal = emotions.valence[known], emotions.arousal[known]
    mood: Mood | None = "engaged"
    if known.mean() < 0.5:
        mood = None
    elif (valence <= FROWN).mean() >= OFTEN:
        mood = "frustrated"
    elif ((arousal < STILL) & (valence > -STILL)).mean() >= MOSTLY:
        mood = "bored"
    return Expression(valence=valence.mean().round(4), arousal=arousal.mean().round(4), mood=mood)


def expressed_in(rounds: Sequence[Round]) -> dict[str, float | None]:
    read = [one.expression for one in rounds if one.expression]
    return {
        name: round(float(np.mean([getattr(one, name) for one in read])), 4) if read else None
        for name in SIGNALS
    }


def target_after(rounds: Sequence[Round], aim: float, leeway: Leeway) -> float:
    """A step for each round that ends a run of one mood, and a fifth of a step back for any other.

    A still face is also that of someone who concentrates, so it counts only while they are caught no more
    often than the aim. A round with no mood takes a whole step back: the camera may be off for good.
    """
    lowest, highest, target = min(leeway.lowest, aim), max(leeway.highest, aim), aim
    moods = [one.expression.mood if one.expression else None for one in rounds]
    caught = [bool(one.result and one.result.outcome == "caught") for one in rounds]
    for end in range(leeway.rounds, len(rounds) + 1):
        run = slice(end - leeway.rounds, end)
        if set(moods[run]) == {"frustrated"}:
            target -= leeway.step
        elif set(moods[run]) == {"bored"} and np.mean(caught[run]) <= target:
            target += leeway.step
        else:
            back = leeway.step / 5 if moods[end - 1] else leeway.step
            target += float(np.clip(aim - target, -back, back))
        target = min(max(target, lowest), highest)
    return target if abs(target - aim) > 1e-9 else aim


def explain_target(aim: float, target: float) -> str:
    mood, change = ("frustration", "eased") if target < aim else ("boredom", "raised")
    return f"{ON_EXPRESSIONS} have suggested {mood}, so the aim is {change} from {aim:.0%} to {target:.0%}."
