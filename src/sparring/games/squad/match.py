"""One round of Squad, a step at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sparring.core.personality import Decision
from sparring.core.round import Result
from sparring.games.squad.driver import SquadDriver
from sparring.games.squad.engine.batch import open_to_marine
from sparring.games.squad.engine.field import ACTIONS, IDLE, SHOOT
from sparring.games.squad.engine.soldiers import FULL
from sparring.games.squad.replay import SquadReplay
from sparring.simulators.compiled.match import HEADINGS, CompiledMatch
from sparring.simulators.compiled.traces import so_far

Body = tuple[float, float, float]


@dataclass(frozen=True)
class View:
    """What a Python player sees. A body is (x, y, health), and only the living are listed."""

    player: Body
    allies: list[Body]
    zombies: list[Body]
    actions: list[str]  # those open on this step
    step: int


class SquadMatch(CompiledMatch):
    _driver: SquadDriver

    def steer(self, keys: Sequence[str]) -> None:
        """`keys` are all those held, oldest first. The newest open action comes before walking, and two
        directions take turns, for a diagonal."""
        held = self._moves_of(keys)
        actions = [move for move in held if move >= SHOOT and ACTIONS[move - SHOOT] in self._open()]
        ways = [move for move in held if move < SHOOT][-2:] or [IDLE]
        self._advance(actions[-1] if actions else ways[int(self._now["step"]) % len(ways)])

    def _open(self) -> list[str]:
        return _named(open_to_marine(self._driver.field, self._arena.states))

    def _tallies(self) -> dict[str, int]:
        squad, zombies = self._arena.states.squad[0]["health"], self._arena.states.zombies[0]["health"]
        dead = {"kill": zombies <= 0, "loss": squad[1:] <= 0, "catch": squad[:1] <= 0}
        return {name: int(np.count_nonzero(bodies)) for name, bodies in dead.items()}

    def view(self) -> View:
        marine, *allies = self._arena.states.squad[0][["x", "y", "health"]].tolist()
        zombies = self._arena.states.zombies[0][["x", "y", "health"]].tolist()
        living = ([body for body in side if body[2] > 0] for side in (allies, zombies))
        return View(marine, next(living), next(living), self._open(), int(self._now["step"]))

    def frame(self) -> dict[str, Any]:
        states, step = self._arena.states, int(self._now["step"])

        def drawn(body: Any, **more: Any) -> dict[str, Any]:
            place = {axis: round(float(body[axis]), 3) for axis in "xy"}
            health, heading = max(float(body["health"]) / FULL, 0), HEADINGS[body["heading"]]
            return {**place, "health": health, "heading": heading, "target": int(body["target"]), **more}

        marine, *allies = (
            drawn(
                one,
                action=dict(enumerate(ACTIONS, SHOOT)).get(one["action"]),
                critical=bool(one["critical"]),
                crossfire=bool(one["crossfire"]),
                hunted=bool(step - one["healed_at"] <= self._driver.field.rules.grudge),
            )
            for one in states.squad[0]
        )
        caught = self.outcome == "caught"
        return {
            **self._news(),
            "lives": int(not caught),
            "player": {**marine, "dying": caught},
            "allies": allies,
            "zombies": [
                drawn(one, awake=bool(one["awake"]), bites=bool(one["bit_at"] == step - 1))
                for one in states.zombies[0]
            ],
        }

    def replay(self) -> SquadReplay:
        return SquadReplay(self._driver.field, *so_far(self._arena.frames(0)))

    def result(self, *, trace: bool = True) -> Result:
        counts = self._arena.states.decisions[0]
        decisions = [
            Decision(chosen=ACTIONS[action], available=_named(bits), count=int(counts[bits, action]))
            for bits, action in np.argwhere(counts).tolist()
        ]
        return super().result(trace=trace).model_copy(update={"decisions": decisions})


def _named(bits: int) -> list[str]:
    return [name for index, name in enumerate(ACTIONS) if bits >> index & 1]
