"""Worked examples: each figure here can be checked with a pencil."""

import math

import numpy as np
import pytest

from sparring import Formula
from sparring.core.description import Scale
from sparring.core.round import OUTCOMES, UNKNOWN
from sparring.core.simulator import Coverage
from sparring.interest import Sample, score

SCALE = Scale(cell=1, tick=1, t_min=10, t_max=110, e_min=20, e_max=100)


def scored(durations, visits=(1, 1), outcomes=None, eaten=math.nan, seed=0, **formula):
    """Every round has the same visit counts, unless `visits` is a list with one tuple for each."""
    counts = visits if isinstance(visits, list) else [visits] * len(durations)
    coverage = [
        (-sum(n / sum(one) * math.log(n / sum(one)) for n in one), sum(one), len(one)) for one in counts
    ]
    codes = [OUTCOMES.index(one) for one in outcomes] if outcomes else [UNKNOWN] * len(durations)
    sample = Sample(
        np.array(durations, float),
        np.array(codes),
        Coverage(*np.array(coverage).T),
        np.resize(eaten, len(codes)),
    )
    return score("", sample, SCALE, Formula(**formula), seed)


def test_the_three_terms_and_their_weighted_mean():
    result = scored([20, 40, 60], visits=(2, 2))
    challenge, behaviour = math.sqrt(1 - 40 / 60), 20 / (0.5 * math.sqrt(3 / 2) * 100)
    spatial = (math.log(2) / math.log(4)) ** 4
    assert (result.challenge, result.behaviour_diversity) == pytest.approx((challenge, behaviour))
    assert result.spatial_diversity == pytest.approx(spatial)
    assert result.interest == pytest.approx((challenge + 2 * behaviour + 3 * spatial) / 6)


def test_every_parameter_can_be_set():
    result = scored([10, 60], visits=(2, 2), weights=(3, 1, 4), powers=(1, 2, 3))
    assert result.interest == pytest.approx((3 * (1 - 35 / 60) + 0.5**2 + 4 * 0.5**3) / 8)


def test_durations_are_capped_at_t_max():
    assert scored([10, 5_000]).interest == scored([10, 110]).interest


def test_behaviour_diversity_is_1_at_the_two_extremes_and_never_more():
    assert scored([10, 110]).behaviour_diversity == pytest.approx(1)
    assert scored([0, 110]).behaviour_diversity == 1


@pytest.mark.parametrize("duration", [0, 10.1, 110])
def test_equal_durations_have_neither_challenge_nor_diversity(duration):
    result = scored([duration] * 7)
    assert (result.challenge, result.behaviour_diversity) == (0, pytest.approx(0))


def test_one_round_has_no_behaviour_diversity_and_the_weights_renormalise():
    result = scored([50])
    assert (result.behaviour_diversity, result.low, result.high) == (None, None, None)
    assert result.interest == pytest.approx((1 * 0 + 3 * 1) / 4)


@pytest.mark.parametrize("visits", [(), (1,), (9,)])
def test_no_visits_one_visit_or_one_cell_have_no_spatial_diversity(visits):
    assert scored([50, 60], visits).spatial_diversity == 0


def test_rounds_under_t_min_are_left_out_of_spatial_diversity_and_counted():
    result = scored([9, 10], visits=[(1, 1), (2, 2)])
    assert (result.spatial_diversity, result.short_rounds) == (pytest.approx(1 / 16), 1)
    result = scored([2, 8])
    assert result.spatial_diversity is None
    assert result.interest == pytest.approx((math.sqrt(3 / 8) + 2 * 3 / 50) / 3)


def test_only_the_other_reading_of_entropy_rewards_motionless_opponents():
    assert scored([20, 20], visits=(20,) * 4).spatial_diversity == pytest.approx(
        (math.log(4) / math.log(80)) ** 4
    )
    assert scored([20, 20], visits=(20,) * 4, entropy="cells").spatial_diversity == pytest.approx(1)


def test_interest_is_undefined_if_only_a_missing_term_has_weight():
    assert scored([50], weights=(0, 1, 0)).interest is None


def test_catch_rate_leaves_out_quit_rounds():
    assert scored([20] * 5, outcomes=["caught", "won", "timeout", "quit", "caught"]).catch_rate == 2 / 4
    assert scored([20], outcomes=["quit"]).catch_rate is None
    assert scored([20]).catch_rate is None


def test_performance():
    outcomes = ["caught", "won"]
    assert scored([20, 20], outcomes=outcomes, eaten=[30, 50]).performance == pytest.approx((0.5 + 0.75) / 2)
    assert scored([20, 20], outcomes=outcomes, eaten=0).performance == pytest.approx((0.5 + 1) / 2)
    assert scored([20, 20], outcomes=outcomes, eaten=100, performance_weights=(3, 1)).performance == 1.5 / 4
    assert scored([20, 20], outcomes=outcomes).performance is None


@pytest.mark.slow
def test_the_interval_covers_the_truth_about_as_often_as_it_says():
    dice = np.random.default_rng(0)
    truth = scored(dice.uniform(10, 140, 20_000)).interest
    results = [scored(dice.uniform(10, 140, 60), seed=seed) for seed in range(200)]
    assert 0.89 <= np.mean([result.low <= truth <= result.high for result in results]) < 1


def test_the_interval_ignores_the_order_of_rounds():
    first, second = scored([15, 90, 40, 22, 70]), scored([70, 22, 15, 40, 90])
    assert (first.low, first.high) == pytest.approx((second.low, second.high))
