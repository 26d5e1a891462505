"""The game's calls."""

from __future__ import annotations

import hashlib
import math
import threading
import uuid
from concurrent.futures import Future
from contextlib import suppress
from datetime import datetime, timezone
from os import PathLike
from pathlib import Path
from typing import Any

from sparring_client.ladder.climber import CHALLENGES
from sparring_client.ladder.fallback import Fallback
from sparring_client.ladder.reading import read_ladder
from sparring_client.logs import Warnings
from sparring_client.pacing.pacer import Pacer
from sparring_client.results import pack_result
from sparring_client.save.outbox import Outbox
from sparring_client.save.state import Save
from sparring_client.save.storage import Storage
from sparring_client.server.checkpoints import Checkpoints
from sparring_client.server.connection import Connection
from sparring_client.server.uplink import Call, Uplink
from sparring_client.timing import Countdown, in_background
from sparring_client.values import plain_copy, to_json, without_none

OUTCOMES = ("caught", "won", "timeout", "quit")
PLAYED = ("knobs", "brains", "personalities", "mode", "version", "group")  # what a result tells of its setup
ROUNDING_ERROR = 0.001  # seconds by which a difference of two times may fall below 0
MOST_PACERS = 16  # of the latest rounds


class Client:
    """One player of one game. Its calls may come from any thread.

    Args:
        game: The game's name, as in its TOML file.
        player: The player's name.
        ladder: The path of the file from `sparring export`, or its contents as a dict.
        url: The server, if there is one.
        key: The game key, if the server needs it.
        folder: Where the player's save is kept. By default, `~/.sparring`.
        patience: The seconds after which `next_round` stops waiting for the server. By default 1, or 3 for
            an https url unless the last attempt failed.
        wait: Further seconds that the server may take to finish learning from the last round.

    Raises:
        ValueError: If the ladder is damaged, another game's or too new, or the url is not a web address.
    """

    def __init__(
        self,
        game: str,
        player: str | int,
        ladder: str | PathLike[str] | dict[str, Any] | None = None,
        url: str | None = None,
        key: str | None = None,
        folder: str | PathLike[str] | None = None,
        patience: float | None = None,
        wait: float = 0.0,
    ) -> None:
        ladder, warn = read_ladder(ladder, game), Warnings().warn
        self._player, self._patience, self._wait, self._warn = str(player), patience, float(wait), warn
        connection, self._key = Connection(url) if url else None, key and key.strip()
        if self._key and not url:
            warn("Sparring has a `key` but no `url`, so no round reaches a server.")
        if url and url.rstrip("/").endswith("/v1"):
            warn("Sparring's url should end before /v1, which the client adds.")
        name = hashlib.sha256(f"{game}/{player}".encode()).hexdigest()[:24]
        self._storage = Storage(Path(folder or Path.home() / ".sparring"), f"{name}.json", warn)
        self._lock, self._outbox = self._storage.lock, Outbox(self._storage, warn)
        self._save = Save(self._storage, self._outbox)
        self._fallback = Fallback(ladder, self._save, self._player)
        self._uplink = connection and Uplink(
            connection, self._save, self._outbox, warn, game, self._player, self._key, self._wait
        )
        self._pacers: dict[str, Pacer] = {}
        self._checkpoints = Checkpoints(url and Connection(url), self._save, warn, game)

    def next_round(
        self,
        context: str | int | None = None,
        party: list[str] | None = None,
        tokens: dict[str, str] | None = None,
    ) -> Future[dict[str, Any]]:
        """Ask for the next round's setup, without waiting for it.

        Args:
            context: The part of the game that is to be played, such as a level's name.
            party: The `name` of each other player of this round.
            tokens: With keys, each one's `token` by name.

        Returns:
            A Future of a dict with `knobs`, `brains`, `personalities`, `reason` and `offline`.
        """
        coming, context = Future(), None if context is None else str(context)
        first = threading.Lock()  # taken for good by the server's answer or by the end of patience
        with self._lock:
            challenge, group = self._save.load()["challenge"], self._save.state["group"]

        def settle(served=None, is_late=False):
            if not (first.acquire(blocking=False) and coming.set_running_or_notify_cancel()):
                return
            try:
                if is_late:
                    self._uplink.note_lateness()
                with self._lock:  # not while the future is completed, which runs the game's callbacks
                    if served:
                        self._fallback.remember(served)
                    setup = served or self._fallback.setup(context, challenge)
            except Exception as error:  # or the game would wait for ever
                coming.set_exception(error)
            else:
                coming.set_result(dict(setup, offline=not served, context=context, challenge=challenge))

        if self._uplink:
            asked = without_none(
                context=context, challenge=challenge, party=party, tokens=tokens, group=group
            )
            question = to_json({"key": uuid.uuid4().hex, "wait": self._wait, **asked})
            countdown = Countdown(self._seconds_of_patience() + self._wait)
            in_background(countdown.wait_for, coming, lambda: settle(is_late=True))
            self._uplink.add(Call(coming, settle, question))
        else:
            settle()
        return coming

    def pace(
        self, setup: dict[str, Any], time: float, stress: Any, arousal: float | None = None
    ) -> dict[str, Any]:
        """All the setup's knobs, with the live ones as they should be now. Call it at any rate.

        It needs no server and raises no error. `report` sends what was played.

        Args:
            setup: The result of what `next_round` gave.
            time: Seconds since the round began. A jump counts as a short gap, and a step back as none.
            stress: From 0 to 1, or None if it is not known. Of a party's list or dict, the highest counts.
            arousal: From 0 to 1. It adds to stress only if the game's file has `goal.emotion`.
        """
        return self.pacer(setup).pace(time, stress, arousal)

    def phase(self, setup: dict[str, Any]) -> str:
        """A round's phase: "building", "peak", "fading" or "resting", or "steady" if it has no waves."""
        return self.pacer(setup).phase

    def hold(self, setup: dict[str, Any], phase: str | None) -> None:
        """Go to this phase and stay in it, as for a boss or a cutscene. None lets the waves go on.

        Raises:
            ValueError: If there is no such phase.
        """
        self.pacer(setup).hold(phase)

    def pacer(self, setup: dict[str, Any]) -> Pacer:
        """The one behind `pace` for this round, which also has the `target` stress."""
        pacer = self._pacers.get(setup["id"])
        if not pacer:
            pacer = self._pacers.setdefault(setup["id"], Pacer(setup))
            for abandoned in list(self._pacers)[:-MOST_PACERS]:
                self._pacers.pop(abandoned, None)
        return pacer

    def checkpoint(self, setup: dict[str, Any], time: float, **parts: Any) -> bool:
        """Ask the server for new brains or personalities for a round in progress, without waiting.

        Args:
            setup: The result of what `next_round` gave.
            time: In seconds since the round began.
            **parts: Any of a result's `fitness`, `measures`, `margin`, `decisions`, `absent` and `trace`, for
                the whole round so far.

        Returns:
            Whether it is being sent. It is dropped if the round is offline, not adapted or reported, if one
            is still under way, or within a second of the last.
        """
        return self._checkpoints.send(setup, time, parts)

    def take_change(
        self,
        setup: dict[str, Any],
        time: float,
        fitness: dict[str, float] | None = None,
        measures: dict[str, float] | None = None,
        margin: float | None = None,
    ) -> dict[str, Any] | None:
        """The newest answer to a checkpoint, once, or None. `report` says that it was played from `time` on.

        Args:
            setup: The result of what `next_round` gave.
            time: In seconds since the round began.
            fitness, measures, margin: The round's now. By default they are the checkpoint's, which will do if
                that was a moment ago.

        Returns:
            A dict with the `brains` and `personalities` of the NPCs that change, and a `reason`.
        """
        return self._checkpoints.take(
            setup, time, {"fitness": fitness, "measures": measures, "margin": margin}
        )

    def report(self, setup: dict[str, Any], duration: float, outcome: str, **more: Any) -> bool:
        """Save a round's result and learn from it. It is uploaded in the background.

        Args:
            setup: The result of what `next_round` gave.
            duration: In seconds.
            outcome: "caught", "won", "timeout" or "quit".
            **more: Any of `margin`, `trace`, `measures`, `decisions`, `absent`, `rating` and so on. NumPy's
                numbers and arrays will do.

        Returns:
            Whether the round is safely saved. If not, as on a full disk, it is kept in memory, still
            uploaded, and saved once there is room. A round of a player who has been erased is not kept.

        Raises:
            ValueError: If the outcome is unknown, the duration is negative, or a number is not finite.
            TypeError: If the setup is still a Future.
        """
        if isinstance(setup, Future):
            raise TypeError("report needs the setup, not its Future. Use next_round().result().")
        if outcome not in OUTCOMES:
            raise ValueError(f"outcome must be one of {', '.join(OUTCOMES)}, not {outcome!r}.")
        if not -ROUNDING_ERROR < duration < math.inf:
            raise ValueError(f"duration must be a finite number from 0 up, not {duration!r}.")
        played = {name: setup[name] for name in PLAYED if name in setup}
        body = {"duration": max(0.0, float(duration)), "outcome": outcome, "context": setup["context"]}
        body.update(without_none(setup=played, challenge=setup.get("challenge")))
        pacer = self._pacers.get(setup["id"])
        played_at = int(datetime.now(timezone.utc).timestamp()) if setup.get("offline") else None
        more = {**without_none(pacing=pacer and pacer.played(), played_at=played_at), **more}
        entry = {"id": setup["id"], **pack_result(body, {**self._checkpoints.finish(setup), **more})}
        if "mode" not in played:
            self._warn("Sparring keeps no round that had neither a ladder nor a server's setup.")
            return False
        with self._lock:
            if self._is_another_accounts(setup):
                self._warn(
                    "Sparring keeps no round that was served to another account, such as an erased one."
                )
                return False
            state, name = self._save.load(), self._outbox.find(setup["id"])
            if not name and (state["last"] or {}).get("id") != setup["id"]:
                name = self._uplink and self._outbox.add(entry)
                self._fallback.learn(setup, plain_copy({**more, **body, "decisions": None}))
                state["last"] = {**plain_copy(played), "id": setup["id"]}
                self._fallback.remember_pacing(setup, {**more, **body})
                self._save.store()
            self._storage.write_held()
            if not self._uplink:
                return self._save.is_stored()
            self._uplink.upload_soon()
            return not self._storage.is_held(name)

    def rate(self, rating: float) -> bool:
        """Save how much the player liked the last round reported. It is uploaded in the background.

        Args:
            rating: From 0 to 1, such as 0 for a thumb down and 1 for a thumb up. A later one replaces it.

        Returns:
            Whether it is safely saved. With no `url`, or no round yet, there is nothing to save.

        Raises:
            ValueError: If it is not from 0 to 1.
        """
        if not 0 <= rating <= 1:
            raise ValueError(f"rating must be a number from 0 to 1, not {rating!r}.")
        with self._lock:
            last = self._save.load()["last"]
            if not (last and self._uplink):
                return False
            body = {"rates": last["id"], "rating": float(rating)}
            name = self._outbox.add({"id": f"{last['id']}/rating", **pack_result(body, {})})
            self._uplink.upload_soon()
            return not self._storage.is_held(name)

    def flush(self) -> Future[int]:
        """Try to upload now. Gives a Future of the number of results that still wait."""
        left = Future()

        def settle():
            left.set_result(len(self._outbox.names()))

        self._storage.write_held()
        if self._uplink:
            self._uplink.add(Call(left, settle, None))
        else:
            settle()
        return left

    def close(self) -> None:
        """Wait up to `patience` for a last upload, then end the connection and the background thread.

        Nothing that `report` accepted is lost without this. A closed client plays offline, and still saves.
        """
        self._checkpoints.close()
        left = self.flush()
        if self._uplink:
            Countdown(self._seconds_of_patience()).wait_for(left, self._uplink.close)

    def __enter__(self) -> Client:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def set_challenge(self, challenge: str) -> None:
        """The player's choice of "easy", "normal" or "hard", from the next round on. It is saved."""
        if challenge not in CHALLENGES:
            raise ValueError(f"challenge must be one of {', '.join(CHALLENGES)}, not {challenge!r}.")
        with self._lock:
            self._save.load()["challenge"] = challenge
            self._save.store()

    @property
    def challenge(self) -> str | None:
        """The player's choice, or None."""
        with self._lock:
            return self._save.state["challenge"]

    @property
    def name(self) -> str:
        """What the server calls this player. With keys it has a random ending."""
        return self._save.registered().get("player", self._player)

    @property
    def token(self) -> str | None:
        """With keys, what another player needs to open a round with this one. None until a server answers."""
        return self._save.registered().get("token")

    def _is_another_accounts(self, setup):
        if not setup.get("player"):  # no server gave it
            return False
        with suppress(OSError):
            self._save.account()
        return bool(self._key or self.token) and setup["player"] != self.name

    def _seconds_of_patience(self):
        return self._uplink.usual_patience() if self._patience is None else self._patience
