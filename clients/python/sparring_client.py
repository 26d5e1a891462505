"""Sparring's client for Python 3.8 and newer. Copy this file into your game; it needs nothing else.

    client = Client("dungeon", "ann", ladder="ladder.json", url="http://127.0.0.1:8750")
    coming = client.next_round()  # a Future: poll done() each frame, or wait with result()
    setup = coming.result()
    client.report(setup, duration=41.5, outcome="caught")

No call waits for the network. Without a server's answer the setup comes from the ladder, and results wait on
disk until a server takes them.
"""

import hashlib
import http.client
import json
import logging
import math
import os
import queue
import random
import socket
import threading
import uuid
from concurrent.futures import Future
from contextlib import suppress
from copy import deepcopy
from itertools import accumulate
from pathlib import Path
from urllib.parse import quote, urlsplit

OUTCOMES = ("caught", "won", "timeout", "quit")
PLAYED = ("knobs", "brains", "personalities", "mode", "version")  # what a result tells of its setup
MOST_WAITING, MOST_TRACES = 500, 5  # rounds kept for a server, and the latest of those that keep their trace
REQUEST_SECONDS = 5
REFUSED = (400, 409, 413, 422)  # sending it again would not help
ONE_RUNG = "With no server, the game plays the one setup that it has."

log = logging.getLogger("sparring")


