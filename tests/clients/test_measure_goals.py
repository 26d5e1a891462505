"""Every client climbs a ladder whose goal is on a measure, as the director's own filter would."""

import numpy as np
import pytest
import sparring_client
from playwright.sync_api import Error as PageError

from sparring import Director
from sparring.adapt.predictors.measure_filter import REMEMBERED, Seen, track
from sparring.store import Store

from fixtures.clients import FLUSH, choosing, opening, round, rungs_of
from fixtures.climber import Climber, climb, hypotheses_of

KNOBS = """
name = "dungeon"
knobs.speed = { low = 4.0, high = 16.0, start = 9.0, harder = "up" }
knobs.gap = { low = 8.0, high = 30.0, start = 18.0, harder = "down" }
"""
RUNNER = 'goal = { measure = "duration", target = 45, harder = "down" }\n'
SCORE = 'goal = { measure = "score", target = 2000, harder = "down" }\n'
MARGIN = 'goal = { measure = "margin", target = 0.3, harder = "down" }\n'
GOALS = {
    "runner": RUNNER,
    "score": SCORE,
    "puzzle": 'goal = { measure = "duration", target = 60, harder = "up" }',
    "margin": MARGIN,
    "a context's own target": RUNNER + "contexts.boss.target = 20",
    "a catch rate in a runner": RUNNER + "contexts.boss.catch_rate = 0.7",
    "a score in a catch-rate game": 'contexts.boss = { measure = "score", target = 900, harder = "down" }',
    "two measures": RUNNER + 'contexts.boss = { measure = "__proto__", target = -5, harder = "up" }',
}


@pytest.fixture
def export(tmp_path):
    def export(goal):
        (toml := tmp_path / "game.toml").write_text(KNOBS + goal)
        return Director.open(toml, data=Store(None)).ladder().model_dump(mode="json")

    return export


def varied_rounds(count, seed=0):
    """Of every kind, and in waves, so that no goal stays at one end of its ladder."""
    rng, steps = np.random.default_rng(seed), []
    for number in range(count):
        size = float(np.exp(0.6 * np.sin(number / 4) + rng.normal(0, 0.4)))
        margin = rng.choice([None, 0, 1, *[min(0.3 * size, 1)] * 5])
        measures = {"score": int(1500 * size), "__proto__": -5 * size} if rng.random() < 0.9 else {}
        outcome = str(rng.choice(["caught", "won", "timeout", "quit"], p=[0.5, 0.25, 0.15, 0.1]))
        context = rng.choice([None, None, "boss", "constructor"])
        steps.append(round(outcome, context, 40 * size, margin=margin, measures=measures))
    return steps


@pytest.mark.parametrize("goal", GOALS)
def test_each_goal_across_a_restart(drive, export, goal):
    ladder, steps = export(GOALS[goal]), varied_rounds(70)
    steps[20:20], steps[55:55] = [choosing("easy")], [choosing("hard")]
    rungs = [
        one for part in (steps[:45], steps[45:]) for one in rungs_of(drive([opening(ladder=ladder), *part]))
    ]
    assert rungs == Climber(ladder).play(steps)
    assert (ladder["format"], len(set(rungs)) > 10) == (2, True)


@pytest.mark.parametrize(("goal", "way"), [("runner", 1), ("puzzle", -1)])
def test_long_rounds_move_the_setup_the_way_that_shortens_them(drive, export, goal, way):
    first, *_, last = rungs_of(
        drive([opening(ladder=export(GOALS[goal])), *[round("timeout", None, 200)] * 4])
    )
    assert way * (last - first) > 10


def test_an_early_quit_does_not_count_as_a_short_run(drive, export):
    (first, *_, after_quits), (*_, after_crashes) = (
        rungs_of(drive([opening(outcome, ladder=export(RUNNER)), *[round(outcome, None, 2)] * 4]))
        for outcome in ("quit", "caught")
    )
    assert after_crashes + 10 < first == after_quits


def test_instant_quits_do_not_add_up_to_long_runs(drive, export):
    ladder, runs = export(RUNNER), [round("caught", None, 45)] * 2
    with_quits = rungs_of(drive([opening(ladder=ladder), *[round("quit", None, 2)] * 20, *runs]))
    assert with_quits[-2:] == climb(ladder, runs)


def test_the_rounds_outlive_their_ladder(drive, export):
    """The new one has more rungs and another unit, and its boss aims at a catch rate."""
    old = export(RUNNER)
    new = export(RUNNER.replace("45", "30, max_step = 0.015") + "contexts.boss.catch_rate = 0.5")
    for rung in new["rungs"]:
        rung["reach"] = [0, len(new["rungs"]) - 1]
    climber, earlier, later = Climber(old), varied_rounds(20), varied_rounds(10, seed=1)
    drive([opening(ladder=old), *earlier])
    climber.play(earlier)
    climber.use(new)
    assert len(new["rungs"]) > len(old["rungs"])
    assert rungs_of(drive([opening(ladder=new), *later])) == climber.play(later) != Climber(new).play(later)


