"""Setups for when no server answers."""

import secrets
import uuid
from copy import deepcopy

from sparring_client.results import corrected_knobs

ONE_RUNG = "With no server, the game plays the one setup that it has."


class Fallback:
    """Makes the setups that no server gave: from the ladder, or else the last one again."""

    def __init__(self, ladder, climber, save):
        self._ladder, self._climber, self._save, self._state = ladder, climber, save, save.state

    def setup(self, context, challenge):
        ladder, last = self._ladder, self._save.load()["last"]
        repeats = last and (not ladder or last.get("mode") in ("watch", "freeze", "control"))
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
        if pacing := self._climber.pacing(context or ""):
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
        self._save.store()

    def remember_pacing(self, setup, paced):
        """For the ladder's next setup, and for `last`, which may be played again. A party's is not theirs."""
        if not setup.get("pacing"):
            return
        if paced and paced.get("memory") and not setup.get("party"):
            self._state["memory"] = deepcopy(paced["memory"])
        last, known = (
            self._state["last"],
            {"rounds": setup["pacing"]["rounds"] + 1, "memory": self._state["memory"]},
        )
        last["knobs"].update(corrected_knobs(paced))
        last["pacing"] = deepcopy({**setup["pacing"], **known})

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
        holds = served and (not self._ladder or served["version"] == self._ladder["version"])
        return deepcopy((served if holds else otherwise).get("personalities", {}))
