"""What is kept of a player: their last rounds, as columns of raw values that suit any version of the game."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from sparring.adapt.live.dials import Dials
from sparring.core.arrays import Floats, Ints
from sparring.core.round import OUTCOMES, Round

History = Mapping[str, Any]

REMEMBERED = 50  # rounds; also the most that one player can add to a pool
POOLED_ROUNDS = 20_000
COLUMNS = ("context", "outcome", "duration", "margin", "coverage")


def extended(history: History, round: Round, knobs: Iterable[str]) -> dict[str, Any]:
    """A quit round teaches nothing, but the next setup still steps from it."""
    result, context = round.result, round.context or ""
    assert result
    played = {name: round.setup.knobs.get(name) for name in knobs}
    kept = {"count": 0, "knobs": {}, **{name: [] for name in COLUMNS}, **history, "last": [context, played]}
    if result.outcome == "quit":
        return kept
    row = (context, OUTCOMES.index(result.outcome), result.duration, result.margin, round.coverage)
    unknown = [None] * len(kept["outcome"])
    return {
        **kept,
        "count": kept["count"] + 1,
        "knobs": {
            name: [*kept["knobs"].get(name, unknown), played.get(name)][-REMEMBERED:]
            for name in {**kept["knobs"], **played}
        },
        **{name: [*kept[name], value][-REMEMBERED:] for name, value in zip(COLUMNS, row, strict=True)},
    }


def last_played(history: History, context: str, dials: Dials) -> Floats | None:
    """The point of the last round in this context, or else of the last round of all."""
    if not history:
        return None
    last_context, knobs = history["last"]
    if last_context != context and context in history["context"]:
        back = history["context"][::-1].index(context)
        knobs = {name: column[-1 - back] for name, column in history["knobs"].items()}
    return dials.snapped(dials.points({name: [one] for name, one in knobs.items()}, 1)[0].clip(0, 1))


def latest(histories: Sequence[History]) -> list[History]:
    """As many of the first as a pool takes."""
    counts = np.cumsum([len(one["outcome"]) for one in histories])
    return [
        one for one, count in zip(histories, counts, strict=True) if one["outcome"] and count <= POOLED_ROUNDS
    ]


class Rounds(NamedTuple):
    """Players' histories as arrays, one after another. What is unknown is NaN."""

    player: Ints
    place: Ints  # in that player's history
    earlier: Ints  # how many rounds they had played, remembered or not
    points: Floats
    context: list[str]
    outcome: Ints
    duration: Floats
    margin: Floats

    @classmethod
    def of(cls, histories: Sequence[History], dials: Dials) -> Self:
        def joined(column: str) -> list[Any]:
            return [value for one in histories for value in one[column]]

        lengths = [len(one["outcome"]) for one in histories]
        place = np.concatenate([np.arange(length) for length in lengths])
        return cls(
            player=np.repeat(np.arange(len(histories)), lengths),
            place=place,
            earlier=place + np.repeat([one["count"] - len(one["outcome"]) for one in histories], lengths),
            points=np.vstack([dials.points(one["knobs"], len(one["outcome"])) for one in histories]),
            context=joined("context"),
            outcome=np.array(joined("outcome")),
            duration=np.array(joined("duration"), float),
            margin=np.array(joined("margin"), float),
        )
