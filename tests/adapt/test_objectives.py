import numpy as np
import pytest
from scipy.stats import CensoredData, ecdf

from sparring import Result
from sparring.adapt.objectives import AT_LEAST, AT_MOST, EXACTLY, Endings, Median, Observed
from sparring.adapt.predictors.measure_filter import SHARES, Noise, innovation


def observed(measure, harder="down", **fields):
    objective = Median(measure, 0.5, harder, 0.5)
    seen = objective.observe(Endings.of_results([Result(**{"duration": 0.25, **fields})]))
    return None if np.isnan(seen.values[0]) else (seen.values[0], seen.bounds[0])


@pytest.mark.parametrize(
    ("measure", "fields", "said"),
    [
        ("duration", {"outcome": "caught"}, (0.25, EXACTLY)),
        ("duration", {"outcome": "won"}, (0.25, EXACTLY)),
        ("duration", {"outcome": "timeout"}, (0.25, AT_LEAST)),
        ("duration", {"outcome": "quit"}, (0.25, AT_LEAST)),
        ("margin", {"outcome": "caught"}, (0, AT_MOST)),
        ("margin", {"outcome": "won", "margin": 1.0}, (1, AT_LEAST)),
        ("margin", {"outcome": "won"}, None),
        ("score", {"outcome": "timeout", "measures": {"score": -3}}, (-3, EXACTLY)),
        ("score", {"outcome": "quit", "measures": {"score": 3}}, None),
        ("score", {"outcome": "won", "measures": {"coins": 3}}, None),
    ],
)
def test_what_a_result_says(measure, fields, said):
    assert observed(measure, **fields) == said


@pytest.mark.parametrize(("harder", "short", "long"), [("down", 1, 0), ("up", 0, 1)])
def test_a_censored_round_has_a_side_only_past_the_target(harder, short, long):
    seen = Observed(np.array([10, 90, 10, 90.0]), np.array([EXACTLY, EXACTLY, AT_LEAST, AT_LEAST]))
    np.testing.assert_equal(Median("duration", 45, harder, 45).was_hard(seen), [short, long, np.nan, long])


def test_the_median_is_kaplan_and_meiers():
    dice, objective = np.random.default_rng(0), Median("duration", 1, "down", 1)
    lives, limits = dice.exponential(1, 301), dice.exponential(2, 301)
    values, is_censored = np.minimum(lives, limits), limits < lives
    surviving = ecdf(CensoredData.right_censored(values, is_censored)).sf
    theirs = surviving.quantiles[surviving.probabilities <= 0.5][0]
    assert objective.estimate(Observed(values, 1 * is_censored)) == (theirs, EXACTLY)
    assert np.median(values) < 0.8 * theirs
    rows = np.array([[4, 1, 3, 2, np.nan], [1, 9, 9, 9, 9]])
    medians, bounds = objective.estimate(Observed(rows, 1 * (rows == 9)))
    assert (medians.tolist(), bounds.tolist()) == ([2.5, 9], [EXACTLY, AT_LEAST])


@pytest.mark.parametrize("skew", [-1.3, 0, 0.7])
def test_the_noise_has_a_median_of_zero(skew):
    noise, dice = Noise.of(np.array([2.0]), np.array([skew])), np.random.default_rng(0)
    parts = dice.choice(3, 200_000, p=SHARES)
    assert np.median(dice.normal(noise.means[0, parts], noise.variances[0, parts] ** 0.5)) == pytest.approx(
        0, abs=0.02
    )


@pytest.mark.parametrize("bound", [AT_MOST, EXACTLY, AT_LEAST])
def test_the_filter_uses_the_true_derivatives_of_its_likelihood(bound):
    noise, nudge = Noise.of(np.ones(3), np.full(3, -0.8)), 1e-3
    news = innovation(1.7 - nudge * np.arange(-1, 2), np.full(3, 0.6), bound, noise)
    assert news.gradient[1] == pytest.approx(np.gradient(news.log_likelihood, nudge)[1], rel=1e-4)
    assert news.curvature[1] == pytest.approx(-np.diff(news.log_likelihood, 2)[0] / nudge**2, rel=1e-3)
