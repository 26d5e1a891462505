"""Pacing together with the goal, parties, modes and storage."""

import math

import numpy as np
import pytest
from paced_levels import SPAWN, Siege, play, skills
from scipy.special import expit

from sparring import ConflictError, Director, SparringError
from sparring.store import Store

WAVES = "pacing = { peak = 0.75, rest = 0.2, cycle = 60 }"
DAMAGE = 'knobs.damage = { low = 1, high = 9, harder = "up" }'
WON = {"duration": 60, "outcome": "won"}


@pytest.fixture
def open_game(tmp_path):
    def opened(*lines, data=None, **options):
        (toml := tmp_path / "game.toml").write_text("\n".join(['name = "horde"', *lines]))
        return Director.open(toml, data=data or Store(None), **options)

    return opened


def paced(director, player, stress=0.3, seconds=60, context=None):
    setup = director.next_round(player, context)
    return setup, [director.pace(setup, time / 2, stress) for time in range(2 * seconds + 1)]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([DAMAGE, WAVES], "pacing: no knob may change during a round"),
        (["knobs.spawn = { low = 0, high = 5, live = true }"], "knobs.spawn: a live knob must say which way"),
        ([SPAWN.replace("true", '"yes"')], "knobs.spawn.live"),
        ([SPAWN, "pacing = { peak = 0.3, rest = 0.25 }"], r"peak \(0.3\) must be at least 0.1 above rest"),
        ([SPAWN, "pacing = { peak = 75 }"], "pacing.peak"),
        ([SPAWN, "pacing = { cycle = 0 }"], "pacing.cycle"),
        ([SPAWN, "pacing = { period = 60 }"], "pacing.period"),
    ],
)
def test_a_mistake_in_the_file_is_named(open_game, lines, cause):
    with pytest.raises(SparringError, match=cause):
        open_game(*lines)


def test_only_live_knobs_change_and_within_the_contexts_bounds(open_game):
    director = open_game(SPAWN, DAMAGE, WAVES, "contexts.garden.knobs.spawn = { low = 0.5, high = 2.0 }")
    setup, knobs = paced(director, "ann", 0, 200, "garden")
    spawns = [one["spawn"] for one in knobs]
    assert (min(spawns), max(spawns)) == pytest.approx((0.5, 2), abs=1e-3)
    assert {one["damage"] for one in knobs} == {setup.knobs["damage"]}


def test_what_was_played_is_stored_once_and_remembered_over_a_restart(open_game, tmp_path):
    setup, knobs = paced(director := open_game(SPAWN, WAVES, data=tmp_path), "ann")
    director.report(setup, **WON)
    director.report(setup, **WON)
    with pytest.raises(ConflictError):
        director.report(setup, duration=60, outcome="caught")
    director.close()
    [round] = (director := open_game(SPAWN, WAVES, data=tmp_path)).rounds("ann")
    played = round.result.pacing
    assert played.knobs["spawn"] == pytest.approx([one["spawn"] for one in knobs[::2]])
    assert director.next_round("ann").pacing.memory == played.memory
    assert director.dump("ann")["rounds"][0]["result"]["pacing"]["stress"] == played.stress
    director.erase("ann")
    assert director.next_round("ann").pacing.memory is None


def test_a_refused_result_keeps_what_was_played(open_game):
    setup, _ = paced(director := open_game(SPAWN, WAVES), "ann")
    with pytest.raises(SparringError, match="outcome"):
        director.report(setup, duration=60, outcome="dead")
    director.report(setup, **WON)
    assert director.rounds("ann")[0].result.pacing.times[-1] == 60


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"knobs": {"damage": [1, 2]}}, "pacing.knobs.damage: the game has no such live knob"),
        ({"knobs": {"spawn": [1, 99]}}, "pacing.knobs.spawn: must be a number from 0.0 to 5.0, not 99"),
        ({"knobs": {"spawn": [1, "many"]}}, "pacing.knobs.spawn: must be a number"),
        ({"corrected": {"spawn": -1}}, "pacing.knobs.spawn: must be a number"),
        ({"stress": [0.5]}, "stress has 1 values for 2 times"),
    ],
)
def test_what_cannot_have_been_played_is_refused(open_game, change, cause):
    director = open_game(SPAWN, DAMAGE)
    played = {"times": [0, 1], "stress": [0, 0], "target": [0, 0], "phases": ["steady"] * 2, "knobs": {}}
    with pytest.raises(SparringError, match=cause):
        director.report(director.next_round("ann"), **WON, pacing=played | change)


def test_a_party_is_remembered_apart_from_its_members(open_game):
    director, memories = open_game(SPAWN, WAVES), []
    for player, stress in (("ann", 0.3), (["ann", "bob"], [0.1, 0.6])):
        setup, _ = paced(director, player, stress)
        memories.append((setup.pacing.memory, director.pacer(setup).played()["memory"]))
        director.report(setup, **WON)
    (_, alone), (borrowed, together) = memories
    assert set(director.rounds("bob")[0].result.pacing.stress) == {0.6}
    assert borrowed.model_dump() == director.next_round("ann").pacing.memory.model_dump() == alone
    assert director.next_round(["bob", "ann"]).pacing.memory.model_dump() == together != alone
    assert director.next_round("bob").pacing.memory is None


@pytest.mark.parametrize("keys", ['mode = "watch"', 'mode = "freeze"', "control = 1"])
def test_players_who_are_not_adapted_to_are_not_paced(open_game, keys):
    setup, knobs = paced(director := open_game(keys, SPAWN, WAVES), "ann", 1)
    director.hold(setup, "peak")
    assert knobs == [setup.knobs] * len(knobs) and director.phase(setup) == "steady"
    with pytest.raises(SparringError, match="phase must be one of"):
        director.hold(setup, "boss")


