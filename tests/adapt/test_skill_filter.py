import numpy as np
import pytest

from sparring.adapt.predictors.hints import Reading
from sparring.adapt.predictors.skill_filter import Population, Signs, follow, track
from sparring.adapt.rounds import Rounds


@pytest.mark.parametrize("seed", range(12))
def test_following_one_player_equals_tracking_many(seed):
    dice = np.random.default_rng(seed)
    count, stretch = [1, 7, 60][seed % 3], [1, 3][seed % 2]
    population = Population(variance=2 * stretch**2, drift=0.01, improving=0.25, stretch=stretch)
    is_hinted = dice.random((count, 1)) < 0.6
    signs = Signs(
        level=dice.normal(0, 4 * stretch, count),
        variance=dice.random(count),
        lost=dice.random(count) < [0.5, 0, 1, 0.5][seed % 4],
        excuse=dice.random(count) * (dice.random(count) < 0.2),
        hints=Reading(
            *(is_hinted * dice.uniform(low, high, (count, 1)) for low, high in ((-3, 3), (-1, 1), (0, 2)))
        ),
    )
    rounds = Rounds._make([np.zeros(count, int), np.arange(count) + 5 * seed, *[None] * 8])
    assert follow(population, rounds, signs) == pytest.approx(
        track(population, rounds, signs).beliefs, rel=1e-9
    )
