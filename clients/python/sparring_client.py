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
MOST_MEASURED, LARGEST = 30, 1e15  # rounds kept of each measure, and the size at which its values are cut off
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
        if ladder is not None and ladder.get("format", 1) not in (1, 2):
            raise ValueError("This ladder has a newer format. Update Sparring's client in your game.")
        if ladder is not None and ("format" not in ladder or ladder.get("game") != game):
            raise ValueError(f"This is not a ladder of {game}. Make one with `sparring export`.")
        self._game, self._player, self._ladder = game, str(player), ladder
        self._url, self._key, self._patience, self._wait = url and urlsplit(url), key, patience, wait
        if url and (self._url.scheme not in ("http", "https") or self._url.port == 0):  # a bad port raises
            raise ValueError(f"The url must start with http:// or https://, unlike {url!r}.")
        name = hashlib.sha256(f"{game}/{player}".encode()).hexdigest()[:24]
        self._file = Path(folder or Path.home() / ".sparring") / f"{name}.json"
        self._state = {
            "skill": None,
            "measures": {},
            "anchors": {},
            "anchor": None,
            "last": None,
            "served": None,
            "outbox": [],
            "account": None,
        }
        with suppress(OSError, ValueError, TypeError):
            self._state.update(json.loads(self._file.read_text(encoding="utf-8")))
        self._lock, self._jobs, self._warned = threading.RLock(), queue.SimpleQueue(), set()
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
            self._learn(setup, {**more, **body})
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
        rungs, index = ladder["rungs"], self._choose(context or "")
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

    def _choose(self, context):
        rungs = self._ladder["rungs"]
        difficulties, reach = [rung["difficulty"] for rung in rungs], (0, len(rungs) - 1)
        anchor = self._state["anchors"].get(context, self._state["anchor"])
        if anchor is not None:
            reach = rungs[_nearest(difficulties, anchor, *reach)]["reach"]
        measure, aim = self._aim(context)
        if measure:
            model = self._ladder["measures"][measure]
            offset, slope = _track(model["hypotheses"], self._seen(measure, context), aim["own_share"])
            wanted = (_level(model, aim["target"]) - aim["level"] - offset) / slope
            return _nearest(model["added"], wanted, *reach)
        (mean, variance), situation = self._skill(), self._situation(context)
        rate = min(max(situation["catch_rate"], 0.02), 0.98)
        wanted = math.log(rate / (1 - rate)) / _sureness(variance) + mean - situation["difficulty"]
        return _nearest(difficulties, wanted, *reach)

    def _aim(self, context):
        """The measure that a context aims at, and how. Both are None for a catch rate."""
        found = None, None
        for measure, model in self._ladder.get("measures", {}).items():
            if context in model["contexts"]:
                return measure, model["contexts"][context]
            if model["usual"] and context not in self._ladder["contexts"]:
                found = measure, model["usual"]
        return found

    def _seen(self, measure, coming):
        """The kept rounds, in the levels of this ladder."""
        model, seen = self._ladder["measures"][measure], []
        for position, context, value, bound in self._state["measures"].get(measure, []):
            aimed_at, aim = self._aim(context)
            if aimed_at == measure:
                added = model["added"][int(position * (len(model["added"]) - 1) + 0.5)]
                side = bound if model["scale"] > 0 else -bound
                seen.append((_level(model, value) - aim["level"], side, added, int(context == coming)))
        return seen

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

    def _learn(self, setup, result):
        """From a server's rounds too, so that the ladder takes over where the server left off."""
        if not self._ladder or not ("rung" in setup or setup["knobs"]):
            return
        rungs, spans = self._ladder["rungs"], self._ladder["spans"]

        def distance(index):
            knobs = rungs[index]["knobs"]
            pairs = [(name, ours, setup["knobs"].get(name, ours)) for name, ours in knobs.items()]
            return sum(
                ((a - b) / spans[name]) ** 2 if name in spans and not isinstance(b, str) else a != b
                for name, a, b in pairs
            )

        index = setup["rung"] if "rung" in setup else min(range(len(rungs)), key=distance)
        context, difficulty = setup["context"] or "", rungs[index]["difficulty"]
        self._state["anchor"] = self._state["anchors"][context] = difficulty
        measure, _ = self._aim(context)
        if measure:
            self._keep(measure, index / max(len(rungs) - 1, 1), context, result)
        elif result["outcome"] != "quit":
            self._rate(difficulty + self._situation(context)["difficulty"], result["outcome"] == "caught")

    def _keep(self, measure, position, context, result):
        """A bound of 1 says "at least this value", and -1 "at most"."""
        outcome, value, bound = result["outcome"], (result.get("measures") or {}).get(measure), 0
        if measure == "duration":
            value, bound = result["duration"], int(outcome in ("timeout", "quit"))
        elif outcome == "quit":
            return
        elif measure == "margin":
            value = 0 if result.get("margin") is None and outcome == "caught" else result.get("margin")
            bound = (value == 1) - (value == 0)
        if isinstance(value, (int, float)) and not isinstance(value, bool):
            kept = self._state["measures"].setdefault(measure, [])
            kept.append([position, context, min(max(value, -LARGEST), LARGEST), bound])
            del kept[:-MOST_MEASURED]
        elif measure not in self._warned:
            self._warned.add(measure)
            log.warning("Sparring's goal is on %s, but a result has no number for it.", measure)

    def _rate(self, difficulty, was_caught):
        mean, variance = self._skill()
        sureness = _sureness(variance)
        chance = _sigmoid(sureness * (difficulty - mean))
        surprise, gain = was_caught - chance, variance * sureness
        drift = self._ladder["skill"]["drift"]
        skill = (mean - gain * surprise, variance - gain**2 * chance * (1 - chance) + drift)
        self._state["skill"] = [math.floor(one * 1e6 + 0.5) / 1e6 for one in skill]

    def _skill(self):
        return self._state["skill"] or (0, self._ladder["skill"]["variance"])

    def _situation(self, context):
        usual = {"difficulty": 0, "catch_rate": self._ladder["catch_rate"]}
        return self._ladder["contexts"].get(context, usual)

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


