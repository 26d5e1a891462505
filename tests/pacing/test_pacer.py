"""The pacer by itself, in the benchmark's simulated levels."""

import json
import math
import tomllib
from itertools import groupby

import numpy as np
import pytest
from paced_levels import LEVELS, PEAK, REST, STEP, Horde, Level, Rapids, Siege, Waves, play, skills

from sparring import Description, Pacer, StressMeter
from sparring.core.pacing import Paced


class Queue(Level):
    """With no luck at all. Stress stays at 0 until enemies come faster than they are killed."""

    delay = 6

    def sent(self, knobs):
        return knobs["spawn"] * STEP

    def meet(self, arrivals):
        self.enemies = max(self.enemies + arrivals - self.skill * STEP, 0)
        self.approach(1 - math.exp(-self.enemies / 8), 1)


def setup_of(level=Queue, *, waves=True, keys="", context=None, memory=None, rounds=0, **knobs):
    game = Description(**tomllib.loads(level.toml(waves=waves, keys=keys)))
    pacing = game.pacing_in(context).model_dump() | {"memory": memory, "rounds": rounds}
    return {"knobs": {name: one.first for name, one in game.knobs.items()} | knobs, "pacing": pacing}


def go_on(level, pacer, seconds):
    began = level.time
    return play(level, lambda time, stress: pacer.pace(began + time, stress), seconds)


def feed(pacer, stress, seconds, since=0):
    return [pacer.pace(since + step / 10, stress)["spawn"] for step in range(round(seconds * 10))]


@pytest.mark.parametrize("level", [*LEVELS, Queue])
def test_players_who_differ_sixfold_are_well_paced_in_their_first_round(level):
    rounds = [play(level(skill, 7), Pacer(setup_of(level)).pace) for skill in skills(4)]
    assert all(Waves.of(one).are_well_paced for one in rounds)


def test_the_phases_come_in_order_and_tell_of_the_stress():
    pacer, phases = Pacer(setup_of()), []

    def pace(time, stress):
        phases.append(pacer.phase)
        return pacer.pace(time, stress)

    stresses, phases = np.array(play(Queue(1, 0), pace))[1500:], np.array(phases)
    order = [phase for phase, _ in groupby(phases)]
    assert order == (["building", "peak", "fading", "resting"] * 13)[: len(order)]
    assert phases[1500:][stresses > PEAK - 0.02].tolist().count("peak") > 0.9 * (stresses > PEAK - 0.02).sum()
    assert stresses[phases[1500:] == "resting"].max() < REST + 0.02


def test_waves_cannot_be_counted_within_a_round_or_from_the_last():
    first = Waves.of(play(Queue(1, 0), (pacer := Pacer(setup_of())).pace))
    second = Waves.of(play(Queue(1, 0), Pacer(setup_of(memory=pacer.played()["memory"])).pace))
    gaps, later = np.diff(first.times)[:8], np.diff(second.times)[:8]
    assert gaps.std() > 6 and later.std() > 6 and np.abs(gaps - later).mean() > 6


@pytest.mark.parametrize("skill", [0.4, 2.4])
def test_the_next_round_is_right_from_its_first_wave(skill):
    first = Waves.of(play(Queue(skill, 0), (pacer := Pacer(setup_of())).pace))
    memory = json.loads(json.dumps(pacer.played()["memory"]))
    second = Waves.of(play(Queue(skill, 0), Pacer(setup_of(memory=memory)).pace))
    assert abs(second.peaks[0] - PEAK) < 0.04 and second.times[0] < 50
    assert abs(first.peaks[0] - PEAK) > 0.06 or first.times[0] > 55


@pytest.mark.parametrize(("before", "after"), [(0.5, 2), (2, 0.7)])
def test_somebody_else_takes_the_controller(before, after):
    level, pacer = Queue(before, 0), Pacer(setup_of())
    go_on(level, pacer, 300)
    level.skill = after
    peaks = Waves.of(go_on(level, pacer, 600)).peaks
    assert len(peaks) >= 7 and np.abs(np.subtract(peaks[4:], PEAK)).mean() < 0.08


@pytest.mark.parametrize("hold", [None, "peak", "building"])
@pytest.mark.parametrize("stress", [1, [0.1, 1], {"ann": None, "bob": np.float32(1)}, np.array([0, 1])])
def test_it_backs_off_within_a_second_when_anybody_is_overwhelmed(hold, stress):
    pacer = Pacer(setup_of())
    pacer.hold(hold)
    assert feed(pacer, 0.15, 30)[-1] > 1
    assert set(feed(pacer, stress, 5, since=30)[10:]) == {0} and pacer.phase == (hold or "fading")