@pytest.mark.parametrize("goal", ["runner", "score"])
def test_extreme_values(drive, export, goal):
    ladder, values = export(GOALS[goal]), [0, 1e15, -1e15, 1e-9, -3, 1e15, 0, 45, 2000, 45, 2000, 45]
    steps = [
        round(outcome, None, abs(value), measures={"score": value})
        for outcome in ("caught", "timeout")
        for value in values
    ]
    rungs = [
        one for part in (steps[:7], steps[7:]) for one in rungs_of(drive([opening(ladder=ladder), *part]))
    ]
    assert rungs == Climber(ladder).play(steps)


def test_a_value_past_the_services_limit_counts_as_that_limit(drive, export):
    ladder = export(SCORE)
    huge, limit = ([round(measures={"score": score}) for score in (one, 900, 900)] for one in (1e200, 1e15))
    assert rungs_of(drive([opening(ladder=ladder), *huge])) == Climber(ladder).play(limit)


def test_a_ladder_of_one_rung(drive, export):
    ladder = export(RUNNER)
    ladder["rungs"], ladder["measures"]["duration"]["added"] = [ladder["rungs"][0] | {"reach": [0, 0]}], [0]
    assert rungs_of(drive([opening(ladder=ladder), *varied_rounds(3)])) == [0] * 3


@pytest.mark.parametrize("goal", ["score", "margin"])
def test_a_missing_measure_teaches_nothing_and_warns_once(drive, export, goal):
    launch, warning = opening(ladder=export(GOALS[goal])), f"goal is on {goal}, but"
    drive([launch, round("quit")])
    assert warning not in drive.read_log()
    rungs = rungs_of(drive([launch, round(), round(margin="high", measures={"score": "high"}), round()]))
    assert (len(set(rungs)), drive.read_log().count(warning)) == (1, 1)


def test_the_ladder_takes_over_from_a_server(drive, export, serve, site):
    ladder, service = export(SCORE), serve(f'origins = ["{site}"]\n{KNOBS}{SCORE}')
    steps, climber = [round(measures={"score": 4000})] * 3, Climber(ladder)
    *served, flushed = drive([opening(ladder=ladder, url=service.url, wait=10), *steps, FLUSH])[1:]
    assert ([one["offline"] for one in served], flushed["waiting"]) == ([False] * 3, 0)
    stored = service.ok("GET", "ann/export")["rounds"]
    assert [one["result"]["measures"] for one in stored] == [{"score": 4000}] * 3
    for step, setup in zip(steps, served, strict=True):
        distances = [
            sum(
                ((rung["knobs"][name] - setup["knobs"][name]) / span) ** 2
                for name, span in ladder["spans"].items()
            )
            for rung in ladder["rungs"]
        ]
        climber.learn(step, int(np.argmin(distances)))
    alone = rungs_of(drive([opening(ladder=ladder), *steps]))
    assert alone == climber.play(steps)
    assert alone[0] > Climber(ladder).play(steps)[0] + 8


def test_a_ladder_of_format_1_needs_no_measures(drive, export):
    ladder, steps = export(""), varied_rounds(8)
    assert (ladder["format"], ladder.pop("measures")) == (1, {})
    assert rungs_of(drive([opening(ladder=ladder), *steps])) == climb(ladder, steps)


def test_a_newer_format_asks_for_a_newer_client(drive, export):
    steps, message = [opening(ladder=export(RUNNER) | {"format": 4}), round()], "Update Sparring's client"
    if drive.language == "godot":  # which has no exceptions: it logs an error and lets the game decide
        assert (drive(steps)[1]["knobs"], message in drive.read_log()) == ({}, True)
    else:
        with pytest.raises((AssertionError, PageError), match=message):
            drive(steps)


def test_the_python_clients_filter_is_the_directors(export):
    model, rng = export(RUNNER)["measures"]["duration"], np.random.default_rng(0)
    for count in range(REMEMBERED + 1):
        levels = rng.standard_cauchy(count).clip(-100, 100)
        columns = levels, rng.integers(-1, 2, count), rng.normal(0, 2, count), rng.integers(2, size=count)
        seen, share = list(map(Seen, *(column.tolist() for column in columns))), rng.random()
        expected = track(hypotheses_of(model), seen, share)
        assert sparring_client.track_measure(model["hypotheses"], seen, share) == pytest.approx(
            expected, rel=1e-8, abs=1e-8
        )
