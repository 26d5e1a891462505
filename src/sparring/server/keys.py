"""Secrets: reading them from a request, and comparing them."""

import hashlib
import hmac

from starlette.requests import HTTPConnection

SHORTEST_KEY = 16


def is_usable_key(key: str) -> bool:
    """Whether it is long enough, and can be sent in a header."""
    return len(key) >= SHORTEST_KEY and all("!" <= letter <= "~" for letter in key)


def bearer_secret(request: HTTPConnection) -> str:
    """The secret in `Authorization: Bearer SECRET`, or an empty string."""
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def is_same(secret: str, given: str) -> bool:
    """Compares in constant time."""
    return hmac.compare_digest(digest(secret), digest(given))