@pytest.mark.parametrize(
    "level", [Queue(0.5, 0), Siege(1.5, 0), Rapids(1, 0)], ids=["queue", "siege", "rapids"]
)
def test_a_boss_holds_the_peak_and_a_cutscene_the_rest(level):
    pacer = Pacer(setup_of(type(level)))
    go_on(level, pacer, 130)
    pacer.hold("peak")
    assert np.mean(go_on(level, pacer, 150)[500:]) == pytest.approx(PEAK, abs=0.07) and pacer.phase == "peak"
    pacer.hold("resting")
    assert np.mean(go_on(level, pacer, 150)[500:]) < REST + 0.03 and pacer.phase == "resting"
    pacer.hold(None)
    assert 3 <= len(Waves.of(go_on(level, pacer, 270)).peaks) <= 5
    with pytest.raises(ValueError, match=r"building, peak, fading, resting or None, not 'boss'"):
        pacer.hold("boss")


@pytest.mark.parametrize("stress", [0, 0.45])
def test_waves_go_on_when_stress_never_answers(stress):
    feed(pacer := Pacer(setup_of()), stress, 600)
    assert [phase for phase, _ in groupby(pacer.played()["phases"])].count("peak") >= 5


def test_a_harder_setup_lengthens_the_waves_before_it_raises_them():
    rounds = [np.array(play(Queue(1, 0), Pacer(setup_of(spawn=one)).pace)) for one in (0, 1.1, 1.5, 2.5, 5)]
    peaks = [
        np.mean(Waves.of(one).peaks[2:]) if one[1500:].max() > 0.6 else one[1500:].max() for one in rounds
    ]
    assert peaks[0] < 0.4 and peaks[1:4] == pytest.approx([PEAK] * 3, abs=0.04) and peaks[4] > 0.9
    assert (rounds[3] > 0.65).mean() > 1.4 * (rounds[2] > 0.65).mean()


def test_a_contexts_bounds_do_not_change_how_severe_a_setup_is():
    def highest_target(context):
        pacer = Pacer(setup_of(keys="contexts.garden.knobs.spawn.high = 2.0", context=context, spawn=2.0))
        feed(pacer, 0.1, 60)
        return max(pacer.played()["target"])

    assert highest_target("garden") == highest_target(None) == 0.763


def test_what_was_learned_on_another_range_is_not_used():
    keys = "contexts.garden.knobs.spawn.high = 1.0"
    play(Queue(0.5, 0), (pacer := Pacer(setup_of(keys=keys, context="garden"))).pace)
    stresses = play(Queue(0.5, 0), Pacer(setup_of(keys=keys, memory=pacer.played()["memory"])).pace, 40)
    assert max(stresses) == pytest.approx(max(play(Queue(0.5, 0), Pacer(setup_of()).pace, 40)), abs=0.05)


