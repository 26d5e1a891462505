from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import softmax

from sparring.core.round import CAUGHT
from sparring.core.seeds import round_seeds
from sparring.core.simulator import Bot, Choices
from sparring.players.calibration import calibrate
from sparring.players.planner import Planner
from sparring.players.profile import skill_of, style_of
from sparring.players.tracking import follow
from sparring.players.twin import Twin, log_likelihood


def joined(replays):
    return Choices.joined([replay.steps for replay in replays])


def against(game, script, twin, count, seed=0, traces=False):
    twins = twin.sample(count, np.random.default_rng(seed), noise_scale=0)
    return game.play(game.pack(game.scripts[script])[None], twins, round_seeds(count, seed), traces=traces)


def changed(game, **weights):
    typical, names = Twin.typical(game.features), [one.name for one in game.features] + ["slips", "coasts"]
    mean = typical.mean.copy()
    mean[[names.index(name) for name in weights]] = list(weights.values())
    return Twin(mean, typical.precision)


def test_the_gradient_is_the_likelihoods(arcade, replays):
    choices, point = joined(replays(arcade, "manager", 1)), Twin.typical(arcade.features).mean + 0.3
    counts = np.linspace(0.5, 1, len(choices.made))
    numeric = approx_fprime(point, lambda one: log_likelihood(one, choices, counts)[0], 1e-6)
    assert log_likelihood(point, choices, counts)[1] == pytest.approx(numeric, abs=1e-3)


def test_fitting_recovers_the_twin_that_the_engine_played(arcade):
    truth = changed(arcade, food=5, reverse=-3, slips=-2.5, coasts=-1.5)
    traces = against(arcade, "random", truth, 40, traces=True).traces
    choices = joined([arcade.replay(trace) for trace in traces.partition_by("round")])
    typical = Twin.typical(arcade.features)
    fitted = typical.fitted(choices)
    errors = [
        np.abs(one.probabilities(choices) - truth.probabilities(choices)).mean() for one in (fitted, typical)
    ]
    assert errors[0] < 0.01 < 0.03 < errors[1]
    assert softmax([0, *fitted.mean[-4:-2]]) == pytest.approx(softmax([0, -2.5, -1.5]), abs=0.03)
    assert np.abs((fitted.mean - truth.mean) / np.sqrt(np.diag(fitted.covariance))).max() < 4


@pytest.mark.parametrize("delay", range(4))
def test_fitting_finds_how_late_a_player_reacts(arcade, delay):
    typical = Twin.typical(arcade.features)
    traces = against(arcade, "followers", replace(typical, delay=delay), 8, traces=True).traces
    assert typical.fitted_to([arcade.replay(trace) for trace in traces.partition_by("round")]).delay == delay


@pytest.mark.parametrize("bot", ["cost-based", "rule-based", "advanced"])
def test_a_twin_is_caught_about_as_often_as_its_bot(testbed, replays, bot):
    twin = Twin.typical(testbed.features).fitted(joined(replays(testbed, bot, 15, script="followers")))
    real = testbed.play(testbed.pack(testbed.scripts["near-optimal"])[None], Bot(bot), round_seeds(1_000))
    simulated = against(testbed, "near-optimal", twin, 1_000)
    assert (simulated.outcome == CAUGHT).mean() == pytest.approx((real.outcome == CAUGHT).mean(), abs=0.1)


@pytest.mark.parametrize("reckless", [0, 2.3, -1.8])
def test_calibration_finds_how_reckless_a_player_is(testbed, reckless):
    twin = changed(testbed, coasts=-2.5)
    real = against(testbed, "followers", twin.more_reckless(reckless), 200, seed=1)
    calibrated, played = calibrate(
        twin, real.outcome[0] == CAUGHT, real.duration[0], lambda one: against(testbed, "followers", one, 600)
    )
    assert calibrated.mean[-1] == pytest.approx(reckless, abs=0.75)
    assert (played.outcome == CAUGHT).mean() == pytest.approx((real.outcome == CAUGHT).mean(), abs=0.1)


def test_a_handover_is_noticed_and_one_player_is_left_whole(arcade, replays):
    first, second = (replays(arcade, bot, 4) for bot in ("conqueror", "advanced"))
    typical = Twin.typical(arcade.features)
    assert follow(typical, first + second[:2])[1] == 4
    assert follow(typical, first)[1] == 0
    assert follow(typical, []) == (typical, 0)


@pytest.mark.parametrize("bot", ["conqueror", "manager", "wanderer"])
def test_a_bot_of_known_style_is_named(arcade, replays, bot):
    style = style_of(arcade, Twin.typical(arcade.features).fitted(joined(replays(arcade, bot, 8))))
    assert (style.name.lower(), style.confidence > 0.8) == (bot, True)


def test_without_pills_no_style_is_claimed(testbed, replays):
    twin = Twin.typical(testbed.features).fitted(joined(replays(testbed, "conqueror", 5)))
    assert style_of(testbed, twin).confidence < 0.6


def test_skill_tells_a_clumsy_player_from_a_careful_one(arcade):
    clumsy, careful = (
        Twin(changed(arcade, slips=slips).mean, 100 * np.eye(len(arcade.features) + 4)) for slips in (0, -6)
    )
    assert skill_of(arcade, clumsy).high < skill_of(arcade, careful).low


def test_learned_look_ahead_beats_the_hand_set_one_on_fresh_rounds(arcade, replays):
    typical = Planner.typical(arcade)
    surprise = []
    for planner in (typical, typical.fitted(replays(arcade, "wanderer", 4))):
        fresh = Choices.joined([planner.choices(replay) for replay in replays(arcade, "wanderer", 4, seed=1)])
        surprise.append(-log_likelihood(planner.twin.mean, fresh, np.ones(len(fresh.made)))[0])
    assert surprise[1] < 0.8 * surprise[0]
