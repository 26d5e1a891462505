"""Setups for when no server answers."""

import secrets
import uuid
from copy import deepcopy

from sparring_client.ladder.climber import Climber
from sparring_client.ladder.experiment import draw_group, find_group, ladder_of
from sparring_client.results import corrected_knobs
from sparring_client.shapes import MEMORY_SHAPE, fits

ONE_RUNG = "With no server, the game plays the one setup that it has."


class Fallback:
    """Makes the setups that no server gave: from the ladder, or else the last one again."""

    def __init__(self, ladder, save, player):
        self._shipped, self._save, self._state, self._player = ladder, save, save.state, player
        self._group, self._ladder, self._climber = None, ladder, ladder and Climber(ladder, save.state)

    def setup(self, context, challenge):
        last = self._save.load()["last"]
        repeats = last and (not self._shipped or self._must_repeat(last))
        self._follow(None if repeats else self._own_group())
        ladder = self._ladder
        made = {
            "id": uuid.uuid4().hex,
            "personalities": self._personalities(last if repeats else ladder or {}),
        }
        if repeats:
            return {**deepcopy(last), **made, "reason": "With no server, the last setup is played again."}
        if not ladder:
            return {
                **made,
                "knobs": {},
                "brains": {},
                "reason": "With no server and no ladder, the game decides.",
            }
        rungs, index = ladder["rungs"], self._climber.choose(context or "", challenge)
        reason = f"Rung {index + 1} of {len(rungs)} suits how you have played so far."
        setup = {
            **made,
            "knobs": self._climber.knobs(context or "", index),
            "brains": rungs[index]["brains"] or ladder["brains"],
            "reason": reason if len(rungs) > 1 else ONE_RUNG,
            "mode": "ladder",
            "version": ladder["version"],
            "rung": index,
        }
        if self._group:
            setup["group"] = self._group["label"]
        if pacing := self._climber.pacing(context or "", challenge):
            setup["pacing"] = deepcopy(
                {**pacing, "rounds": self._state["rounds"], "memory": self._state["memory"]}
            )
        if ladder.get("repertoire"):
            opponent = self._pick_opponent(int(setup["knobs"]["tier"]))
            for part in ("brains", "personalities"):
                setup[part] = {**setup[part], **deepcopy(opponent.get(part, {}))}
        return setup

    def remember(self, served):
        version = (self._ladder or served).get("version")
        personalities = deepcopy(served.get("personalities", {}))
        self._save.load()["served"] = {"personalities": personalities, "version": version}
        self._state["group"] = served.get("group") or self._state["group"]
        self._save.store()

    def learn(self, setup, result):
        self._follow(find_group(self._shipped, setup.get("group")))
        if self._climber and self._adapts():
            self._climber.learn(setup, result)

    def remember_pacing(self, setup, result):
        """For the ladder's next setup, and for `last`, which may be played again. A party's is not theirs."""
        if not setup.get("pacing"):
            return
        memory = (result.get("pacing") or {}).get("memory")
        if fits(memory, MEMORY_SHAPE) and not setup.get("party"):
            self._state["memory"] = deepcopy(memory)
        last, known = (
            self._state["last"],
            {"rounds": setup["pacing"]["rounds"] + 1, "memory": self._state["memory"]},
        )
        last["knobs"].update(corrected_knobs(result))
        last["pacing"] = deepcopy({**setup["pacing"], **known})

    def _must_repeat(self, last):
        """The server was not adapting, for a reason that the ladder does not know."""
        if last.get("mode") == "control":
            return not find_group(self._shipped, last.get("group"))
        return last.get("mode") in ("watch", "freeze")

    def _own_group(self):
        """Once drawn it is saved, so that a later ladder's shares do not move them."""
        if not (self._shipped and self._shipped.get("experiment")):
            return None
        if not find_group(self._shipped, self._state["group"]):
            name = (self._state["account"] or {}).get("player", self._player)
            self._state["group"] = draw_group(self._shipped["experiment"], name)["label"]
            self._save.store()
        return find_group(self._shipped, self._state["group"])

    def _follow(self, group):
        if group is not self._group:
            self._group, self._ladder = group, ladder_of(self._shipped, group) if group else self._shipped
            self._climber = Climber(self._ladder, self._state)

    def _adapts(self):
        return not self._group or self._group["adapts"]

    def _pick_opponent(self, tier):
        opponents = self._ladder["repertoire"][tier - 1]
        others = [index for index in range(len(opponents)) if [tier, index] != self._state["opponent"]]
        index = secrets.choice(others or [0])  # the game may have seeded `random`
        self._state["opponent"] = [tier, index]
        self._save.store()
        return opponents[index]

    def _personalities(self, otherwise):
        """A server's last, unless the ladder's version has changed since: the game may have other NPCs."""
        served = self._state["served"]
        holds = (
            served and self._adapts() and (not self._ladder or served["version"] == self._ladder["version"])
        )
        return deepcopy((served if holds else otherwise).get("personalities", {}))
