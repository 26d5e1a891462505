"""Someone's own game, as its TOML file describes it."""

import numpy as np

from sparring.core.description import Description
from sparring.core.errors import SparringError
from sparring.core.game import Playable
from sparring.core.pacing import Paced
from sparring.core.round import Round
from sparring.core.seeds import derive
from sparring.core.setup import Brains, Setup
from sparring.core.words import identity_of
from sparring.games.slots import check_team

FIRST_WEIGHTS = 0.5  # the spread of a network's weights before any evolution


class OwnGame(Playable):
    """Knobs, brains and personalities with no simulator: only real rounds tell what they do.

    A plug-in subclasses this. If it has bots, it names them in `bots` and overrides `play_round`.

    Args:
        description: The keys that its file would have, and a `version`.
    """

    def __init__(self, description: Description) -> None:
        self.description, self.method = description, description.method or "live"
        brains: Brains = {}
        for name, species in description.brains.items():
            generator = np.random.default_rng(derive(identity_of(description.name), name))
            weights = generator.normal(0, FIRST_WEIGHTS, species.size)
            brains |= dict.fromkeys(species.npcs(name), species.brain(weights.round(4)))
        knobs = {name: one.first for name, one in description.knobs.items()}
        start = Setup(knobs=knobs, brains=brains, personalities=description.first_personalities)
        self.start = description.with_opponents(start, 0)

    def check(self, round: Round) -> None:
        knobs, played = self.description.knobs, round.setup.knobs
        for name in sorted(played.keys() ^ knobs.keys(), key=lambda name: name in knobs):
            cause = "the game has no such knob" if name in played else "this knob is missing"
            raise SparringError(f"setup.knobs.{name}: {cause}.")
        for name, knob in knobs.items():
            if not knob.allows(played[name]):
                raise SparringError(f"setup.knobs.{name}: must be {knob.allowed}, not {played[name]!r}.")
        if round.result and round.result.pacing:
            self._check_live_knobs(round.result.pacing)
        check_team(self.description, round)

    def _check_live_knobs(self, paced: Paced) -> None:
        for name in paced.knobs | paced.corrected:
            if not ((knob := self.description.knobs.get(name)) and knob.live):
                raise SparringError(f"pacing.knobs.{name}: the game has no such live knob.")
            for setting in {*paced.knobs.get(name, ()), paced.corrected.get(name, knob.first)}:
                if not knob.allows(knob.meant_by(setting)):
                    raise SparringError(f"pacing.knobs.{name}: must be {knob.allowed}, not {setting!r}.")
