"""What a twin says about its player: their style and their skill."""

import numpy as np

from sparring.core.game import Game
from sparring.core.round import CAUGHT
from sparring.core.seeds import derive, round_seeds
from sparring.core.value import Value
from sparring.players.twin import Twin

CLEAR = 0.6
DRAWS = 2_000
TWINS, ROUNDS_EACH = 12, 20


class Style(Value):
    """`confidence` is the probability of `name`, given the moves and the model."""

    name: str
    confidence: float
    is_clear: bool
    chances: dict[str, float]


class Skill(Value):
    """The share of the food that the twin eats against the game's scripted opponents or, in a game with
    nothing to eat, the share of rounds that it survives.

    It compares players on one map under one set of rules. Nine in ten plausible twins of this player score
    from `low` to `high`.
    """

    estimate: float
    low: float
    high: float


def style_of(game: Game, twin: Twin, seed: int = 0) -> Style:
    """By the share of plausible twins that lie nearest to each style's typical weights."""
    telling = list(next(iter(game.styles.values())))
    typical = np.array([[style[name] for name in telling] for style in game.styles.values()])
    names = [feature.name for feature in game.features]
    drawn = twin.sample(DRAWS, np.random.default_rng(derive(seed))).weights[
        :, [names.index(one) for one in telling]
    ]
    drawn = np.clip(drawn, typical.min(axis=0), typical.max(axis=0))  # keener than keen is still just keen
    nearest = np.linalg.norm(drawn[:, None] - typical, axis=-1).argmin(axis=1)
    chances = dict(
        zip(game.styles, (np.bincount(nearest, minlength=len(typical)) / DRAWS).tolist(), strict=True)
    )
    name = max(chances, key=chances.__getitem__)
    return Style(name=name, confidence=chances[name], is_clear=chances[name] >= CLEAR, chances=chances)


def skill_of(game: Game, twin: Twin, seed: int = 0) -> Skill:
    scripted = np.array([game.pack(brains) for brains in game.scripts.values()])
    twins = twin.sample(TWINS, np.random.default_rng(derive(seed)))
    played = game.play(scripted, twins, round_seeds(TWINS * ROUNDS_EACH, seed, "skill"))
    food = game.scale.e_max
    done = played.measures["eaten"] / food if food else played.outcome != CAUGHT
    cleared = done.reshape(-1, TWINS).mean(axis=0)
    low, high = np.quantile(cleared, [0.05, 0.95])
    return Skill(estimate=cleared.mean(), low=low, high=high)
