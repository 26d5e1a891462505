"""What is wanted for one player's next round: by the designer, by the player, and by their face."""

from typing import NamedTuple

from sparring.core.description import Description
from sparring.core.goal import Goal
from sparring.core.seeds import derive
from sparring.core.setup import Mode
from sparring.expressions.signals.mood import REMEMBERED, explain_target, target_after
from sparring.store import Records


class Wish(NamedTuple):
    mode: Mode
    goal: Goal
    why: str = ""  # if expressions have moved the goal


def wish_of(game: Description, goal: Goal, records: Records, context: str | None) -> Wish:
    chosen = records.preferences()
    aim = (
        game.contexts.get(context or "", goal).catch_rate if chosen.catch_rate is None else chosen.catch_rate
    )
    mode: Mode = "freeze" if chosen.frozen and game.mode == "adapt" else game.mode
    if game.mode != "watch" and derive(game.name, records.key.player, "control") < game.control * 2**48:
        mode = "control"
    target = aim
    if goal.emotion and mode == "adapt":
        target = target_after(records.reported(last=REMEMBERED, traces=False), aim, goal.emotion)
    return Wish(
        mode, goal.model_copy(update={"catch_rate": target}), explain_target(aim, target) * (target != aim)
    )
