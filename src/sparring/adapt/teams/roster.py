"""A game's slots, as a block of the parameter space.

A slot's NPCs are described by their `mix`, the mean chance of each action, and by how far they have `roles`:
from 0, all alike, to 1, where they share the mix out as specialists.
"""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from sparring.adapt.space import Block, Step
from sparring.core.arrays import Bools, Floats
from sparring.core.axis import Axis
from sparring.core.description import Description
from sparring.core.personality import Personalities, Slot

LEAST = 0.002  # of any action, in a team that is tried


class Plan(NamedTuple):
    """Many candidates, or one: the last axis runs over every slot's actions, or over the slots."""

    mix: Floats
    roles: Floats

    @property
    def point(self) -> Floats:
        return np.concatenate(self, axis=-1)


class Roster(Block):
    def __init__(self, game: Description) -> None:
        self.slots = game.slots
        self.pairs = [(name, action) for name, slot in game.slots.items() for action in slot.actions]
        sizes = np.array([len(slot.actions) for slot in game.slots.values()])
        self.owner, self._firsts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
        self.counts = np.array([slot.count or 1 for slot in game.slots.values()])
        self.aims = np.array([game.aim_of(slot) for slot in game.slots.values()])
        self.sides = np.array([slot.side for slot in game.slots.values()])
        # An action's name means the same in every slot of a side.
        sided = [f"{game.slots[name].side}/{action}" for name, action in self.pairs]
        self.shared = np.unique(sided, return_inverse=True)[1]
        names = [*(f"{name}/{action}" for name, action in self.pairs), *(f"{name}/" for name in game.slots)]
        starts, self._first = self.plan_of({}, ()).point.tolist(), game.first_personalities
        super().__init__([Axis(name, 0, 1, start) for name, start in zip(names, starts, strict=True)])

    def plan_at(self, points: Floats) -> Plan:
        return Plan(*np.split(points, [len(self.pairs)], axis=-1))

    def fields(self, point: Floats, step: Step) -> dict[str, Any]:
        if not step.last_team and np.array_equal(point, self.start):
            return {"personalities": self._first}
        return {
            "personalities": self.team_of(self.plan_at(point), step.absent, step.last_team, step.max_step)
        }

    def neighbours(
        self, point: Floats, movers: Bools, reach: float, count: int, rng: np.random.Generator
    ) -> Floats:
        """Random teams in which only these slots differ. Those that share an action tend to move alike."""
        plan, size, moves = self.plan_at(point), reach * rng.random((count, 1)) ** 0.5, movers[self.owner]
        together = rng.normal(size=(count, self.shared.max() + 1))[:, self.shared]
        change = together + rng.random((count, 1)) * 2 * rng.normal(size=together.shape)
        change *= size * moves / np.abs(change * moves).max(axis=1, keepdims=True)
        mix = np.where(moves, self.normalised(np.maximum(plan.mix + change, LEAST)), plan.mix)
        nudges = size * rng.uniform(-1, 1, (count, len(movers))) * movers * (self.counts > 1)
        return Plan(mix, np.clip(plan.roles + nudges, 0, 1)).point

    def normalised(self, mix: Floats) -> Floats:
        return np.asarray(mix / np.add.reduceat(mix, self._firsts, axis=-1)[..., self.owner])

    def chances(self, team: Mapping[str, Mapping[str, float]]) -> list[Floats]:
        """For each slot, [NPC, action]. An NPC or action that the team lacks is at its start."""
        return [
            _chances_of(
                [[team.get(npc, {}).get(*pair) for pair in slot.actions.items()] for npc in slot.npcs(name)]
            )
            for name, slot in self.slots.items()
        ]

    def plan_of(self, team: Mapping[str, Mapping[str, float]], absent: Collection[str]) -> Plan:
        mixes, roles = [], []
        for (name, slot), chances in zip(self.slots.items(), self.chances(team), strict=True):
            present = chances[_present(slot, name, absent)]
            mixes.append(mix := present.mean(axis=0))
            widest = np.linalg.norm(_specialists(mix, len(present)) - mix)
            roles.append(min(1, np.linalg.norm(present - mix) / widest) if widest > 1e-6 else 0)
        return Plan(np.concatenate(mixes), np.array(roles, float))

    def turnout(self, absent: Collection[str]) -> Floats:
        return np.array(
            [np.mean([npc not in absent for npc in slot.npcs(name)]) for name, slot in self.slots.items()]
        )

    def team_of(
        self, plan: Plan, absent: Collection[str], last: Personalities | None, step: float
    ) -> Personalities:
        """No weight is more than `step` from the last team's. The absent get the mix, in case they return."""
        team, mixes = {}, np.split(plan.mix, self._firsts[1:])
        for (name, slot), mix, roles, before in zip(
            self.slots.items(), mixes, plan.roles, self.chances(last or {}), strict=True
        ):
            chances, present = np.tile(mix, (len(before), 1)), _present(slot, name, absent)
            chances[present] += roles * (_specialists(mix, len(present)) - mix)
            if last:
                change = chances - before
                chances = before + change * min(
                    1, (step - min(2e-3, step / 2)) / max(np.abs(change).max(), 1e-9)
                )
            for npc, weights in zip(slot.npcs(name), chances.round(4).tolist(), strict=True):
                team[npc] = slot.personality(dict(zip(slot.actions, weights, strict=True)))
        return team


def _chances_of(weights: Floats | list[list[float]]) -> Floats:
    """With all its weights 0, an NPC picks evenly."""
    rows = np.array(weights, float)
    rows[~rows.any(axis=-1)] = 1
    return np.asarray(rows / rows.sum(axis=-1, keepdims=True))


def _present(slot: Slot, name: str, absent: Collection[str]) -> list[int]:
    """If none is, all are described."""
    npcs = slot.npcs(name)
    return [index for index, npc in enumerate(npcs) if npc not in absent] or list(range(len(npcs)))


def _specialists(mix: Floats, count: int) -> Floats:
    """Lay the actions' shares end to end, and cut the whole into an equal piece for each NPC."""
    ends = np.clip(count * np.cumsum(mix) - np.arange(count)[:, None], 0, 1)
    return np.diff(ends, axis=1, prepend=0)
