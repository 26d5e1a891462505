"""The headless build of a game that has live knobs."""

from collections.abc import Iterator, Sequence

from sparring.core.description import Description
from sparring.core.headless import Headless, Order
from sparring.core.round import Result
from sparring.pacing.correction import STRANGER_FOR


class WithPacing(Headless):
    """Gives each setup the `pacing` that a director would, so that whoever makes orders need not."""

    def __init__(self, headless: Headless, game: Description) -> None:
        self._headless, self._game = headless, game
        self.traits, self.budget, self.plays_twins = headless.traits, headless.budget, headless.plays_twins

    def play(self, orders: Sequence[Order]) -> Iterator[Result]:
        return self._headless.play([self._paced(order) for order in orders])

    def close(self) -> None:
        self._headless.close()

    def _paced(self, order: Order) -> Order:
        pacing = self._game.pacing_in(order.context)
        if not pacing or order.setup.pacing or order.setup.player:  # a director has decided for a player
            return order
        # A stranger's knobs would drift away from those that the order is meant to try.
        setup = order.setup.model_copy(update={"pacing": pacing.model_copy(update={"rounds": STRANGER_FOR})})
        return order.model_copy(update={"setup": setup})
