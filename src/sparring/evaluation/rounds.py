"""A round without a person, in any kind of game."""

from typing import Any

import numpy as np

from sparring.core.game import is_simulated
from sparring.core.round import Outcome, Result
from sparring.core.setup import Setup
from sparring.core.simulator import Bot
from sparring.director import Director


def bots_round(director: Director[Any], setup: Setup, bot: str | None) -> Result:
    """A game that has no bots is not here to be played, so its result is drawn at random."""
    if bot and is_simulated(director.game):
        (match := director.match(setup)).play_out(Bot(bot), events=False)
        return match.result()
    if bot:
        result: Result = director.game.play_round(setup, bot, setup.seed)
        return result
    generator = np.random.default_rng(setup.seed)
    outcome: Outcome = "caught" if generator.random() < 0.5 else "won"
    return Result(duration=round(generator.lognormal(3, 0.5), 1), outcome=outcome)
