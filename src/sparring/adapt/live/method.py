"""Knobs and brains together, behind the seam."""

from collections.abc import Mapping, Sequence
from typing import Any

from sparring.adapt.live import history
from sparring.adapt.live.evolution import Evolution
from sparring.adapt.live.ladder import ladder_of
from sparring.adapt.live.tuning import Tuning
from sparring.core.errors import SparringError
from sparring.core.game import Described, is_simulated
from sparring.core.goal import Goal
from sparring.core.ladder import Ladder, Rung, SkillPrior
from sparring.core.method import Occasion, Snapshot
from sparring.core.pool import serial_algebra
from sparring.core.round import Round
from sparring.core.setup import Setup

GROWTH = 0.1  # of the pooled rounds: this many fresh ones call for a new pool


class Live:
    def __init__(self, game: Described) -> None:
        if is_simulated(game):
            raise SparringError(f"{game.description.name} has a simulator and no knobs. Use rehearsal.")
        self._game = game.description
        self._tuning, self._evolution = Tuning(game.description), Evolution(game)

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        return {
            "history": history.extended(snapshot.get("history", {}), round, self._game.knobs),
            "brains": self._evolution.update(snapshot.get("brains", {}), round),
        }

    def propose(self, snapshot: Snapshot, occasion: Occasion) -> Setup:
        past = snapshot.get("history", {})
        brains, bred = self._evolution.propose(snapshot.get("brains", {}), past, occasion)
        if not self._game.knobs:
            return Setup(brains=brains, reason=bred if brains else "This game has nothing to adapt.")
        return self._tuning.propose(past, occasion).model_copy(update={"brains": brains})

    @serial_algebra()
    def pool(self, snapshots: Sequence[Snapshot], goal: Goal, seed: int) -> Snapshot:
        histories = history.latest([snapshot["history"] for snapshot in snapshots])
        return {
            "rounds": sum(len(one["outcome"]) for one in histories),
            "brains": self._evolution.pool([snapshot["brains"] for snapshot in snapshots]),
            **(self._tuning.pool(histories, goal, seed) if histories and self._game.knobs else {}),
        }

    def has_outgrown(self, pool: Mapping[str, Any], snapshot: Snapshot, fresh_rounds: int) -> bool:
        if fresh_rounds >= max(1, GROWTH * pool["rounds"]):
            return True
        # Until it is pooled, a hard new context would pass for a worse player.
        contexts = snapshot.get("history", {}).get("context")
        if not (fresh_rounds and contexts and contexts[-1]):
            return False
        played, pooled = contexts.count(contexts[-1]), pool.get("contexts", {}).get(contexts[-1], 0)
        return played in (2, 4, 8, 16) and played > pooled / 2

    def ladder(self, occasion: Occasion) -> Ladder:
        ladder = Ladder(rungs=[Rung(difficulty=0, reach=(0, 0))], skill=SkillPrior(variance=1, drift=0))
        if self._game.knobs:
            ladder = ladder_of(self._tuning.model(occasion), occasion.goal)
        brains = self._evolution.champions(occasion.pool)
        return ladder.model_copy(update={"brains": brains, "rounds": occasion.pool.get("rounds", 0)})
