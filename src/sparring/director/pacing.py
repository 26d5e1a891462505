"""A setup's pacing, and the pacers of the rounds that are being played."""

import math
from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock

from sparring.adapt.objectives import objective_of
from sparring.core.description import Description
from sparring.core.goal import Goal
from sparring.core.pacing import Memory, Paced, Pacing
from sparring.core.setup import Setup
from sparring.pacing.pacer import Pacer
from sparring.store import Records
from sparring.store.parts import BRAINS, DETAILS

SEARCHED = 10  # rounds, for the last that was paced
MOST_PACERS = 10_000  # beyond which those that have waited longest for a call are taken to be abandoned


def pacing_for(
    game: Description, party: Sequence[Records], context: str | None, goal: Goal, rounds: int
) -> Pacing | None:
    """For a round at this goal, after so many `rounds`."""
    if not (pacing := game.pacing_in(context)):
        return None
    usual = game.goal if goal.measure == game.goal.measure else game.goal_in(context)
    objective = objective_of(goal, game)
    shift = round(objective.target_level - objective.aimed_at(usual.aim).target_level, 4)
    memory = _memory_of(party, pacing.scope) if pacing.waves else None
    return pacing.model_copy(update={"rounds": rounds, "shift": shift, "memory": memory})


def _memory_of(party: Sequence[Records], scope: int) -> Memory | None:
    """What was last learned of these players together, or else of the first of them."""
    names = frozenset(records.key.player for records in party)
    for count in (1, SEARCHED):  # the last nearly always suits
        known = {
            frozenset(round.setup.party or [round.setup.player]): memory
            for round in party[0].reported(last=count, without=DETAILS + BRAINS)
            if (memory := round.result and round.result.pacing and round.result.pacing.memory)
            and memory.scope == scope
        }
        if names in known:
            return known[names]
    return known.get(frozenset([party[0].key.player]))


class Pacers:
    """One for each round, from its first call."""

    def __init__(self) -> None:
        self._pacers: OrderedDict[str | int, tuple[Setup, Pacer]] = OrderedDict()
        self._lock = Lock()

    def of(self, setup: Setup) -> Pacer:
        key = _key_of(setup)
        with self._lock:
            if key not in self._pacers:
                self._pacers[key] = setup, Pacer(setup.model_dump(include={"knobs", "pacing"}))
                if len(self._pacers) > MOST_PACERS:
                    self._pacers.popitem(last=False)
            self._pacers.move_to_end(key)
            return self._pacers[key][1]

    def played(self, setup: Setup) -> Paced | None:
        with self._lock:
            _, pacer = self._pacers.get(_key_of(setup), (None, None))
        played = pacer and pacer.played()
        return Paced.model_validate(played) if played else None

    def finish(self, setup: Setup) -> None:
        """A game may go on calling during its last frames, and then gets the last knobs."""
        with self._lock:
            if setup.id in self._pacers:
                last = self._pacers[setup.id][1].pace(math.nan, None)
                self._pacers[setup.id] = Setup(), Pacer({"knobs": last})


def _key_of(setup: Setup) -> str | int:
    """One that opened no round has no id. It is kept with its pacer, so no other can take its address."""
    return setup.id or id(setup)
