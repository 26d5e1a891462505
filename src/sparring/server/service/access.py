"""Who may do what, once the service has keys."""

import hashlib
import hmac
import secrets
import time
from collections import OrderedDict
from dataclasses import dataclass, field
from typing import Any

from sparring.core.errors import ConflictError, SparringError
from sparring.director import Director

SHORTEST_KEY = 16
MOST_CALLERS = 100_000  # remembered by a rate limit


@dataclass(frozen=True)
class Keys:
    """The `game` key ships inside the game and only creates players. The `admin` key can do anything."""

    game: str = field(repr=False)
    admin: str = field(repr=False)

    def __post_init__(self) -> None:
        is_sound = all(
            len(key) >= SHORTEST_KEY and key.isascii() and key.split() == [key]
            for key in (self.game, self.admin)
        )
        if not is_sound or self.game == self.admin:
            raise SparringError(
                f"The game key and the admin key must both be set, differ, and each have {SHORTEST_KEY} "
                f"or more ASCII characters and no spaces. {HOW_TO_SET_KEYS}"
            )


HOW_TO_SET_KEYS = (
    "Set SPARRING_GAME_KEY and SPARRING_ADMIN_KEY to two secrets, such as those from: "
    'python -c "import secrets; print(secrets.token_urlsafe())"'
)


def is_same(secret: str, given: str) -> bool:
    return hmac.compare_digest(_digest(secret), _digest(given))


def issue_token(director: Director[Any], player: str) -> str:
    """Only its digest is stored."""
    token = secrets.token_urlsafe(24)
    with director.store.records(director.key(player)) as records:
        if records.exists():
            raise ConflictError("player: that name is taken. Choose another, or leave it out.")
        records.save_token_digest(_digest(token))
    return token


def holds_token(director: Director[Any], player: str, token: str) -> bool:
    with director.store.records(director.key(player), writing=False) as records:
        return hmac.compare_digest(records.token_digest() or "", _digest(token))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


class RateLimit:
    """A bucket for each caller, which holds `burst` requests and refills at `per_second`."""

    def __init__(self, per_second: float, burst: int) -> None:
        self.per_second, self.burst = per_second, burst
        self._buckets: OrderedDict[object, tuple[float, float]] = OrderedDict()

    def delay(self, caller: object) -> float:
        """0 if this request may go ahead; otherwise the seconds until one may."""
        now = time.monotonic()
        left, then = self._buckets.pop(caller, (self.burst, now))
        left = min(self.burst, left + (now - then) * self.per_second)
        self._buckets[caller] = (left - (left >= 1), now)
        if len(self._buckets) > MOST_CALLERS:
            self._buckets.popitem(last=False)
        return max(0, 1 - left) / self.per_second
