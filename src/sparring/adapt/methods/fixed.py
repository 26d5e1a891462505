"""Not adapting, as a method."""

from sparring.core.game import Described
from sparring.core.method import Occasion, Snapshot
from sparring.core.round import Round
from sparring.core.setup import Setup


class Fixed:
    """Always the same setup: the one given, or else the game's start."""

    is_aimless = True

    def __init__(self, game: Described, setup: Setup | None = None, reason: str | None = None) -> None:
        kept = setup or game.start
        self._setup = Setup(
            brains=kept.brains,
            personalities=kept.personalities,
            knobs=kept.knobs,
            reason=reason or f"The {game.description.opponents} do not adapt.",
        )

    def update(self, snapshot: Snapshot, round: Round) -> Snapshot:
        return snapshot

    def propose(self, snapshot: Snapshot, occasion: Occasion) -> Setup:
        return self._setup
