"""Every client paces a round as the director does."""

import json
import math

import numpy as np
import pytest
from paced_levels import Horde, Rapids, play

from sparring import Director, Pacer, StressMeter
from sparring.store import Store

from fixtures.clients import FLUSH, choosing, opening, state_name, warnings_of
from fixtures.launchers import LAUNCHERS
from fixtures.service import Service

LANGUAGES = ["python", "javascript", "node", "godot", "csharp"]
KNOBS = """
knobs.spawn = { low = 0.0, high = 5.0, start = 1.5, harder = "up", live = true }
knobs.gap = { low = 0.1, high = 40.0, start = 4.0, harder = "down", scale = "log", live = true }
knobs.packs = { low = 1, high = 9, start = 3, harder = "up", live = true }
knobs.weather = { choices = ["storm", "rain", "sun"], start = "rain", harder = "down", live = true }
knobs.arena = { choices = ["cave", "field"] }
contexts.garden.knobs.spawn.high = 2.0
"""
WAVES = "pacing = { peak = 0.75, rest = 0.2, cycle = 60 }"
SPEED = 'knobs.spawn = { low = 0.0, high = 5.0, start = 2.5, harder = "up", live = true }'
EXPRESSIONS = "goal.emotion = { lowest = 0.3, highest = 0.7 }"


@pytest.fixture(
    params=[pytest.param(name, marks=pytest.mark.slow) for name in LAUNCHERS if name in LANGUAGES]
)
def language(request):
    return request.param


@pytest.fixture
def export(tmp_path):
    def ladder_of(*lines):
        (toml := tmp_path / "game.toml").write_text("\n".join(['name = "dungeon"', *lines]))
        return Director.open(toml, data=Store(None)).ladder().model_dump(mode="json")

    return ladder_of


def pacing(calls, outcome="won", context=None, holds=None, every=1, duration=100):
    result = {"duration": duration, "outcome": outcome}
    return {
        "do": "pace",
        "context": context,
        "calls": calls,
        "holds": holds or {},
        "every": every,
        "result": result,
    }


def calls_in(level, ladder, seconds=300):
    """Those that a real pacer would get there, so that every phase comes up."""
    calls, pacer = [], Pacer({"knobs": ladder["rungs"][0]["knobs"], "pacing": ladder["pacing"]})

    def pace(time, stress):
        calls.append([round(time, 1), round(stress, 4)])
        return pacer.pace(*calls[-1])

    play(level, pace, seconds)
    return calls


def swell(rate, seconds=180):
    times = np.arange(seconds * rate + 1) / rate
    return np.column_stack([times, 0.1 + 0.7 * np.sin(times / 24) ** 6 + 0.03 * np.sin(times * 2)]).tolist()


def constant(stress, seconds):
    return [[time / 2, stress] for time in range(2 * seconds + 1)]


def as_given(value):
    return float(value) if value in ("nan", "inf", "-inf") else value


def assert_same(ours, theirs, where=""):
    """But for the last digits, which engines round in their own ways."""
    if isinstance(ours, dict):
        assert ours.keys() == theirs.keys(), where
        for name in ours:
            assert_same(ours[name], theirs[name], f"{where}.{name}")
    elif isinstance(ours, list):
        assert len(ours) == len(theirs), where
        for index, pair in enumerate(zip(ours, theirs, strict=True)):
            assert_same(*pair, f"{where}[{index}]")
    elif isinstance(ours, float | int):
        rounding = (
            0.011
            if ".times" in where
            else 0.0011
            if where.startswith(("played.stress", "played.target"))
            else 1e-6
        )
        assert math.isclose(ours, theirs, rel_tol=1e-6, abs_tol=rounding), where
    else:
        assert ours == theirs, where


def assert_as_reference(step, answer):
    pacer, seen = Pacer(answer["setup"]), []
    for index, call in enumerate(step["calls"]):
        if str(index) in step["holds"]:
            pacer.hold(step["holds"][str(index)])
        seen.append({"knobs": pacer.pace(*map(as_given, call)), "phase": pacer.phase, "target": pacer.target})
    assert_same(seen[:: step["every"]], answer["seen"], "seen")
    assert_same(pacer.played(), answer["played"], "played")


def column(answer, name="spawn"):
    return np.array([one["knobs"][name] for one in answer["seen"]])


def test_it_gives_the_same_knobs_and_remembers_the_player_over_a_restart(drive, export):
    ladder = export(KNOBS, WAVES)
    calls = calls_in(Horde(0.7, 1), ladder | {"rungs": [{"knobs": {"spawn": 1.5}}]})
    first, second = pacing(calls, every=3), pacing(calls[:1500], "caught", "garden", every=3)
    _, before = drive([opening(ladder=ladder), first])
    _, after, last = drive([opening(ladder=ladder), second, first])
    for step, answer in ((first, before), (second, after), (first, last)):
        assert_as_reference(step, answer)
    assert {one["phase"] for one in before["seen"]} == {"building", "peak", "fading", "resting"}
    assert before["setup"]["pacing"] == ladder["pacing"] and before["accepted"]
    assert_same(after["setup"]["pacing"]["memory"], before["played"]["memory"])
    assert after["setup"]["pacing"]["rounds"] == 1 and after["setup"]["pacing"]["knobs"]["spawn"]["hard"] == 2


