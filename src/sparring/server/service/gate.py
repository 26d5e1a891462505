"""What every request passes first: its host, origin, key, rate and size. No body is read before the key."""

import asyncio
import math
import re
import time
from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sparring.core.errors import StoreError
from sparring.core.value import check_name
from sparring.director import Director
from sparring.server.journal import log
from sparring.server.service.access import Keys, RateLimit, holds_token, is_same
from sparring.server.service.refusals import refusal
from sparring.server.web import HEADERS, buffered

OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d+)?")
PLAYING = re.compile(r"/v1/games/([^/]+)/players(?:/([^/]+)/(?:readings|rounds(?:/[^/]+/result)?))?")
PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type, Idempotency-Key",
    "Access-Control-Allow-Private-Network": "true",
    "Access-Control-Max-Age": "7200",
}


class Play(NamedTuple):
    """A request that a game makes: for one player's rounds or, with no `player`, to create one."""

    game: str
    player: str | None


class Gate:
    def __init__(self, app: ASGIApp, directors: Mapping[str, Director[Any]], keys: Keys | None) -> None:
        self._app, self._directors, self._keys = app, directors, keys
        self._admin, self._players, self._strangers = (
            RateLimit(1_000, 5_000),
            RateLimit(20, 200),
            RateLimit(20, 200),
        )
        self._newcomers = RateLimit(1 / 10, 200)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status, added = time.perf_counter(), 500, dict(HEADERS)

        async def respond(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                MutableHeaders(scope=message).update(added)
            await send(message)

        try:
            scope["path"], headers = _path(scope["raw_path"]), Headers(scope=scope)
            play = _play(scope, headers)
            added |= self._check_origin(headers, play)
            if scope["method"] == "OPTIONS" and "Access-Control-Allow-Origin" in added:
                return await Response(status_code=204, headers=PREFLIGHT)(scope, receive, respond)
            await (self._check_key(scope, headers, play, self._keys) if self._keys else _check_host(headers))
            await self._app(scope, await buffered(scope, receive), respond)
        except (HTTPException, StoreError) as error:
            await refusal(error)(scope, receive, respond)
        finally:
            route = getattr(scope.get("route"), "path", None)  # the pattern, so that no names are logged
            game = scope.get("path_params", {}).get("game")
            milliseconds = round(1_000 * (time.perf_counter() - started), 1)
            log("request", method=scope["method"], route=route, game=game, status=status, ms=milliseconds)

    def _check_origin(self, headers: Headers, play: Play | None) -> dict[str, str]:
        """Browsers say which site is asking. Gives the headers that let a listed one read the reply."""
        origin, host = headers.get("origin"), headers.get("host")
        if origin in (None, f"http://{host}", f"https://{host}"):
            return {}
        director = self._directors.get(play.game) if play else None
        if not (origin and director and origin in director.game.description.origins):
            raise HTTPException(
                403, "Origin: pages may only play, and only from the game's listed `origins`."
            )
        return {"Access-Control-Allow-Origin": origin, "Vary": "Origin"}

    async def _check_key(self, scope: Scope, headers: Headers, play: Play | None, keys: Keys) -> None:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        secret, address = secret.strip() * (scheme.lower() == "bearer"), (scope.get("client") or [""])[0]
        is_game_key = is_same(keys.game, secret)
        if is_same(keys.admin, secret):
            spend(self._admin, None)
        elif play and not play.player and is_game_key:
            spend(self._newcomers, address)
        elif play and secret and await self._is_players(play, secret):
            spend(self._players, play)
        else:
            spend(self._strangers, address)
            if not scope["path"].startswith("/v1/") or scope["path"] == "/v1/health":
                return
            needed = "this player's token" if play and play.player else "the game key"
            if not play:
                needed = "the admin key; it is not one of the calls that a game makes, so check its path"
            fault = "that is not the secret. Send" if secret else "send `Bearer SECRET`, with"
            detail = f"Authorization: {fault} {needed}."
            raise HTTPException(403 if is_game_key else 401, detail, {"WWW-Authenticate": "Bearer"})

    async def _is_players(self, play: Play, token: str) -> bool:
        try:
            director, player = self._directors[play.game], check_name(play.player)
        except (KeyError, ValueError):
            return False
        return await asyncio.to_thread(holds_token, director, player, token)


def _path(raw: bytes) -> str:
    """Decoded but for slashes within a name, so that routes still find it whole. `wire.PathName` finishes."""
    try:
        parts = [unquote(part, errors="strict") for part in raw.split(b"/")]
    except UnicodeError as error:
        raise HTTPException(400, "The path must be percent-encoded UTF-8.") from error
    return "/".join(part.replace("%", "%25").replace("/", "%2F") for part in parts)


def _play(scope: Scope, headers: Headers) -> Play | None:
    found = PLAYING.fullmatch(scope["path"])
    method = headers.get("access-control-request-method") if scope["method"] == "OPTIONS" else scope["method"]
    if not found or not (found[2] or method == "POST"):
        return None
    return Play(unquote(found[1]), found[2] and unquote(found[2]))


async def _check_host(headers: Headers) -> None:
    """Another site could point its own name at this machine, and a proxy could open it to everybody."""
    if not OWN_HOST.fullmatch(headers.get("host", "").lower()) or "x-forwarded-for" in headers:
        raise HTTPException(
            403, "Host: without keys, this service answers only at 127.0.0.1, and to no proxy."
        )


def spend(limit: RateLimit, caller: object) -> None:
    if delay := limit.delay(caller):
        detail = f"Too many requests: the limit is {limit.burst} at once, then {limit.per_second:g} a second."
        raise HTTPException(429, detail, {"Retry-After": str(math.ceil(delay))})