def _nearest(values, wanted, low, high):
    return min(range(low, high + 1), key=lambda index: abs(values[index] - wanted))


def _level(model, value):
    return math.asinh(value / model["unit"]) / model["scale"]


def _track(hypotheses, seen, own_share):
    """The player's offset and the rungs' slope, from a Kalman filter for each hypothesis.

    A filter follows two levels: the player's in general (0), and in the coming context (1).
    """
    filters = []
    for one in hypotheses:
        score, means, variance = 0, [0, 0], one["variance"]
        covariance = [[variance, variance], [variance, variance * (1 + own_share)]]
        for level, bound, added, which in seen:
            error, gains = level - one["slope"] * added - means[which], covariance[which][:]
            likelihood, gradient, curvature = _innovation(error, gains[which], bound, one["noise"])
            score += likelihood
            for row in (0, 1):
                means[row] += gains[row] * gradient
                for column in (0, 1):
                    covariance[row][column] += one["drift"] - gains[row] * gains[column] * curvature
        filters.append((score, means[1], one["slope"]))
    return _mix(filters)[1:]


def _innovation(error, variance, bound, noise):
    """A round's log-likelihood, with its first derivative and minus its second by the forecast."""
    parts = []
    for share, mean, spread in noise:
        off, total = error - mean, variance + spread
        if bound:
            steepness = bound * 1.7 / math.sqrt(total)  # the logistic function, as a normal distribution's
            odds = steepness * off
            short = _sigmoid(odds)
            likelihood = -max(odds, 0) - math.log(1 + math.exp(-abs(odds)))
            gradient, curvature = steepness * short, steepness**2 * short * (1 - short)
        else:
            likelihood, gradient, curvature = -(off**2 / total + math.log(total)) / 2, off / total, 1 / total
        parts.append((math.log(share) + likelihood, gradient, curvature - gradient**2))
    likelihood, gradient, curvature = _mix(parts)
    return likelihood, gradient, curvature + gradient**2


def _mix(rows):
    """Each row is a log-weight and two numbers. Gives the log of the total weight, and the two means."""
    highest, total, first, second = max(row[0] for row in rows), 0, 0, 0
    for row in rows:
        weight = math.exp(row[0] - highest)
        total, first, second = total + weight, first + weight * row[1], second + weight * row[2]
    return highest + math.log(total), first / total, second / total


def _after(seconds, action, *arguments):
    timer = threading.Timer(seconds, action, arguments)
    timer.daemon = True
    timer.start()
    return timer


def _hang_up(connected):
    with suppress(OSError):
        connected.shutdown(socket.SHUT_RDWR)
