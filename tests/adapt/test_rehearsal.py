import numpy as np
import polars as pl
import pytest

import sparring
from sparring import Director, Goal, Result, Round
from sparring.adapt.reason import explain
from sparring.adapt.rehearsal import Rehearsal
from sparring.adapt.search import Forecast, Search, Tried
from sparring.core.method import Occasion
from sparring.core.seeds import round_seeds
from sparring.core.simulator import Axis, Bot

AXES = [
    Axis("speed", 0, 4, 2, 1, "run faster", "run slower"),
    Axis("flair", 0, 4, 2, 0, "show off", "calm down"),
]


@pytest.mark.parametrize("bot", ["cost-based", "rule-based", "advanced"])
@pytest.mark.slow
def test_ten_rounds_bring_a_bot_from_hopeless_to_the_goal(testbed, bot):
    run = sparring.adapt_to(testbed, bot, 10, seed=3)
    fresh = sparring.simulate(testbed, run.setup, bot, 1_000, seed=99)
    assert run.rounds[0].catch_rate > 0.85
    assert fresh.catch_rate == pytest.approx(0.5, abs=0.15)
    assert fresh.short_rounds < 30
    assert fresh.interest > sparring.simulate(testbed, "followers", bot, 1_000).interest


@pytest.mark.slow
def test_the_goal_steers_the_catch_rate_under_other_rules(arcade):
    """It does not assert that 0.8 is met: this bot's twin underrates it, as docs/figures.md says."""
    gentle, fierce = (
        np.mean(
            [sparring.adapt_to(arcade, "manager", 5, goal=goal, seed=n).final.catch_rate for n in range(2)]
        )
        for goal in (Goal(catch_rate=0.2), Goal(catch_rate=0.8))
    )
    assert gentle == pytest.approx(0.2, abs=0.15)
    assert fierce > gentle + 0.35


@pytest.mark.slow
def test_outcomes_alone_still_move_the_ghosts_the_right_way(testbed):
    director, chase = Director.open(testbed), {}
    for outcome, duration in [("caught", 60), ("timeout", 320)]:
        for _ in range(10):
            director.report(director.next_round(outcome), duration=duration, outcome=outcome)
        played = testbed.play(
            testbed.pack(director.preview(outcome).brains)[None], Bot("advanced"), round_seeds(500)
        )
        chase[outcome] = sparring.interest.catch_rate(played.outcome).item()
    assert chase["caught"] + 0.2 < chase["timeout"]


@pytest.mark.slow
def test_outcomes_are_remembered_for_longer_than_moves(testbed):
    method, snapshot, rounds = Rehearsal(testbed, budget=1), {}, []
    for number in range(1, 21):
        setup = method.propose(snapshot, Occasion(Goal(), 0)).model_copy(update={"number": number})
        rounds.append(
            Round(setup=setup, game="", variant="", version="", result=Result(duration=99, outcome="won"))
        )
        snapshot = method.rehearse(
            method.update(snapshot, rounds[-1]), rounds[-method.memory :], Goal(), number
        )
    assert [number for number, _, _ in snapshot["record"]] == list(range(1, 21))


def test_walking_away_from_a_round_leaves_the_twin_as_it_was(arcade, play_round):
    director, method = Director.open(arcade, method="fixed"), Rehearsal(arcade)
    director.report(setup := director.next_round("ann"), play_round(arcade, setup, "manager"))
    before, _ = method.model(director.rounds("ann"))
    idle = arcade.match(setup.brains, seed=0)
    for _ in range(15):
        idle.step(None)
    director.report(director.next_round("ann"), idle.result())
    after, handover = method.model(director.rounds("ann"))
    assert (after.mean.tolist(), handover) == (before.mean.tolist(), 0)


def test_a_setup_never_moves_further_than_the_goal_allows(testbed, play_round):
    director, points = Director.open(testbed, goal=Goal(max_step=0.05)), []
    for _ in range(3):
        setup = director.next_round("ann")
        points.append(testbed.space.point(setup.brains))
        director.report(setup, play_round(testbed, setup))
    moved = np.abs(np.diff(points, axis=0)) / [axis.high - axis.low for axis in testbed.space.axes]
    assert moved.max() == pytest.approx(0.05)
    assert "out of reach" not in setup.reason


def test_a_plan_that_came_late_is_used_in_the_next_round(testbed, play_round):
    director = Director.open(testbed)
    director.report(first := director.next_round("ann"), play_round(testbed, first))
    hurried = director.next_round("ann", wait=False)
    planned = director.preview("ann")
    director.report(hurried, play_round(testbed, hurried))
    assert first.brains == hurried.brains != planned.brains == director.next_round("ann", wait=False).brains


@pytest.mark.slow
def test_a_goal_out_of_reach_is_owned_up_to():
    lone_ghost = sparring.load_game("pacman", ghosts=1)
    run = sparring.adapt_to(lone_ghost, "cost-based", 4, goal=Goal(catch_rate=0.9))
    assert run.final.catch_rate < 0.5
    assert "out of reach" in run.final.reason


@pytest.mark.parametrize("end", ["low", "high"])
def test_hunters_do_not_dither_at_either_end(testbed, end):
    brains = testbed.space.brains(np.array([getattr(axis, end) for axis in testbed.space.axes]))
    trace = testbed.play(testbed.pack(brains)[None], Bot("advanced"), round_seeds(30), traces=True).traces
    moves = trace.filter(pl.col("role") == "opponent", pl.col("time") % 2 == 0)
    spells = moves.group_by("round", "actor", pl.col("time") // 24).agg(
        pl.len(), cells=pl.struct("x", "y").n_unique()
    )
    assert spells.filter(pl.col("len") == 12)["cells"].min() > 4


def test_the_search_meets_the_goal_climbs_a_real_slope_and_ignores_a_flat_one():
    dice = np.random.default_rng(0)

    def forecast(points, share):
        rate = 0.2 * points[:, 0] + 0.1 * points[:, 1]
        return Forecast(
            rate, 0.1 * points[:, 1] + dice.normal(0, 0.002, len(points)), *np.zeros((2, len(points)))
        )

    axes = [*AXES, Axis("colour", 0, 4, 2)]
    before, after = Search(axes, np.full(3, 2.0), Goal(catch_rate=0.55), forecast).run(dice)
    assert (before.catch_rate, forecast(after.point[None], 1).catch_rate[0]) == pytest.approx(
        (0.6, 0.55), abs=0.005
    )
    assert after.point[1] > 2.3
    assert after.point[2] == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize(
    ("before", "after", "point", "reason"),
    [
        (
            0.9,
            0.5,
            [1.2, 3],
            "The wolves now run slower, because the last ones would catch you in about 9 in 10 rounds",
        ),
        (0.5, 0.5, [2, 3], "The wolves now show off, for variety"),
        (0.5, 0.5, [2, 2], "The wolves stay much the same"),
        (0.0, 0.2, [3, 2], "The wolves now run faster, because"),
        (0.2, 0.2, [2, 2], "The aim of 50% is out of reach: at their fiercest"),
    ],
)
def test_the_reason_says_what_changed_and_why(before, after, point, reason):
    said = explain("wolves", AXES, Tried(np.full(2, 2.0), before), Tried(np.array(point), after), Goal())
    assert said.startswith(reason)
