"""Learning with no simulator, on the benchmark's games."""

import numpy as np
import pytest
from knob_games import KnobGame
from knobs import crowd, served, skills
from sparring_client import decide

import sparring
from sparring import Director
from sparring.core.description import Description
from sparring.report.dashboard import Dashboard
from sparring.store import Store

LINE = {"low": 0.0, "high": 1.0, "start": 0.5, "harder": "up"}


def directing(**keys):
    return Director.open(Description(name="game", version="1", **keys), data=Store(None))


def play(director, player, count, result, context=lambda number: None):
    """`result` is given the setup and the context."""
    setups = []
    for number in range(count):
        setups.append(director.next_round(player, context(number)))
        director.report(setups[-1], **{"duration": 30, **result(setups[-1], context(number))})
    return setups


def ending(dice, log_odds):
    return {"outcome": "caught" if log_odds > dice.logistic() else "won"}


@pytest.mark.parametrize(("count", "declared"), [(1, False), (3, True), (8, False)])
@pytest.mark.slow
def test_later_players_get_near_the_goal(count, declared):
    game, runs = KnobGame(count, 1, declared), []
    for dice in map(np.random.default_rng, range(2)):
        director = crowd(game, dice, 50)
        runs += [served(director, game, str(skill), [skill] * 20, dice) for skill in skills(30, dice)]
    misses = np.mean(runs, axis=0)
    assert (misses[0] < 0.2, misses[4] < 0.17, misses[15:].mean() < 0.12) == (True, True, True), misses


@pytest.mark.parametrize("outcome", ["won", "caught"])
def test_bounds_steps_and_kinds_hold_to_the_very_end(outcome):
    knobs = {
        "tiny": {"low": 1e-5, "high": 3e-5, "harder": "down"},
        "whole": {"low": -20, "high": 20, "harder": "up"},
        "few": {"low": 1, "high": 3, "harder": "up"},
        "tier": {"choices": ["imp", "orc", "troll", "dragon"], "harder": "up"},
        "look": {"choices": [2, 4.5, "plain"]},
    }
    director = directing(knobs=knobs, goal={"max_step": 0.1})
    setups = play(director, "ann", 45, lambda *_: {"outcome": outcome})
    described = director.game.description.knobs
    assert all(knob.allows(one.knobs[name]) for one in setups for name, knob in described.items())
    numbers = np.array([[knob.number(one.knobs[name]) for name, knob in described.items()] for one in setups])
    assert (np.abs(np.diff(numbers, axis=0)).max(axis=0) <= [2e-6, 4, 1, 1, 2]).all()
    assert "out of reach" in setups[-1].reason


@pytest.mark.parametrize(("outcome", "end"), [("won", 6), ("caught", 1)])
def test_a_streak_keeps_a_knob_at_its_end_and_the_ladder_whole(outcome, end):
    director = directing(knobs={"x": {"low": 1.0, "high": 6.0, "harder": "up"}})
    late = play(director, "ann", 60, lambda *_: {"outcome": outcome})[20:]
    assert [one.knobs["x"] for one in late] == pytest.approx([end] * 40, abs=0.01)
    rungs = director.ladder().rungs
    assert [rungs[0].knobs["x"], rungs[-1].knobs["x"]] == pytest.approx([1, 6], abs=0.3)


def test_a_winner_soon_gets_the_harder_of_two_levels():
    director = directing(
        knobs={"x": {"choices": ["normal", "hard"], "harder": "up"}}, goal={"catch_rate": 0.4}
    )
    assert {one.knobs["x"] for one in play(director, "ann", 12, lambda *_: {"outcome": "won"})[4:]} == {
        "hard"
    }
    assert len(director.ladder().rungs) == 2


def test_a_wide_range_works_by_ratios():
    director = directing(knobs={"x": {"low": 10, "high": 1_000_000, "start": 500, "harder": "up"}})
    assert [rung.knobs["x"] < 500 for rung in director.ladder().rungs].count(True) > 10
    setups = play(
        director, "ann", 30, lambda setup, _: {"outcome": "caught" if setup.knobs["x"] > 2_000 else "won"}
    )
    assert all(1_000 < one.knobs["x"] < 4_000 for one in setups[20:])


def test_a_lone_choice_finds_the_option_that_suits():
    odds, dice = {"a": -3, "b": 3, "c": 0, "d": -2}, np.random.default_rng(0)
    director = directing(knobs={"map": {"choices": list(odds)}})
    for player in range(15):
        last = play(director, str(player), 12, lambda setup, _: ending(dice, odds[setup.knobs["map"]]))
    assert [one.knobs["map"] for one in last].count("c") >= 8
    assert [rung.knobs["map"] for rung in director.ladder().rungs][-2:] == ["c", "b"]