@pytest.mark.parametrize("damage", [{"sums": ["spoilt"]}, {"scope": "spoilt"}], ids=["sums", "scope"])
def test_a_save_with_a_damaged_memory_is_set_aside_and_pacing_starts_afresh(drive, export, damage):
    steps = [opening(ladder=export(SPEED, WAVES)), pacing(swell(2, 60))]
    _, first = drive(steps)
    save = drive.read_save()
    state = json.loads(save[state_name(save)])
    state["memory"] |= damage
    drive.write_save(save | {state_name(save): json.dumps(state)})
    _, again = drive(steps)
    assert again["setup"]["pacing"] == first["setup"]["pacing"] and again["seen"] == first["seen"]
    assert again["accepted"] and len(warnings_of(drive, "damaged")) == 1
    assert ["damaged" in name for name, text in drive.read_save().items() if "spoilt" in text] == [True]


def test_ten_calls_a_second_give_the_knobs_of_144_within_a_hundredth_of_their_range(drive, export):
    ladder = export(SPEED, WAVES)
    slow, fast = pacing(swell(10), every=5), pacing(swell(144), every=72)
    _, slowly, _, quickly = drive([opening("ann", ladder=ladder), slow, opening("bob", ladder=ladder), fast])
    assert np.ptp(column(slowly)) > 1 and np.abs(column(slowly) - column(quickly)).max() < 0.05
    assert_as_reference(fast, quickly)


@pytest.mark.parametrize("waves", [WAVES, ""], ids=["waves", "steady"])
def test_no_clock_and_no_stress_breaks_it(drive, export, waves):
    dice, time, calls = np.random.default_rng(3), 0, []
    stresses = [None, "nan", "inf", "-inf", -3, 80, [], [0.1, None, 0.6], {"ann": 0.2, "bob": 0.97}]
    for index in range(2500):
        time += dice.choice([0, 0.1, 0.7, -5, 900], p=[0.1, 0.75, 0.12, 0.02, 0.01])
        odd_time, odd_stress = dice.random(2) < (0.02, 0.05)
        stress = None if 1000 < index < 1200 else round(float(0.45 - 0.4 * np.cos(index / 90)), 3)
        calls.append(
            [
                dice.choice(["nan", "inf", "-inf"]).item() if odd_time else round(float(time), 1),
                stresses[dice.integers(len(stresses))] if odd_stress else stress,
            ]
        )
    _, answer = drive([opening(ladder=export(KNOBS, waves)), step := pacing(calls)])
    assert_as_reference(step, answer)
    assert answer["accepted"] and None in answer["played"]["stress"]
    for name, (low, high) in {"spawn": (0, 5), "gap": (0.1, 40), "packs": (1, 9)}.items():
        assert low <= column(answer, name).min() < column(answer, name).max() <= high


def test_holds_and_arousal(drive, export):
    holds = {"100": "peak", "700": None, "900": "resting", "1300": "building", "1400": "fading", "1450": None}
    step = pacing([[time, stress * 0.8, time % 7 / 5] for time, stress in swell(10)], holds=holds)
    _, aroused = drive([opening("ann", ladder=export(SPEED, WAVES, EXPRESSIONS)), step])
    _, ignored = drive([opening("bob", ladder=export(SPEED, WAVES)), step])
    assert_as_reference(step, aroused)
    assert_as_reference(step, ignored)
    assert {one["phase"] for one in aroused["seen"][100:700]} == {"peak"}
    assert np.abs(column(aroused) - column(ignored)).max() > 0.1


@pytest.mark.parametrize("goal", ["", 'goal = { measure = "duration", target = 100, harder = "down" }'])
@pytest.mark.parametrize(("stress", "outcome"), [(0.1, "caught"), (0.8, "won")])
def test_the_ladder_goes_on_from_where_a_stranger_was_corrected_to(drive, export, goal, stress, outcome):
    """Even if the outcome points back to the start."""
    calls = constant(stress, 45) + [[45 + time, 0.5] for time, _ in constant(0, 20)]
    first, later = pacing(calls, "caught" if goal else outcome), pacing(constant(0.5, 1), "caught")
    _, corrected, second, _, known = drive([opening(ladder=export(SPEED, goal)), first, later, later, first])
    assert_as_reference(first, corrected)
    ended, then = corrected["played"]["corrected"]["spawn"], second["setup"]["knobs"]["spawn"]
    assert abs(ended - 2.5) > 1.1 and abs(then - ended) < (0.15 if goal else 0.7)
    assert np.ptp(column(known)) == 0


