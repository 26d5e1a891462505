"""The goal of one player's next round: from the designer, the context, the player and their expressions."""

from typing import NamedTuple

from sparring.core.description import Description
from sparring.core.goal import Goal, Target
from sparring.core.seeds import derive
from sparring.core.setup import Mode
from sparring.expressions.signals.mood import REMEMBERED, explain_target, target_after
from sparring.store import Records


class ResolvedGoal(NamedTuple):
    mode: Mode
    goal: Goal
    why: str = ""  # if expressions have moved the goal

    @property
    def adapted(self) -> Goal | None:
        """None for a player who is not being adapted to."""
        return self.goal if self.mode == "adapt" else None


def resolve_goal(game: Description, goal: Goal, records: Records, context: str | None) -> ResolvedGoal:
    chosen, goal = records.preferences(), game.goal_in(context, goal)
    mode: Mode = "freeze" if chosen.frozen and game.mode == "adapt" else game.mode
    if game.mode != "watch" and derive(game.name, records.key.player, "control") < game.control * 2**48:
        mode = "control"
    if chosen.catch_rate is not None and not goal.measure:
        goal = goal.aiming_at(Target(catch_rate=chosen.catch_rate))
    if goal.emotion and mode == "adapt":
        rate = target_after(records.reported(last=REMEMBERED, traces=False), goal.catch_rate, goal.emotion)
        if rate != goal.catch_rate:
            return ResolvedGoal(
                mode, goal.aiming_at(Target(catch_rate=rate)), explain_target(goal.catch_rate, rate)
            )
    return ResolvedGoal(mode, goal)
