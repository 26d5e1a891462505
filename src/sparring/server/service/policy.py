"""Who may call the service: its two keys, players' tokens, and each one's rate limit."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection

from sparring.core.errors import ErasedError, ForbiddenError, SparringError
from sparring.core.value import check_name
from sparring.server.guard import Policy
from sparring.server.json_logs import log
from sparring.server.keys import SHORTEST_KEY, bearer_secret, digest, is_same, is_usable_key
from sparring.server.rate_limit import MOST_CALLERS, RateLimit, client_address
from sparring.server.service import accounts
from sparring.server.service.calls import GameCall, game_call
from sparring.server.service.games import ServedGames
from sparring.server.service.traffic.refusals import Refusals
from sparring.store import Records

HOW_TO_SET_KEYS = (
    "Set SPARRING_GAME_KEY and SPARRING_ADMIN_KEY to two secrets, such as those from: "
    'python -c "import secrets; print(secrets.token_urlsafe())"'
)


@dataclass(frozen=True)
class Keys:
    """The `game` key ships inside the game and only creates players. The `admin` key can do anything."""

    game: str = field(repr=False)
    admin: str = field(repr=False)

    def __post_init__(self) -> None:
        if not (is_usable_key(self.game) and is_usable_key(self.admin)) or self.game == self.admin:
            raise SparringError(
                f"The game key and the admin key must both be set, differ, and each have {SHORTEST_KEY} "
                f"or more ASCII characters and no spaces. {HOW_TO_SET_KEYS}"
            )


class ServicePolicy(Policy):
    """Without keys, this machine may do anything. With them, any machine may do what its secret allows."""

    def __init__(self, games: ServedGames, keys: Keys | None) -> None:
        super().__init__(is_public=keys is not None)
        self._games, self._keys = games, keys
        self.refusals = Refusals(games.directors, [keys.game, keys.admin] if keys else [])
        self._has_warned = False
        self._seen = set[tuple[str, str | None, str]]()
        self._admin_limit = RateLimit(per_second=1_000, burst=5_000)
        self._player_limit = RateLimit(per_second=20, burst=200)
        self._anonymous_limit = RateLimit(per_second=20, burst=200)
        self._signup_limit = RateLimit(per_second=1 / 10, burst=200)

    def allowed_origins(self, request: HTTPConnection) -> Collection[str]:
        call = game_call(request)
        director = self._games.directors.get(call.game) if call else None
        return director.game.description.origins if director else ()

    def explains_refusal(self, request: HTTPConnection) -> bool:
        call = game_call(request)
        return bool(call and (call.is_exchange or not call.player))

    def note_refusal(self, request: HTTPConnection, status: int, error: str) -> None:
        self.refusals.note(request, status, error)

    async def authorize(self, request: HTTPConnection) -> None:
        if not self._keys:
            return
        secret, call, path = bearer_secret(request), game_call(request), request.scope["path"]
        is_game_key = is_same(self._keys.game, secret)
        if is_same(self._keys.admin, secret):
            self._admin_limit.check(None)
            if call and not call.player and not self._has_warned:
                self._has_warned = True
                log(
                    "admin key made a player",
                    logging.WARNING,
                    error="If a game did, ship the game key instead.",
                )
        elif call and not call.player and is_game_key:
            self._signup_limit.check(client_address(request))
        elif call and secret and await self._was_players_token(call, secret):
            # Checkpoints are counted apart, so that no number of them can hold up a result.
            self._player_limit.check((call.game, call.player, path.endswith("/checkpoint")))
        else:
            self._anonymous_limit.check(client_address(request))
            if path.startswith("/v1/") and path != "/v1/health":
                raise _refusal(call, secret, 403 if is_game_key else 401)

    async def authorize_party(self, request: HTTPConnection, game: str, tokens: Mapping[str, str]) -> None:
        """Each other member agrees by their token: a round writes to their history and shows their skill."""
        for player, token in tokens.items() if self._needs_tokens(request) else ():
            if not await self._is_players_token(GameCall(game, player), token):
                raise _lacking_consent(player)

    def confirm_member(self, request: HTTPConnection, records: Records, token: str) -> None:
        """The same in the transaction that opens their round, since they may have been erased meanwhile."""
        game, _, player = records.key
        if self._needs_tokens(request) and not _holds(records, GameCall(game, player), token):
            raise _lacking_consent(player)

    def confirm_token(self, request: HTTPConnection, records: Records) -> None:
        """In a call's own transaction. Its player may have been erased since the token was last seen."""
        if self._needs_tokens(request):
            call, token = game_call(request), bearer_secret(request)
            if not (call and _holds(records, call, token)):
                raise _refusal(call, token)

    def _needs_tokens(self, request: HTTPConnection) -> bool:
        return self._keys is not None and not is_same(self._keys.admin, bearer_secret(request))

    async def _was_players_token(self, call: GameCall, token: str) -> bool:
        """Enough to read the body on, since `confirm_token` follows. It saves each call a transaction."""
        seen = (call.game, call.player, digest(token))
        if seen not in self._seen:
            if not await self._is_players_token(call, token):
                return False
            if len(self._seen) >= MOST_CALLERS:
                self._seen.clear()
            self._seen.add(seen)
        return True

    async def _is_players_token(self, call: GameCall, token: str) -> bool:
        try:
            director, player = self._games.directors[call.game], check_name(call.player)
        except (KeyError, ValueError):
            return False

        def look_up() -> bool:
            with director.players.reading(player) as records:
                return _holds(records, call, token)

        return await self._games.lanes.reading.run(look_up)


def _holds(records: Records, call: GameCall, token: str) -> bool:
    """Only an exchange is told of an erasure. Clients that make the other calls start anew on a 401."""
    try:
        return accounts.holds(records, token)
    except ErasedError:
        if call.is_exchange:
            raise
        return False


def _lacking_consent(member: str) -> ForbiddenError:
    return ForbiddenError(f"tokens.{member}: send this member's token, or use the admin key.")


def _refusal(call: GameCall | None, secret: str, status: int = 401) -> HTTPException:
    return HTTPException(status, _explain_missing_secret(call, secret), {"WWW-Authenticate": "Bearer"})


def _explain_missing_secret(call: GameCall | None, given: str) -> str:
    fault = "that is not the secret. Send" if given else "send `Bearer SECRET`, with"
    if call:
        needed = "this player's token" if call.player else "the game key"
        return f"Authorization: {fault} {needed}."
    return (
        f"Authorization: {fault} the admin key. A game must never hold that: if this call is a game's, its "
        "path is wrong. A client's url ends before /v1."
    )
