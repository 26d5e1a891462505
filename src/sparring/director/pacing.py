"""A setup's pacing, and the pacers of the rounds that are being played."""

from collections import OrderedDict
from collections.abc import Sequence
from threading import Lock

from sparring.core.description import Description
from sparring.core.pacing import Paced, Pacing
from sparring.core.setup import Setup
from sparring.pacing.pacer import Pacer
from sparring.store import Records
from sparring.store.parts import BULK

SEARCHED = 10  # rounds, for the last that was paced
MOST_PACERS = 10_000  # beyond which those that have waited longest for a call are taken to be abandoned


def pacing_for(
    game: Description, party: Sequence[Records], context: str | None, rounds: int
) -> Pacing | None:
    """With what was last learned of these players together, or else of the first of them."""
    if not (pacing := game.pacing_in(context)):
        return None
    memory, names = None, {records.key.player for records in party}
    for count in (1, SEARCHED) if pacing.waves and rounds else ():  # the last nearly always suits
        known = {
            frozenset(round.setup.party or [round.setup.player]): round.result.pacing.memory
            for round in party[0].reported(last=count, without=BULK)
            if round.result and round.result.pacing
        }
        if memory := known.get(frozenset(names)):
            break
        memory = known.get(frozenset([party[0].key.player]))
    return pacing.model_copy(update={"rounds": rounds, "memory": memory})


class Pacers:
    """One for each round, from its first call until it is reported."""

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

    def forget(self, setup: Setup) -> None:
        with self._lock:
            self._pacers.pop(_key_of(setup), None)


def _key_of(setup: Setup) -> str | int:
    """One that opened no round has no id. It is kept with its pacer, so no other can take its address."""
    return setup.id or id(setup)