def test_ten_calls_a_second_pace_as_144_do():
    def spawns(rate):
        pacer, stress, spawn, sent = Pacer(setup_of()), 0.0, 0, []
        for frame in range(720 * 300):
            if frame % (720 // rate) == 0:
                spawn = pacer.pace(frame / 720, stress)["spawn"]
            sent.append(spawn)
            stress += (1 - math.exp(-sent[max(frame - 2880, 0)]) - stress) / 3000
        return np.array(sent)

    assert np.abs(spawns(10) - spawns(144)).max() < 0.05


def test_a_game_that_calls_every_five_seconds_still_gets_its_waves():
    pacer, knobs = Pacer(setup_of(Siege)), {}

    def seldom(time, stress):
        knobs.update(pacer.pace(time, stress) if round(time * 10) % 50 == 0 else {})
        return knobs

    assert 7 <= len(Waves.of(play(Siege(1, 0), seldom)).peaks) <= 13


@pytest.mark.parametrize("jump", [3600, -25, 1e300])
@pytest.mark.parametrize("waves", [True, False])
def test_a_clock_that_jumps_costs_two_seconds_at_most(jump, waves):
    steady, jumping = Pacer(setup_of(waves=waves)), Pacer(setup_of(waves=waves))
    usual = feed(steady, 0.1, 40)
    feed(jumping, 0.1, 30)
    assert usual[299] <= jumping.pace(30 + jump, 0.1)["spawn"] <= usual[321] < usual[-1]
    assert jumping.played()["times"][-1] <= 32


def test_nothing_moves_in_a_pause():
    last = feed(pacer := Pacer(setup_of()), 0.1, 20)[-1]
    assert {pacer.pace(19.9, stress)["spawn"] for stress in np.linspace(0, 1, 1000)} == {last}


@pytest.mark.parametrize("missing", [None, math.nan, "high", [], [None], object(), 1j, [[0.5]], 10**400])
def test_without_stress_the_setup_is_played_or_the_waves_ease_and_wait(missing):
    pacer = Pacer(setup_of())
    assert set(feed(pacer, missing, 60)) == {1.5}
    last, gap = feed(pacer, 0.1, 10, since=60)[-1], feed(pacer, missing, 60, since=70)
    assert 0 < gap[-1] == gap[70] < last < 1
    assert pacer.pace(missing, 0.1) and Paced(**pacer.played()).stress[0] is None


@pytest.mark.parametrize("seed", range(20))
def test_no_memory_pushes_a_knob_out_of_bounds(seed):
    """A client sends it, so it may be anything."""
    dice = np.random.default_rng(seed)
    ceiling, trim, first, *sums = (dice.choice([-1, 1, 1], 44) * 10 ** dice.uniform(-9, 15, 44)).tolist()
    pacer = Pacer(
        setup_of(
            memory={
                "ceiling": ceiling,
                "trim": trim,
                "seed": first,
                "sums": sums,
                "scope": setup_of()["pacing"]["scope"],
            }
        )
    )
    assert all(0 <= pacer.pace(time / 2, dice.random())["spawn"] <= 5 for time in range(400))
    assert Paced(**pacer.played()).memory


def test_arousal_counts_only_where_expressions_are_enabled_and_is_never_recorded():
    def last_moment(keys):
        pacer = Pacer(setup_of(keys=keys))
        feed(pacer, 0.1, 10)
        spawn = [pacer.pace(10 + time / 10, 0.89, arousal=1)["spawn"] for time in range(20)][-1]
        played = pacer.played()
        return spawn == 0, played["stress"][-1], len(played["memory"]["sums"])

    assert last_moment("goal.emotion = { lowest = 0.3, highest = 0.7 }") == (True, 0.89, 0)
    assert last_moment("") == (False, 0.89, 41)


def test_an_hour_is_recorded_in_300_rows():
    play(Horde(1, 0), (pacer := Pacer(setup_of())).pace, 3600)
    paced = Paced(**pacer.played())
    assert 150 < len(paced.times) <= 301 and paced.times[-1] == pytest.approx(3599.9)
    assert paced.times[0] == 0 and len(set(np.diff(paced.times[:-1]))) == 1


def test_the_game_may_change_what_it_is_given():
    pacer = Pacer(setup_of(waves=False))
    pacer.pace(0, 0.5).clear()
    assert pacer.pace(0, 0.5) == {"spawn": 1.5}


# With no waves.


@pytest.mark.parametrize("level", [Siege, Rapids])
@pytest.mark.parametrize("skill", [0.4, 2.5])
def test_a_stranger_is_corrected_slowly(level, skill):
    pacer = Pacer(setup := setup_of(level, waves=False))
    unpaced = play(level(skill, 0), lambda *_: setup["knobs"], 290)
    paced = play(level(skill, 0), pacer.pace, 290)
    assert abs(np.mean(paced[1500:]) - 0.5) < 0.12 < abs(np.mean(unpaced[1500:]) - 0.5) / 2
    name, knob = next(iter(setup["pacing"]["knobs"].items()))
    assert np.abs(np.diff(pacer.played()["knobs"][name])).max() <= 0.01001 * abs(knob["hard"] - knob["easy"])


def test_a_hardening_that_tips_a_player_over_is_taken_back():
    stresses = np.array(play(Queue(2.5, 0), (pacer := Pacer(setup_of(waves=False))).pace))
    assert (stresses > 0.9).mean() < 0.03 and 1.6 < pacer.played()["corrected"]["spawn"] < 2.8


def test_nobody_else_is():
    assert set(feed(Pacer(setup_of(waves=False)), 0.42, 300)) == {1.5}
    assert set(feed(Pacer(setup_of(waves=False, rounds=3)), 1, 300)) == {1.5}
    (held := Pacer(setup_of(waves=False))).hold("resting")
    assert set(feed(held, 0, 300)) == {1.5} and held.phase == "steady"


def test_lulls_between_fights_do_not_make_a_player_too_strong():
    pacer = Pacer(setup_of(waves=False))
    assert {pacer.pace(time / 2, 0.6 * (time % 60 < 20))["spawn"] for time in range(600)} == {1.5}


# The ready measure.


def stress_after(seconds, rate=10, **given):
    meter = StressMeter()
    return [meter.update(frame / rate, **given) for frame in range(seconds * rate + 1)][-1]


def test_enemies_wounds_and_low_health_each_raise_stress():
    assert stress_after(30, enemies=4) == pytest.approx(1 - 1 / math.e)
    assert stress_after(30, enemies=2, health=0) == pytest.approx(1 - 1 / math.e)
    assert StressMeter().update(0, damage=0.3) == pytest.approx(1 - 1 / math.e)
    assert stress_after(2, 144, enemies=3) == pytest.approx(stress_after(2, 10, enemies=3))


def test_stress_falls_to_nothing_even_at_low_health():
    meter = StressMeter()
    assert meter.update(1, damage=0.9, enemies=9, health=0.1) > 0.99 and meter.update(30, health=0.1) < 0.01
    assert meter.update(None, None, "many", math.nan) < 0.01
    with pytest.raises(ValueError, match="crowd must be above 0"):
        StressMeter(0)