class Client:
    """One player of one game.

    ladder: the file from `sparring export`, or its contents.
    url: the server, if there is one. key: the game's key, if the server needs it.
    folder: where the player's state is saved.
    patience: the seconds after which `next_round` stops waiting for the server.
    wait: further seconds that the server may take to finish learning from the last round.
    """

    def __init__(self, game, player, ladder=None, url=None, key=None, folder=None, patience=1.0, wait=0.0):
        if ladder is not None and not isinstance(ladder, dict):
            ladder = json.loads(Path(ladder).read_text(encoding="utf-8-sig"))
        if ladder is not None and (ladder.get("format"), ladder.get("game")) != (1, game):
            raise ValueError(f"This is not a ladder of {game}. Make one with `sparring export`.")
        self._game, self._player, self._ladder = game, str(player), ladder
        self._url, self._key, self._patience, self._wait = url and urlsplit(url), key, patience, wait
        if url and (self._url.scheme not in ("http", "https") or self._url.port == 0):  # a bad port raises
            raise ValueError(f"The url must start with http:// or https://, unlike {url!r}.")
        name = hashlib.sha256(f"{game}/{player}".encode()).hexdigest()[:24]
        self._file = Path(folder or Path.home() / ".sparring") / f"{name}.json"
        self._state = {
            "skill": None,
            "anchors": {},
            "anchor": None,
            "last": None,
            "served": None,
            "outbox": [],
            "account": None,
        }
        with suppress(OSError, ValueError, TypeError):
            self._state.update(json.loads(self._file.read_text(encoding="utf-8")))
        self._lock, self._jobs = threading.RLock(), queue.SimpleQueue()
        if url:
            threading.Thread(target=self._work, name="sparring", daemon=True).start()
            self.flush()

    def next_round(self, context=None):
        """A Future of the setup: a dict with `knobs`, `brains`, `personalities`, `reason` and `offline`."""
        coming, context = Future(), None if context is None else str(context)

        def settle(setup=None):
            with self._lock:
                if not coming.done():
                    if setup:
                        self._remember(setup)
                    coming.set_result({**(setup or self._fall_back(context)), "context": context})

        def ask():
            if not coming.done() and self._upload() and not coming.done():
                _, setup = self._call("POST", f"/rounds?wait={self._wait}", json.dumps({"context": context}))
                settle({**setup, "offline": False} if "id" in setup and "knobs" in setup else None)
            settle()

        if self._url:
            _after(self._patience + self._wait, settle)
            self._jobs.put(ask)
        else:
            settle()
        return coming

    def report(self, setup, duration, outcome, **more):
        """`more` may hold `margin`, `trace`, `measures`, `decisions`, `absent` and so on. Saved on return."""
        if outcome not in OUTCOMES:
            raise ValueError(f"outcome must be one of {', '.join(OUTCOMES)}, not {outcome!r}.")
        if not 0 <= duration < math.inf:
            raise ValueError(f"duration must be a finite number from 0 up, not {duration!r}.")
        played = {name: setup[name] for name in PLAYED if name in setup}
        trace = more.pop("trace", None)
        body = {"duration": duration, "outcome": outcome, "context": setup["context"], "setup": played}
        entry = {"id": setup["id"], "body": json.dumps(body), "more": json.dumps(more, allow_nan=False)}
        entry["trace"] = trace and json.dumps(trace, allow_nan=False)
        with self._lock:
            state = self._state
            if "mode" not in played or (state["last"] and state["last"]["id"] == setup["id"]):
                return
            self._learn(setup, outcome)
            state["last"] = {**deepcopy(played), "id": setup["id"]}
            state["outbox"] = [*state["outbox"], entry][-MOST_WAITING:]
            for older in state["outbox"][:-MOST_TRACES]:
                older["trace"] = None
            self._save()
        self.flush()

    def flush(self):
        """Try to upload now. A Future of the number of results that still wait."""
        left = Future()

        def upload():
            if self._url:
                self._upload()
            left.set_result(len(self._state["outbox"]))

        self._jobs.put(upload) if self._url else upload()
        return left

    @property
    def name(self):
        """What the server calls this player. With keys it has a random ending."""
        return (self._state["account"] or {}).get("player", self._player)

    # The ladder.

    def _fall_back(self, context):
        ladder, last = self._ladder, self._state["last"]
        repeats = last and (not ladder or last.get("mode") in ("watch", "freeze", "control"))
        personalities = self._personalities(last if repeats else ladder or {})
        made = {"id": uuid.uuid4().hex, "offline": True, "personalities": personalities}
        if repeats:
            return {**deepcopy(last), **made, "reason": "With no server, the last setup is played again."}
        if not ladder:
            return {
                **made,
                "knobs": {},
                "brains": {},
                "reason": "With no server and no ladder, the game decides.",
            }
        rungs, (mean, variance), situation = ladder["rungs"], self._skill(), self._situation(context)
        rate = min(max(situation["catch_rate"], 0.02), 0.98)
        wanted = math.log(rate / (1 - rate)) / _sureness(variance) + mean - situation["difficulty"]
        anchor = self._state["anchors"].get(context or "", self._state["anchor"])
        reach = (0, len(rungs) - 1)
        if anchor is not None:
            reach = rungs[_nearest(rungs, anchor, *reach)]["reach"]
        index = _nearest(rungs, wanted, *reach)
        reason = f"Rung {index + 1} of {len(rungs)} suits how you have played so far."
        return {
            **made,
            "knobs": dict(rungs[index]["knobs"]),
            "brains": rungs[index]["brains"] or ladder["brains"],
            "reason": reason if len(rungs) > 1 else ONE_RUNG,
            "mode": "ladder",
            "version": ladder["version"],
            "rung": index,
        }

    def _remember(self, setup):
        version = (self._ladder or setup).get("version")
        self._state["served"] = {
            "personalities": deepcopy(setup.get("personalities", {})),
            "version": version,
        }
        self._save()

    def _personalities(self, otherwise):
        """A server's last, unless the ladder's version has changed since: the game may have other NPCs."""
        served = self._state["served"]
        holds = served and (not self._ladder or served["version"] == self._ladder["version"])
        return deepcopy((served if holds else otherwise).get("personalities", {}))

    def _learn(self, setup, outcome):
        """From a server's rounds too, so that the ladder takes over where the server left off."""
        if not self._ladder or not ("rung" in setup or setup["knobs"]):
            return
        rungs, spans = self._ladder["rungs"], self._ladder["spans"]

        def distance(rung):
            pairs = [(name, ours, setup["knobs"].get(name, ours)) for name, ours in rung["knobs"].items()]
            return sum(
                ((a - b) / spans[name]) ** 2 if name in spans and not isinstance(b, str) else a != b
                for name, a, b in pairs
            )

        rung = rungs[setup["rung"]] if "rung" in setup else min(rungs, key=distance)
        self._state["anchor"] = self._state["anchors"][setup["context"] or ""] = rung["difficulty"]
        if outcome == "quit":
            return
        mean, variance = self._skill()
        sureness = _sureness(variance)
        difficulty = rung["difficulty"] + self._situation(setup["context"])["difficulty"]
        chance = _sigmoid(sureness * (difficulty - mean))
        surprise, gain = (outcome == "caught") - chance, variance * sureness
        drift = self._ladder["skill"]["drift"]
        skill = (mean - gain * surprise, variance - gain**2 * chance * (1 - chance) + drift)
        self._state["skill"] = [math.floor(one * 1e6 + 0.5) / 1e6 for one in skill]

    def _skill(self):
        return self._state["skill"] or (0, self._ladder["skill"]["variance"])

    def _situation(self, context):
        usual = {"difficulty": 0, "catch_rate": self._ladder["catch_rate"]}
        return self._ladder["contexts"].get(context or "", usual)

    def _save(self):
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            draft = self._file.with_suffix(f".{os.getpid()}.draft")
            draft.write_text(json.dumps(self._state), encoding="utf-8")
            draft.replace(self._file)
        except OSError as error:
            log.warning("Sparring cannot save to %s: %s", self._file, error)

    # The server. All of this runs on the one background thread.

    def _work(self):
        while True:
            self._jobs.get()()

    def _upload(self):
        """Whether nothing is left waiting."""
        while self._state["outbox"]:
            entry = self._state["outbox"][0]
            extras = [entry["more"][1:-1], entry["trace"] and f'"trace": {entry["trace"]}']
            body = "{" + ", ".join(filter(None, [entry["body"][1:-1], *extras])) + "}"
            status, reply = self._call("PUT", f"/rounds/{quote(entry['id'], safe='')}/result", body)
            if status in REFUSED and "error" in reply:
                log.warning("Sparring's server refused a result: %s", reply["error"])
                if any(extras):  # the round itself may still be sound
                    entry.update(more="{}", trace=None)
                    continue
            elif reply.get("id") != entry["id"]:
                return False
            with self._lock:
                self._state["outbox"] = [one for one in self._state["outbox"] if one is not entry]
                self._save()
        return True

    def _call(self, method, path, body):
        """As this player, who first gets a token if the game has a key."""
        players = f"{self._url.path.rstrip('/')}/v1/games/{quote(self._game, safe='')}/players"
        if self._key and not self._state["account"]:
            wish = json.dumps({"player": f"{self._player[:100]}-{uuid.uuid4().hex[:8]}"})
            _, account = self._request("POST", players, wish, self._key)
            if "token" not in account:
                return 0, {}
            with self._lock:
                self._state["account"] = account
                self._save()
        token = (self._state["account"] or {}).get("token")
        status, reply = self._request(method, f"{players}/{quote(self.name, safe='')}{path}", body, token)
        if status == 401 and "error" in reply:  # the player was erased
            self._state["account"] = None
        return status, reply

    def _request(self, method, path, body, secret):
        """The status and the JSON object, or 0 and {} for anything less than a whole reply in time."""
        kind = http.client.HTTPSConnection if self._url.scheme == "https" else http.client.HTTPConnection
        seconds = REQUEST_SECONDS + self._wait
        connection, deadline = kind(self._url.netloc, timeout=seconds), None
        headers = {
            "Content-Type": "application/json",
            **({"Authorization": f"Bearer {secret}"} if secret else {}),
        }
        try:
            connection.connect()
            deadline = _after(seconds, _hang_up, connection.sock)  # a trickling reply never times out
            connection.request(method, path, body.encode(), headers)
            response = connection.getresponse()
            reply = json.loads(response.read())
        except (OSError, ValueError, http.client.HTTPException):
            return 0, {}
        finally:
            if deadline:
                deadline.cancel()
            connection.close()
        if not isinstance(reply, dict):
            return 0, {}
        if response.status in (401, 403, 404):
            log.warning("Sparring's server says: %s", reply.get("error"))
        return response.status, reply


