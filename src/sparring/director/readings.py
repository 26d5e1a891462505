"""The facial action units that are stored with a player's rounds."""

from collections.abc import Mapping

from sparring.core.round import Series
from sparring.core.setup import Setup
from sparring.director.players import Players
from sparring.expressions.signals.mood import expression_of


class Readings:
    def __init__(self, players: Players) -> None:
        self._players = players

    def amend(self, setup: Setup, readings: Mapping[str, Series]) -> None:
        """Replace a reported round's, now that the reaction to its end is known too."""
        with self._players.writing(setup.player) as records:
            records.save_readings(setup.id, readings, expression_of(readings))

    def erase(self, player: str) -> int:
        """Delete them, and keep the rounds. Gives how many had any."""
        return self._players.store.erase_readings(self._players.key(player))
