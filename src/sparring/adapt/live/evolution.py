"""Breeding network brains from each NPC's fitness, for as long as the player can take it.

A round's NPCs are mutants of one parent. They meet the same player in the same place, so their ranks say more
than their fitness does. The next parent is the mean of the fitter half, or of the weaker to ease off.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sparring.adapt.live.history import History
from sparring.core.arrays import Floats
from sparring.core.game import Described
from sparring.core.method import Occasion, Snapshot
from sparring.core.round import CAUGHT, Round
from sparring.core.seeds import derive
from sparring.core.setup import Brains

MUTATION = 1.6  # times `max_step`: the standard deviation of a change to a weight
HEAVIEST = 10
BORROWED = 0.15  # of the way to the pool's parent, each round in which the NPCs should improve
RECENT = 10  # rounds behind the player's catch rate
KNOBS_FIRST = 0.25  # how far above the goal that may be while there are knobs to ease off with
NOTICE = 0.3  # how fast a lone NPC's usual fitness follows its latest


class Evolution:
    def __init__(self, game: Described) -> None:
        self._game = game.description
        # Keyed by shape as well as name, so that changing a network's shape starts it afresh.
        self._species = {
            f"{name}/{derive(*one.inputs, one.hidden, *one.outputs):x}": (one, one.npcs(name))
            for name, one in self._game.brains.items()
        }
        self._first = {
            key: one.weights(game.start.brains[npcs[0]]) for key, (one, npcs) in self._species.items()
        }

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        assert round.result
        fitness, bred = round.result.fitness, dict(snapshot)
        for key, (species, npcs) in self._species.items():
            tried = [(fitness.get(npc), species.weights(round.setup.brains.get(npc))) for npc in npcs]
            known = [
                (score, weights) for score, weights in tried if score is not None and weights is not None
            ]
            if known and round.result.outcome != "quit":
                scores, brains = map(np.array, zip(*known, strict=True))
                bred[key] = _breed(snapshot.get(key), scores, np.clip(brains, -HEAVIEST, HEAVIEST))
        return bred

    def propose(self, snapshot: Snapshot, history: History, occasion: Occasion) -> tuple[Brains, str]:
        """With a reason."""
        goal, outcomes = occasion.goal, history.get("outcome", [])[-RECENT:]
        rate = (outcomes.count(CAUGHT) + goal.catch_rate) / (len(outcomes) + 1)
        eases_off = rate > goal.catch_rate + KNOBS_FIRST * bool(self._game.knobs)
        brains: Brains = {}
        for key, (species, npcs) in self._species.items():
            parent = np.array(occasion.pool.get("brains", {}).get(key, self._first[key]))
            if own := snapshot.get(key):
                parent = (
                    np.array(own["weaker"])
                    if eases_off
                    else BORROWED * parent + (1 - BORROWED) * np.array(own["fitter"])
                )
            changes = np.random.default_rng(derive(occasion.seed, key)).normal(size=(len(npcs), species.size))
            if len(npcs) > 1:
                changes -= changes.mean(axis=0)
            mutants = np.clip(parent + MUTATION * goal.max_step * changes, -HEAVIEST, HEAVIEST)
            brains |= {npc: species.brain(weights) for npc, weights in zip(npcs, mutants, strict=True)}
        how = (
            f"take after the {'weaker' if eases_off else 'fitter'} of the last ones"
            if snapshot
            else "don't know you yet"
        )
        why = f"; they have caught you in {outcomes.count(CAUGHT)} of the last {len(outcomes)} rounds" * bool(
            outcomes
        )
        return {
            **brains
        }, f"The {self._game.opponents} {how}{why}, and the aim is {goal.catch_rate:.0%}." * bool(brains)

    def pool(self, snapshots: Sequence[Snapshot]) -> dict[str, Any]:
        """The median of the players' parents, which no one player can move far."""
        parents = {key: [one[key]["fitter"] for one in snapshots if key in one] for key in self._species}
        return {
            key: np.median([*found, *[self._first[key]] * (len(found) < 3) * 2], axis=0).round(4).tolist()
            for key, found in parents.items()
            if found
        }

    def champions(self, pool: Mapping[str, Any]) -> Brains:
        return {
            npc: species.brain(np.array(pool.get("brains", {}).get(key, self._first[key])))
            for key, (species, npcs) in self._species.items()
            for npc in npcs
        }


def _breed(before: Snapshot | None, scores: Floats, brains: Floats) -> Snapshot:
    usual = before["usual"] if before else scores.mean()
    if len(scores) == 1 and before:  # a lone NPC is compared with its own past
        is_fitter = scores[0] > usual
        fitter, weaker = (brains[0], before["fitter"]) if is_fitter else (before["fitter"], brains[0])
    else:
        middle = np.median(scores)
        fitter, weaker = (
            brains[side if side.any() else scores == middle].mean(axis=0)
            for side in (scores > middle, scores < middle)
        )
    return {
        "fitter": np.round(fitter, 4).tolist(),
        "weaker": np.round(weaker, 4).tolist(),
        "usual": float(usual + NOTICE * (scores.mean() - usual)),
    }
