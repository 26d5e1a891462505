"""Checkpoints of rounds in progress, and the changes that answer them."""

import math
import threading
from contextlib import suppress
from urllib.parse import quote

from sparring_client.maths import LARGEST
from sparring_client.results import BULKY, pack_result
from sparring_client.server.errors import ServerError
from sparring_client.shapes import NUMBER, fits
from sparring_client.timing import in_background
from sparring_client.values import plain_copy, without_none

FOLLOWED_ROUNDS = 16  # the latest that had a checkpoint or a report
CHECKPOINT_GAP, CHECKPOINT_WAIT = 1, 6  # seconds: of play between two, and that the server may think
ANSWER_SHAPE = {"change": ({"time": NUMBER, "brains": dict, "personalities": dict}, None)}


def _are_totals(given):
    """Any that the server would refuse would cost the result all its other parts."""
    numbers = [given["time"], given.get("margin", 0)]
    for named in (given.get("fitness", {}), given.get("measures", {})):
        numbers += named.values() if isinstance(named, dict) else [None]
    is_sound = all(type(one) in NUMBER and abs(one) <= LARGEST for one in numbers)
    return is_sound and 0 <= given.get("margin", 0) <= 1


class RoundUnderWay:
    def __init__(self):
        self.taken, self.waiting, self.sent_at, self.is_over = [], None, math.inf, False


class Checkpoints:
    """Sends one at a time, on a connection of its own, so that no other call waits. Nothing is saved."""

    def __init__(self, connection, save, warn, game):
        self._connection, self._save, self._warn = connection, save, warn
        self._players = f"/v1/games/{quote(game, safe='')}/players"
        self._rounds, self._lock = {}, threading.Lock()
        self._is_open, self._is_sending = bool(connection), False

    def send(self, setup, time, parts):
        with self._lock:
            if not self._is_open or self._is_sending or setup["offline"] or setup["mode"] != "adapt":
                return False
            under_way = self._follow(setup)
            try:
                if under_way.is_over or abs(time - under_way.sent_at) < CHECKPOINT_GAP:
                    return False
                body = _checkpoint_json(time, under_way.taken, parts)
            except (TypeError, ValueError) as error:
                self._warn(f"Sparring cannot send a checkpoint: {error}", "checkpoint")
                return False
            under_way.sent_at, self._is_sending = time, True
            path = f"{self._players}/{quote(setup['player'], safe='')}/rounds/{quote(setup['id'], safe='')}"
            in_background(self._ask, under_way, len(under_way.taken), f"{path}/checkpoint", body)
            return True

    def take(self, setup, time, totals):
        with self._lock:
            under_way = self._rounds.get(setup["id"])
            if not (under_way and under_way.waiting):
                return None
            change, under_way.waiting = under_way.waiting, None
            with suppress(TypeError, ValueError):  # or else the checkpoint's time and totals stand
                given = plain_copy(without_none(time=max(time, change["time"]), **totals))
                change.update(given if _are_totals(given) else {})
            under_way.taken.append(change)
            return plain_copy(change)

    def finish(self, setup):
        """Gives what the result needs to say of its changes."""
        with self._lock:
            under_way = self._follow(setup)
            under_way.waiting, under_way.is_over = None, True
            return without_none(changes=under_way.taken or None)

    def close(self):
        with self._lock:
            if self._is_open:
                self._connection.cancel()
                if not self._is_sending:
                    self._connection.close()
            self._is_open = False

    def _follow(self, setup):
        under_way = self._rounds[setup["id"]] = self._rounds.pop(setup["id"], None) or RoundUnderWay()
        if len(self._rounds) > FOLLOWED_ROUNDS:
            del self._rounds[next(iter(self._rounds))]
        return under_way

    def _ask(self, under_way, count, path, body):
        reply, token = None, self._save.registered().get("token")
        try:
            with suppress(ServerError):  # the exchanges will tell of a server that is away
                reply = self._connection.post(path, body, token, CHECKPOINT_WAIT)
        finally:
            with self._lock:
                self._is_sending = False
                if not self._is_open:
                    self._connection.close()
                elif reply:
                    self._receive(under_way, count, reply)

    def _receive(self, under_way, count, reply):
        if reply.status in (404, 413, 422):
            said = reply.body.get("error", reply.status)
            self._warn(f"Sparring's server refused a checkpoint: {said}", "checkpoint")
        is_current = len(under_way.taken) == count and not under_way.is_over
        if is_current and reply.status == 200 and fits(reply.body, ANSWER_SHAPE):
            under_way.waiting = reply.body["change"]


def _checkpoint_json(time, taken, parts):
    if not math.isfinite(time):
        raise ValueError(f"time must be a finite number, not {time}.")
    texts = pack_result({"time": max(time, 0), "changes": taken}, parts)
    fields = [f'"{part}":{texts[part]}' for part in BULKY if texts[part]]
    return f"{{{','.join(filter(None, [*fields, texts['more'][1:-1], texts['body'][1:-1]]))}}}"
