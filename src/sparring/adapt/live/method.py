"""Knobs, brains and personalities together, behind the seam."""

from collections.abc import Mapping, Sequence
from typing import Any

from sparring.adapt.live import history
from sparring.adapt.live.evolution import Evolution
from sparring.adapt.live.ladder import ladder_of
from sparring.adapt.live.teams.adapters import Adapters
from sparring.adapt.live.teams.teamwork import Teamwork
from sparring.adapt.live.tuning import Tuning
from sparring.core.description import Description
from sparring.core.errors import SparringError
from sparring.core.game import Described, is_simulated
from sparring.core.goal import Goal
from sparring.core.ladder import Ladder, Rung, SkillPrior
from sparring.core.method import Occasion, Snapshot
from sparring.core.round import Round
from sparring.core.setup import Setup
from sparring.core.threads import serial_algebra

GROWTH = 0.1  # of the pooled rounds: this many fresh ones call for a new pool


class Live:
    def __init__(self, game: Described) -> None:
        described = game.description
        if is_simulated(game) and not described.slots:
            raise SparringError(f"{described.name} has a simulator, and no knobs or slots. Use rehearsal.")
        self._game, self._first_brains = described, game.start.brains
        self._tuning, self._evolution = Tuning(described), Evolution(game)
        self._team = self._team_learner(described) if described.slots else None
        aims = [described.aim_of(slot) == "goal" for slot in described.slots.values()]
        self.is_aimless = not (described.knobs or described.brains or any(aims))

    def _team_learner(self, game: Description) -> Teamwork | Adapters:
        return Teamwork(game)

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        return {
            "history": history.extended(snapshot.get("history", {}), round, self._game.knobs),
            "brains": self._evolution.update(snapshot.get("brains", {}), round),
            **({"team": self._team.update(snapshot.get("team", {}), round)} if self._team else {}),
        }

    def propose(self, snapshot: Snapshot, occasion: Occasion) -> Setup:
        past = snapshot.get("history", {})
        brains, bred = self._evolution.propose(snapshot.get("brains", {}), past, occasion)
        setup = (
            self._tuning.propose(past, occasion) if self._game.knobs else Setup(reason=bred * bool(brains))
        )
        team, teamed = (
            self._team.propose(snapshot.get("team", {}), setup.knobs, occasion) if self._team else ({}, "")
        )
        reason = f"{setup.reason} {teamed}".strip() or "This game has nothing to adapt."
        return setup.model_copy(
            update={"brains": brains or self._first_brains, "personalities": team, "reason": reason}
        )

    @serial_algebra()
    def pool(self, snapshots: Sequence[Snapshot], goal: Goal, seed: int) -> Snapshot:
        histories = history.latest([snapshot["history"] for snapshot in snapshots])
        return {
            "rounds": sum(len(one["outcome"]) for one in histories),
            "brains": self._evolution.pool([snapshot["brains"] for snapshot in snapshots]),
            **(
                {"team": self._team.pool([one.get("team", {}) for one in snapshots], goal)}
                if self._team
                else {}
            ),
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
        learned = {"brains": brains, "rounds": occasion.pool.get("rounds", 0)}
        team = self._game.first_personalities
        if isinstance(self._team, Teamwork):
            team = self._team.propose({}, ladder.rungs[len(ladder.rungs) // 2].knobs, occasion)[0]
        return ladder.model_copy(update={**learned, "personalities": team})


class PlayerAdapters(Live):
    """With personalities from the paper's adapters, which see only the people."""

    def _team_learner(self, game: Description) -> Adapters:
        return Adapters(game, whole_team=False)


class TeamAdapters(Live):
    """The same, seeing every other NPC too."""

    def _team_learner(self, game: Description) -> Adapters:
        return Adapters(game, whole_team=True)