@pytest.mark.parametrize(("stress", "outcome"), [(0, "timeout"), (0.05, "quit")])
def test_somebody_who_was_not_there_is_not_taken_for_a_strong_player(drive, export, stress, outcome):
    step = pacing(constant(stress, 90), outcome)
    _, idle, later = drive([opening(ladder=export(SPEED)), step, step])
    assert_as_reference(step, idle)
    assert column(idle)[-1] == 5 and later["setup"]["knobs"]["spawn"] < 3.2


def test_a_correction_keeps_to_the_rounds_own_aim_and_takes_back_a_hardening(drive, export):
    calls = constant(0.05, 50) + [[50 + time, 0.9] for time, _ in constant(0, 6)]
    first, second = pacing(calls, context="tutorial"), pacing(constant(0.5, 1))
    ladder = export(SPEED, "contexts.tutorial.catch_rate = 0.15")
    _, _, easy, _, usual = drive(
        [opening(ladder=ladder), choosing("easy"), first, choosing("normal"), second]
    )
    assert_as_reference(first, easy)
    assert easy["setup"]["pacing"]["shift"] == pytest.approx(math.log(0.15 / 0.85) - 1, abs=1e-3)
    assert usual["setup"]["pacing"]["shift"] == 0 and easy["seen"][0]["target"] == pytest.approx(
        0.281, abs=1e-3
    )
    assert column(easy)[100] > column(easy)[0] + 0.5 > column(easy)[-1]
    assert usual["setup"]["knobs"]["spawn"] > easy["played"]["corrected"]["spawn"] + 1


@pytest.mark.parametrize("waves", [WAVES, ""], ids=["waves", "steady"])
def test_until_stress_comes_it_plays_the_setup_with_any_missing_knob_at_its_start(drive, export, waves):
    ladder = export(KNOBS, waves)
    ladder["pacing"]["knobs"]["traps"] = ladder["pacing"]["knobs"]["packs"]
    step = pacing(constant(None, 10) + [[10 + time, 0.9] for time, _ in constant(0, 30)])
    _, answer = drive([opening(ladder=ladder), step])
    assert_as_reference(step, answer)
    assert answer["seen"][20]["knobs"] == answer["setup"]["knobs"] | {"traps": 3}
    assert answer["played"]["knobs"]["traps"][0] == 3 and answer["accepted"]


def test_a_game_with_no_live_knobs_keeps_its_own(drive, ladder):
    _, answer = drive([opening(ladder=ladder), pacing(constant(1, 5), holds={"2": "peak"})])
    assert answer["seen"] == [{"knobs": answer["setup"]["knobs"], "phase": "steady", "target": None}] * 11
    assert answer["played"] is None and answer["accepted"]


def test_the_server_gets_what_was_played_and_hands_it_back(drive, tmp_path, site, dead_url):
    service = Service(
        tmp_path / "service", f'name = "dungeon"\norigins = ["{site}"]\n{KNOBS}\n{WAVES}'
    ).start()
    try:
        step = pacing(swell(10), every=50)
        _, first, second, _ = drive([opening(url=service.url), step, step, FLUSH])
    finally:
        service.finish()
    _, offline = drive([opening(url=dead_url), step])
    stored = Director.open(service.toml, data=service.data).rounds("ann")
    assert_same(first["played"], stored[0].result.pacing.model_dump(), "played")
    assert_same(second["setup"]["pacing"]["memory"], first["played"]["memory"])
    assert_same(offline["setup"]["pacing"]["memory"], second["played"]["memory"])
    assert offline["setup"]["offline"] and offline["setup"]["pacing"]["rounds"] == 2
    for answer in (first, second, offline):
        assert_as_reference(step, answer)


def test_a_headless_build_paces_with_no_client(drive, export):
    ladder = export(Rapids.knobs, WAVES)
    setup, calls = {"knobs": ladder["rungs"][-9]["knobs"], "pacing": ladder["pacing"]}, swell(2)
    pacer = Pacer(setup)
    [answer] = drive([{"do": "pace_alone", "setup": setup, "calls": calls}])
    assert_same([pacer.pace(*call) for call in calls], answer)


def test_the_ready_measure_of_stress(drive):
    calls = [[0, 0, 0, 1], [0.5, 0.1, 3, 0.9], [0.4, 0, 3, 0.9], [3, 7, -1, 40], ["nan", "nan", "inf", "nan"]]
    calls += [[9, 0, 2, 0.1], [1e9, 0, 0, 0]]
    meter = StressMeter(5)
    [answer] = drive([{"do": "stress", "crowd": 5, "calls": calls}])
    assert_same([meter.update(*map(as_given, call)) for call in calls], answer)
