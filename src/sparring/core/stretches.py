"""A round, cut at the changes that the game took: who was in play when, and what they earned."""

from collections.abc import Collection
from functools import reduce
from typing import NamedTuple

from sparring.core.change import Change
from sparring.core.personality import Personalities
from sparring.core.round import Round
from sparring.core.setup import Setup


class Stretch(NamedTuple):
    """The `setup` that was in play from one change to the next. The round's ends count as empty changes."""

    setup: Setup
    start: Change
    end: Change

    @property
    def length(self) -> float:
        return max(self.end.time - self.start.time, 0)

    @property
    def fitness(self) -> dict[str, float]:
        """What each NPC earned in it. That is unknown if it began with a change that has no totals."""
        if self.start.time and not self.start.fitness:
            return {}
        return {npc: total - self.start.fitness.get(npc, 0) for npc, total in self.end.fitness.items()}


def stretches_of(round: Round, npcs: Collection[str] | None = None) -> list[Stretch]:
    """Oldest first. With `npcs`, a stretch ends only where one of them changed."""
    result = round.result
    assert result
    found, setup, start = [], round.setup, Change()
    for change in result.changes:
        if npcs is None or any(npc in change.brains or npc in change.personalities for npc in npcs):
            found.append(Stretch(setup, start, change))
            setup, start = change.laid_over(setup), change
    totals = {"fitness": result.fitness, "measures": result.measures, "margin": result.margin}
    return [*found, Stretch(setup, start, Change().model_copy(update={"time": result.duration, **totals}))]


def last_setup(round: Round) -> Setup:
    """The setup with the brains and personalities that were in play last."""
    changes = round.result.changes if round.result else []
    return reduce(lambda setup, change: change.laid_over(setup), changes, round.setup)


def mean_personalities(round: Round) -> Personalities:
    """Each weight's mean over the round's time."""
    stretches = stretches_of(round, round.setup.personalities)
    if len(stretches) == 1 or not (whole := sum(one.length for one in stretches)):
        return round.setup.personalities
    return {
        npc: {
            action: sum(one.length * one.setup.personalities[npc].get(action, 0) for one in stretches) / whole
            for action in weights
        }
        for npc, weights in round.setup.personalities.items()
    }