def decide(brain, inputs, legal=None):
    """The first highest of a brain's legal outputs, by name. `inputs` has a number for each of its inputs."""
    values = [inputs[name] for name in brain["inputs"]]
    for layer in brain["layers"]:
        totals = []
        for row, total in zip(layer["weights"], layer["biases"]):  # noqa: B905 - strict needs Python 3.10
            for index, weight in enumerate(row):
                total += weight * values[index]
            totals.append(total)
        values = [_sigmoid(total) for total in totals] if layer["activation"] == "sigmoid" else totals
    # Before the last activation, which keeps the order but can round two outputs into a tie.
    allowed = [index for index, name in enumerate(brain["outputs"]) if legal is None or name in legal]
    return brain["outputs"][max(allowed, key=totals.__getitem__)] if allowed else None


def pick(personality, available=None, roll=None):
    """One of the available actions, in proportion to weight. A `roll` from 0 to 1 makes it reproducible."""
    if isinstance(available, str):
        raise TypeError("available must be a list of actions, not text.")
    actions = sorted(personality) if available is None else list(available)
    liked = [action for action in actions if personality.get(action, 0) > 0]
    actions = liked or actions
    if not actions:
        return None
    ends = list(accumulate(personality[action] if liked else 1 for action in actions))
    point = (random.random() if roll is None else roll) * ends[-1]
    return next((actions[index] for index, end in enumerate(ends) if point < end), actions[-1])


def _sigmoid(value):
    return 1 / (1 + math.exp(min(-value, 700)))


def _sureness(variance):
    return 1 / math.sqrt(1 + math.pi * variance / 8)


def _nearest(rungs, difficulty, low, high):
    return min(range(low, high + 1), key=lambda index: abs(rungs[index]["difficulty"] - difficulty))


def _after(seconds, action, *arguments):
    timer = threading.Timer(seconds, action, arguments)
    timer.daemon = True
    timer.start()
    return timer


def _hang_up(connected):
    with suppress(OSError):
        connected.shutdown(socket.SHUT_RDWR)