@pytest.mark.slow
def test_floor_nine_is_not_a_worse_player_and_goals_may_differ():
    def odds(setup, floor):
        return 10 * (setup.knobs["x"] - 0.5) + {"1": -1, "9": 2.5}[floor]

    def late_odds(dice):
        director = directing(knobs={"x": LINE}, contexts={"9": {"catch_rate": 0.7}})
        for player in map(str, range(30)):
            play(director, player, 16, lambda *round: ending(dice, odds(*round)), lambda n: "19"[n // 4 % 2])
        contexts = director.ladder().contexts
        gaps.append(contexts["9"].difficulty - contexts["1"].difficulty)
        return [[odds(director.preview(str(n), floor), floor) for floor in "19"] for n in range(30)]

    gaps = []
    usual = np.mean([late_odds(np.random.default_rng(seed)) for seed in range(3)], axis=(0, 1))
    assert 1 / (1 + np.exp(-usual)) == pytest.approx([0.5, 0.7], abs=0.07)
    assert np.mean(gaps) == pytest.approx(3.5, abs=1)


def test_a_comfortable_win_moves_the_game_more_than_a_narrow_one():
    narrow, easy = (
        play(directing(knobs={"x": LINE}), "ann", 3, lambda *_, m=margin: {"outcome": "won", "margin": m})[-1]
        for margin in (0.05, 0.95)
    )
    assert easy.knobs["x"] > narrow.knobs["x"] + 0.1


@pytest.mark.parametrize("telling", [True, False])
@pytest.mark.slow
def test_durations_count_as_far_as_they_tell_of_skill(telling):
    director, dice = directing(knobs={"x": LINE}), np.random.default_rng(0)
    for player, (skill, pace) in enumerate(dice.normal(size=(80, 2))):

        def result(setup, _, skill=skill, pace=pace):
            lead = skill - 8 * (setup.knobs["x"] - 0.5)
            return {
                **ending(dice, -lead),
                "duration": 30 * np.exp(0.3 * (lead if telling else pace) + dice.normal(0, 0.2)),
            }

        play(director, str(player), 12, result)
    soon, late = (
        play(director, f"for {duration}", 3, lambda *_, d=duration: {"outcome": "caught", "duration": d})[
            -1
        ].knobs["x"]
        for duration in (15, 40)
    )
    assert late - soon > 0.12 if telling else abs(late - soon) < 0.08


@pytest.mark.parametrize("source", ["durations", "traces", "nothing", "idling"])
@pytest.mark.slow
def test_among_equally_hard_setups_the_more_interesting_win(source):
    flair = {"low": 0.0, "high": 1.0, "start": 0.3}
    director = directing(knobs={"x": LINE, "flair": flair}, interest={"cell": 1, "tick": 1, "t_max": 60})
    dice = np.random.default_rng(0)

    def result(setup, _):
        fields, flair = ending(dice, 8 * (setup.knobs["x"] - 0.5)), setup.knobs["flair"]
        fields["duration"] = 30 + dice.uniform(-30, 30) * (flair if source == "durations" else 0.3)
        if source == "idling":
            is_idle = flair > 0.36 and dice.random() < 0.3
            fields["duration"] = 3_600 if is_idle else fields["duration"] / 5
        if source == "traces":
            cells = np.arange(21) % (1 + round(19 * flair))
            fields["trace"] = {
                "time": range(21),
                "actor": ["a"] * 21,
                "role": ["opponent"] * 21,
                "x": cells,
                "y": 0 * cells,
            }
        return fields

    for player in range(70):
        play(director, str(player), 12, result)
    newcomers = [director.preview(f"new{number}").knobs for number in range(20)]
    x, flair = (np.mean([one[name] for one in newcomers]) for name in ("x", "flair"))
    assert x == pytest.approx(0.5, abs=0.06)
    assert abs(flair - 0.3) < 0.12 if source in ("nothing", "idling") else flair > 0.6


@pytest.mark.parametrize("cheat", ["always wins", "turns the knobs around"])
@pytest.mark.slow
def test_one_cheat_barely_moves_anybody_else(cheat):
    game, dice = KnobGame(3, 2), np.random.default_rng(0)
    director = crowd(game, dice, 40)

    def offered():
        director.ladder()  # brings the pool up to date
        return np.array(
            [game.catch_rate(director.preview(f"other{number}").knobs, 0) for number in range(40)]
        )

    before = offered()
    ends = [rung.knobs for rung in director.ladder().rungs[:: len(director.ladder().rungs) - 1]]
    for number in range(400):
        is_hard = cheat == "always wins" or number % 2
        result = {"outcome": "won" if is_hard else "caught", "duration": 1e9 * (number % 3), "margin": 1.0}
        director.receive("cheat", str(number), sparring.Result(**result), sparring.Setup(knobs=ends[is_hard]))
    assert np.abs(offered() - before).mean() < 0.03


@pytest.mark.slow
def test_a_player_who_improves_is_followed():
    game, dice = KnobGame(1, 0), np.random.default_rng(0)
    director = crowd(game, dice, 20)
    misses = np.mean(
        [served(director, game, str(n), np.repeat([-1, 1], [20, 30]), dice) for n in range(8)], axis=0
    )
    assert misses[20] > 0.3 > 0.14 > misses[40:].mean()


def test_watching_changes_nothing_but_still_learns_and_freezing_keeps_what_was_played():
    store, wins = Store(None), lambda *_: {"outcome": "won"}

    def in_mode(mode):
        return Director.open(Description(name="game", version="1", knobs={"x": LINE}, mode=mode), data=store)

    assert {(one.knobs["x"], one.mode) for one in play(in_mode("watch"), "ann", 5, wins)} == {(0.5, "watch")}
    (adapted,) = play(in_mode("adapt"), "ann", 1, wins)
    assert adapted.knobs["x"] > 0.7
    assert {one.knobs["x"] for one in play(in_mode("freeze"), "ann", 3, wins)} == {adapted.knobs["x"]}


@pytest.mark.slow
def test_the_control_group_keeps_the_start_and_is_compared():
    director, dice = directing(knobs={"x": LINE}, control=0.4), np.random.default_rng(0)
    setups = [
        play(director, str(n), 12, lambda setup, _: ending(dice, 8 * (setup.knobs["x"] - 0.25)))
        for n in range(40)
    ]
    control = [rounds for rounds in setups if rounds[0].mode == "control"]
    assert {(one.mode, one.knobs["x"]) for rounds in control for one in rounds} == {("control", 0.5)}
    compared = Dashboard(director.store, director.game.description).comparison()
    measures = {one["measure"]: one for one in compared["measures"]}
    assert 10 < compared["control"] == len(control) == 40 - compared["adapted"] < 22
    assert measures["distance from the goal"]["high"] < 0
    assert measures["rounds played"]["low"] is None


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.slow
def test_brains_evolve_until_the_player_is_caught_enough(count):
    shape = {"count": count, "inputs": ["dx", "dy"], "hidden": 0, "outputs": ["left", "right", "up", "down"]}
    director, dice = directing(brains={"wolf": shape}), np.random.default_rng(0)
    offsets = [(np.cos(angle), np.sin(angle)) for angle in np.linspace(0.1, 6.3, 24)]

    def closing(setup):
        """From -0.9 for a wolf that flees to 0.9 for one that hunts."""
        gains = [{"left": -dx, "right": dx, "up": -dy, "down": dy} for dx, dy in offsets]
        return {
            npc: np.mean(
                [
                    gain[decide(brain.model_dump(), {"dx": gain["right"], "dy": gain["down"]})]
                    for gain in gains
                ]
            )
            for npc, brain in setup.brains.items()
        }

    def result(setup, skill):
        fitness = {npc: value + dice.normal(0, 0.05) for npc, value in closing(setup).items()}
        return {**ending(dice, 10 * (np.mean(list(fitness.values())) - skill)), "fitness": fitness}

    def strength(setups):
        return np.mean([list(closing(setup).values()) for setup in setups])

    untrained = strength([director.game.start])
    for expert in range(16 // count):  # as many trials either way
        last = play(director, f"expert{expert}", 60, lambda setup, _: result(setup, 2))
    assert strength(last[-10:]) > 0.7 > untrained + 0.3
    assert strength([director.preview("newcomer"), director.ladder()]) > 0.6
    assert strength(
        play(director, "novice", 150, lambda setup, _: result(setup, 0.2))[-50:]
    ) == pytest.approx(0.2, abs=0.2)


@pytest.mark.parametrize(
    ("first", "then", "usual"),
    [("won", "caught", "fitter"), ("won", "quit", "fitter"), ("caught", "won", "weaker")],
)
def test_brains_are_not_bred_against_a_streak(first, then, usual):
    director = directing(brains={"wolf": {"count": 4, "inputs": ["dx"], "outputs": ["left", "right"]}})
    fitness, reasons = {f"wolf{number}": number for number in range(1, 5)}, []
    for outcome in [first] * 8 + [then] * 2:
        director.report(director.next_round("ann"), duration=30, outcome=outcome, fitness=fitness)
        reasons.append(director.preview("ann").reason)
    assert usual in reasons[-3] and "no better and no worse" in reasons[-1]
