"""Finding a player's records in the store."""

from contextlib import AbstractContextManager
from dataclasses import dataclass

from sparring.core.description import Description
from sparring.core.errors import SparringError
from sparring.core.value import check_name
from sparring.store import Key, Records, Store


@dataclass(frozen=True)
class Players:
    """Those of one game and variant."""

    game: Description
    store: Store

    def key(self, player: str) -> Key:
        require_name("player", player)
        return Key(self.game.name, self.game.variant, player)

    def reading(self, player: str) -> AbstractContextManager[Records]:
        return self.store.records(self.key(player), writing=False)

    def writing(self, player: str) -> AbstractContextManager[Records]:
        return self.store.records(self.key(player))


def require_name(field: str, name: object) -> None:
    try:
        check_name(name)
    except ValueError as error:
        raise SparringError(f"{field}: {error}, not {name!r:.80}.") from error
