"""How expressions follow events, and go with interest and style."""

from collections.abc import Iterator

from sparring.expressions.signals.reactions import FEWEST, WINDOW
from sparring.expressions.signals.relations import Emotion
from sparring.report.sections import Section, forest, spread, verdict

UNMEASURED = (
    "This reads expressions, not feelings. Its accuracy has not been measured: we have no labelled faces."
)
CORRECTED = "A star marks p of at most 0.05 after Holm's correction over this table."


def emotion_sections(emotion: Emotion) -> Iterator[Section]:
    reactions, relations = emotion.reactions, emotion.relations
    few = f"With under {FEWEST} players, this describes only them." if emotion.players < FEWEST else None
    lines = [
        f"After {one.event}, {one.signal} {'rises' if one.change > 0 else 'falls'} by {abs(one.change):.3f}."
        for one in reactions
        if one.is_significant
    ]
    yield Section(
        "After events",
        lines
        or [
            "No event is clearly followed by a change."
            if reactions
            else f"No kind of event has readings around it in {FEWEST} rounds yet."
        ],
        [["event", "signal", "events", "over", "change", "p"]] * bool(reactions)
        + [
            [
                one.event,
                one.signal,
                f"{one.events:,}",
                f"{one.count:,} {one.across}",
                spread(one.change, one.low, one.high, "+.3f"),
                verdict(one),
            ]
            for one in reactions
        ],
        forest(
            "Change", [(f"{one.event}: {one.signal}", one.change, one.low, one.high) for one in reactions], 0
        ),
        f"The mean over the {WINDOW} s after an event, less that over the {WINDOW} s before. Valence runs "
        f"from -1 to 1, and arousal from 0 to 1. {CORRECTED}",
        few,
    )
    lines = [
        f"{one.level.capitalize()}, {one.b} {'rises' if one.r > 0 else 'falls'} with {one.a}."
        for one in relations
        if one.is_significant
    ]
    yield Section(
        "Interest, style and emotion",
        lines or ["No relation is clear." if relations else "Too few sets of rounds have readings yet."],
        [["a", "b", "level", "n", "r", "p"]] * bool(relations)
        + [
            [
                one.a,
                one.b,
                one.level,
                f"{one.count:,}",
                spread(one.r, one.low, one.high, "+.2f"),
                verdict(one),
            ]
            for one in relations
        ],
        forest(
            "Correlation",
            [(f"{one.a}, {one.b}, {one.level.split()[0]}", one.r, one.low, one.high) for one in relations],
            0,
        ),
        f"Over {emotion.sets:,} sets of rounds. Within players, each set is taken less its player's mean, "
        f"and the interval leaves out each player in turn. These are correlations, not causes. {CORRECTED}",
        few,
    )
