"""Telling a game's calls from all others by their path, before any route has been chosen."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from starlette.requests import HTTPConnection

GAME_PATHS = re.compile(
    r"/v1/games/([^/]+)/players"
    r"(?:/([^/]+)/(?:exchange|preferences|readings|rounds(?:/[^/]+/(?:result|rating|checkpoint))?))?"
)


class GameCall(NamedTuple):
    """A request that a game makes: for one player's rounds or, with no `player`, to create one."""

    game: str
    player: str | None
    name: str = ""  # the last word of its path

    @property
    def is_exchange(self) -> bool:
        return self.name == "exchange"


def game_call(request: HTTPConnection) -> GameCall | None:
    found, method = GAME_PATHS.fullmatch(request.scope["path"]), request.scope.get("method")
    if method == "OPTIONS":
        method = request.headers.get("access-control-request-method")
    if not found or not (found[2] or method == "POST"):
        return None
    return GameCall(unquote(found[1]), found[2] and unquote(found[2]), found[0].rpartition("/")[2])