def test_a_player_who_freezes_keeps_their_correction(open_game):
    setup, _ = paced(director := open_game(SPAWN), "ann", 0.9, 20)
    director.report(setup, **WON)
    director.prefer("ann", frozen=True)
    assert director.next_round("ann").knobs == director.rounds("ann")[0].corrected_knobs != setup.knobs


def test_a_weak_player_who_freezes_waves_is_not_overwhelmed(open_game):
    setup = (director := open_game(Siege.knobs, WAVES)).next_round("ann")
    play(Siege(0.3, 0), director.pacer(setup).pace)
    director.report(setup, **WON)
    director.prefer("ann", frozen=True)
    frozen = director.next_round("ann")
    assert np.mean(play(Siege(0.3, 1), director.pacer(frozen).pace)) < 0.6
    assert np.mean(play(Siege(0.3, 1), lambda *_: setup.knobs)) > 0.85


def test_the_last_frames_after_a_report_change_nothing(open_game):
    setup, knobs = paced(director := open_game(SPAWN, WAVES), "ann")
    director.report(setup, **WON)
    assert director.pace(setup, 61, 0.9) == knobs[-1]
    director.report(setup, **WON)


def play_fairly_at(director, spawn, player="ann", context=None):
    """A round in which this spawn rate makes for a stress of 0.5. Gives the setup, and the last rate."""
    setup, stress = director.next_round(player, context), 0
    for time in range(400):
        stress = expit(1.2 * ((last := director.pace(setup, time / 2, stress)["spawn"]) - spawn))
    return setup, last


@pytest.mark.parametrize("way", ["tutorial", "easy"])
def test_a_correction_keeps_to_an_easier_aim(open_game, way):
    director = open_game(SPAWN, "contexts.tutorial.catch_rate = 0.02")
    director.prefer("ann", challenge="easy" if way == "easy" else None)
    setup, last = play_fairly_at(director, 1.5, context=way)
    assert last == setup.knobs["spawn"] < 1
    director.report(setup, **WON)
    director.prefer("bob", challenge="easy" if way == "easy" else None)
    setup, last = play_fairly_at(director, 3.5, "bob", way)
    director.report(setup, **WON)
    director.prefer("bob", challenge=None)
    assert 2 < last < 3.3 and last + 0.4 < director.next_round("bob").knobs["spawn"] < 4.4


@pytest.mark.parametrize(("stress", "outcome"), [(0, "timeout"), (0.05, "quit")])
def test_somebody_who_was_not_there_is_not_taken_for_a_strong_player(open_game, stress, outcome):
    setup, knobs = paced(director := open_game(SPAWN), "ann", stress, 90)
    director.report(setup, duration=90, outcome=outcome)
    assert knobs[-1]["spawn"] > 4 and director.next_round("ann").knobs["spawn"] < 2.2


def test_a_party_is_corrected_if_any_member_is_a_stranger_and_nobody_keeps_that(open_game):
    director = open_game(SPAWN)
    for _ in range(3):
        director.report(director.next_round("ann"), **WON)
    alone = director.preview("ann").knobs["spawn"]
    setup, knobs = paced(director, ["ann", "bob"], [0.2, 0.8])
    director.report(setup, **WON)
    assert knobs[-1]["spawn"] < 1 and director.preview("ann").knobs["spawn"] > alone - 0.3


@pytest.mark.parametrize("goal", ["", 'goal = { measure = "duration", target = 60, harder = "down" }'])
def test_learning_goes_on_from_where_a_stranger_was_corrected_to(open_game, goal):
    """Even though the outcome points back to the start."""
    setup, knobs = paced(director := open_game(SPAWN, goal), "ann", 0.1)
    director.report(setup, duration=60, outcome="caught")
    corrected = director.rounds("ann")[0].corrected_knobs["spawn"]
    assert 2.6 < corrected < knobs[-1]["spawn"]
    assert director.next_round("ann").knobs["spawn"] == pytest.approx(corrected, abs=0.15 if goal else 0.6)


def test_newcomers_start_where_strangers_were_corrected_to(open_game):
    """The start is far too easy for everybody. The bound against false accounts allows 15% of the range."""
    director, dice = open_game(SPAWN), np.random.default_rng(0)
    for player in map(str, range(30)):
        setup, stress = director.next_round(player), 0
        for time in range(400):
            stress = expit(1.6 * (director.pace(setup, time / 2, stress)["spawn"] - 3.5))
        director.report(setup, duration=200, outcome="caught" if dice.random() < stress else "won")
    assert 2.2 < director.next_round("ann").knobs["spawn"] < 3.8 and director.findings() == []


@pytest.mark.slow
@pytest.mark.parametrize("goal", [0.15, 0.75])
def test_the_goal_says_how_often_a_round_in_waves_is_lost(open_game, goal):
    """Left as they start, the waves would catch about 40%. The other knob is one that pacing cancels."""
    director = open_game(
        f"goal.catch_rate = {goal}",
        Siege.knobs.replace('1.6, harder = "up", live = true', '1.6, harder = "up"'),
        WAVES,
    )
    dice, chances = np.random.default_rng(0), []
    for number in range(20):
        for index, skill in enumerate(skills(6)):
            setup = director.next_round(str(index))
            stresses = play(Siege(skill, 6 * number + index), director.pacer(setup).pace, 180)
            chances.append(1 - math.exp(-np.power(stresses, 6).sum() / 110))
            director.report(setup, duration=180, outcome="caught" if dice.random() < chances[-1] else "won")
    assert np.mean(chances[:6]) == pytest.approx(0.4, abs=0.12)
    assert np.mean(chances[-42:]) == pytest.approx(goal, abs=0.1) and director.findings() == []
