"""What `sparring check` says of pacing, from a simulator and from stored rounds."""

import math
import re
from contextlib import closing

import pytest

import sparring
from sparring.core.headless import Order
from sparring.director.opening import open_game
from sparring.report import pacing_findings
from sparring.report.pacing.stored import PacedRounds
from sparring.simulators.headless import headless_of

from fixtures.paced_level import GAME, SCRIPTS, WAVES, Level

pytestmark = pytest.mark.slow

ONLY_A_SCRIPT = {"scripted": 0.8, "spawn": 0, "potions": 0}
IN_BOTH = {
    "never given": ({"scale": None}, "Stress was never given"),
    "constant": (
        {"noise": 0, "floor": 0.3, "spawn": 0, "potions": 0},
        "never moves: it stayed at about 0.30",
    ),
    "a percentage": ({"scale": 100, "floor": 0.1}, "stuck at an end.*Divide yours"),
    "negative": ({"scale": -1}, "never moves: it stayed at 0, as any stress below 0 does"),
    "knobs unused": ({"obeys": False, "spawn": 0.5}, "No live knob affects stress.*spawn and potions"),
    "only a script": (ONLY_A_SCRIPT, "No live knob affects stress"),
    "a percentage that eases off": ({"scale": 100, "floor": 0, "noise": 0.01}, "run past 1.*Divide yours"),
    "reversed stress": ({"is_reversed": True}, "^Stress seems reversed"),
    "milliseconds": ({"clock": "milliseconds"}, "^The clock runs fast.*not milliseconds or frames"),
    "frames": ({"clock": "frames"}, "^The clock runs fast"),
    "a frame's delta": ({"clock": "delta"}, "^The clock stands still.*since the last frame"),
    "no time": ({"clock": "not a number"}, "^The clock stands still"),
}
NARROW = {
    "too easy": ({"spawn": 0.35, "potions": 0.1}, r"rose only to 0\.[2-6].*lower pacing\.peak\.$"),
    "too hard": ({"floor": 0.45}, r"fell only to 0\.[34].*raise pacing\.rest\.$"),
}


def cases(named):
    return pytest.mark.parametrize(("keys", "words"), named.values(), ids=named)


def said(clauses, kind):
    return " ".join(getattr(one, kind) or "" for one in clauses).strip()


def of_pacing(clauses):
    return [one for one in clauses if "stress" in one.promise.lower()]


@pytest.fixture
def simulated(tmp_path):
    def check(waves=WAVES, **keys):
        return sparring.check_contract(Level(**{"length": 90} | keys).write_game(tmp_path, waves), "fixed")

    return check


@pytest.fixture
def stored(tmp_path):
    """Three players who differ sixfold each play a round. The dashboard must agree with `check`."""

    def check(waves=WAVES, **keys):
        (game := tmp_path / "game.toml").write_text(GAME + waves)
        with closing(sparring.Director.open(game, data=tmp_path / "saves")) as director:
            for skill in (0.4, 1, 2.4):
                Level(**keys).play_with(director, str(skill), skill)
            findings = pacing_findings(director.store, director.description)
        clauses = sparring.check_contract(game, "fixed", data=tmp_path / "saves")
        assert " ".join(findings).split() == (said(clauses, "fault") + said(clauses, "warning")).split()
        return clauses

    return check


@pytest.mark.parametrize(
    "keys",
    [{"delay": 1, "noise": 0.1}, {"delay": 8, "scripted": 0.3}, {"reports": "series"}],
    ids=["noisy", "late and scripted", "a series"],
)
def test_a_healthy_simulator_keeps_every_clause(simulated, keys):
    clauses = of_pacing(simulated(**keys))
    assert [(one.fault, one.absent, one.warning) for one in clauses] == [(None, None, None)] * 4


@cases(
    IN_BOTH
    | {
        "not reported": ({"reports": ""}, r"its results have neither.*pacer\.played\(\)"),
        "a series out of range": ({"reports": "series", "scale": 100, "floor": 0.1}, "stuck at an end"),
        "a scripted series": ({"reports": "series", **ONLY_A_SCRIPT}, "No live knob affects stress"),
        "unused with no waves": ({"waves": "", "obeys": False, "spawn": 0.5}, "No live knob affects stress"),
        "one reversed": (
            {"potions": -0.3},
            r'^`harder` seems reversed: knobs\.potions\.harder is "down", but',
        ),
    }
)
def test_a_simulators_fault_is_named(simulated, keys, words):
    assert re.search(words, said(simulated(**keys), "fault"))


@cases(NARROW | {"one idle": ({"potions": 0, "spawn": 2}, "^By itself, potions does nothing to stress")})
def test_a_simulator_that_works_in_part_is_warned(simulated, keys, words):
    clauses = simulated(**keys)
    assert re.search(words, said(clauses, "warning")) and not said(clauses, "fault")


def test_orders_get_pacing_that_does_not_move_the_knobs_being_tried(tmp_path):
    game = open_game(Level(length=90, spawn=5).write_game(tmp_path, waves=""))
    setups = [game.start, game.start.model_copy(update={"player": "ann", "mode": "control"})]
    with closing(headless_of(game)) as headless:
        tried, control = headless.play([Order(setup=one, seed=1, bot={"skill": 1}) for one in setups])
    assert (set(tried.pacing.knobs["spawn"]), max(tried.pacing.stress)) == ({1.5}, 1)
    assert control.pacing is None


@pytest.mark.parametrize(
    "keys",
    [
        {"delay": 1, "noise": 0.1},
        {"delay": 8, "noise": 0.01, "waves": WAVES.replace("60", "30")},
        *({"script": name, "scripted": 0.15} for name in SCRIPTS),
    ],
    ids=["noisy", "late and quick", *SCRIPTS],
)
def test_healthy_stored_rounds_keep_every_clause(stored, keys):
    clauses = of_pacing(stored(**keys))
    assert [(one.fault, one.absent, one.warning) for one in clauses] == [(None, None, None)] * 3


@cases(IN_BOTH | {"reversed": ({"spawn": -0.5, "potions": -0.1, "floor": 0.6}, "`harder` seems reversed")})
def test_a_fault_in_stored_rounds_is_named(stored, keys, words):
    assert re.search(words, said(stored(**keys), "fault"))


@cases(NARROW)
def test_a_narrow_range_shows_in_stored_rounds(stored, keys, words):
    clauses = stored(**keys)
    assert re.search(words, said(clauses, "warning")) and not said(clauses, "fault")


@pytest.mark.parametrize("noise", [0, 0.1])
@pytest.mark.parametrize("script", SCRIPTS)
def test_no_script_passes_for_the_knobs_doing(stored, script, noise):
    clauses = stored(script=script, noise=noise, length=400, **ONLY_A_SCRIPT)
    assert re.match(
        "No live knob (affects|seems to affect) stress", said(clauses, "fault") + said(clauses, "warning")
    )


def test_players_who_differ_do_not_hide_the_knobs_effect(tmp_path):
    """With a long delay and little noise, a single gain for them all would come out near 0."""
    (game := tmp_path / "game.toml").write_text(GAME + WAVES.replace("60", "30"))
    with closing(sparring.Director.open(game, data=tmp_path)) as director:
        for skill in (0.4, 1, 2.4):
            Level(delay=8, noise=0.01).play_with(director, str(skill), skill)
        effect = PacedRounds.latest(director.store, director.description).effect
    assert effect.rise == pytest.approx(
        2 * (1 - math.exp(-7 / 4)), rel=0.35
    )  # for skill 1, 7 s after the delay


def test_a_clock_that_only_creeps_is_warned_of_and_the_knobs_are_not_blamed(stored):
    clauses = stored(clock="uneven delta")
    assert re.fullmatch("The clock seems slow.*not in seconds.", said(clauses, "warning"))
    assert not said(clauses, "fault")


@pytest.mark.parametrize("waves", [WAVES, ""], ids=["waves", "no waves"])
@pytest.mark.parametrize("unit", [1000, 60, 4, 1 / 60])
def test_a_duration_in_another_unit_is_no_fault_of_the_clock(stored, waves, unit):
    clauses = stored(waves, unit=unit, length=300)
    assert not said(clauses, "fault") + said(clauses, "warning")


def test_reversed_stress_is_named_although_it_empties_every_round(tmp_path):
    """The pacer keeps the knobs at their easiest, so that the seeds seem not to matter."""
    game = Level(length=90, is_reversed=True, noise=0, has_luck=False).write_game(tmp_path)
    assert said(sparring.check_contract(game, "fixed"), "fault").startswith("Stress seems reversed")
    Level(length=90, noise=0, has_luck=False).write_game(tmp_path)
    assert sparring.check_contract(game, "fixed")[-1].promise == "Different seeds give different rounds."


@pytest.mark.parametrize("source", ["simulated", "stored"])
def test_short_rounds_are_told_a_cycle_that_fits(request, source):
    clauses = request.getfixturevalue(source)(length=20, delay=1)
    assert re.fullmatch(r"Rounds are too short.*Set pacing\.cycle = 10,.*", said(clauses, "warning"))
    clauses = request.getfixturevalue(source)(WAVES.replace("60", "10"), length=20, delay=1)
    assert "too short" not in said(clauses, "warning") and not said(clauses, "fault")


@pytest.mark.parametrize(("waves", "warned"), [(WAVES, ["potions"]), ("", [])])
def test_waves_need_a_start_above_the_easiest(tmp_path, waves, warned):
    (game := tmp_path / "game.toml").write_text(GAME.replace("start = 2", "start = 4") + waves)
    warning = said(sparring.check_contract(game, "fixed", data=tmp_path), "warning")
    assert re.findall(r"knobs\.(\w+) starts at its easiest, 4,", warning) == warned


def test_the_command_sums_up_a_method_that_nobody_asked_about(command):
    (game := command.folder / "game.toml").write_text(GAME + WAVES)
    brief, full = (
        command.output("check", game, "--data", "saves", *more) for more in ([], ["--method", "live"])
    )
    assert "method" not in brief and brief.count("kept    Sparring can adapt the game") == 1
    assert "The method's snapshots" in full


def test_too_little_play_is_neither_kept_nor_broken(stored):
    assert all(one.absent for one in of_pacing(stored(length=5, scale=0)))


def test_the_command_finds_a_game_that_never_paces_until_its_file_changes(command):
    (game := command.folder / "game.toml").write_text(GAME + WAVES)
    with closing(sparring.Director.open(game, data=command.folder / "saves")) as director:
        director.report(director.next_round("ann"), duration=300, outcome="won")
    done = command.run("check", game, "--data", "saves", "--method", "fixed")
    assert done.returncode == 1
    assert re.search(r"BROKEN +In stored rounds.*\n.*Call `pace\(setup, time, stress\)`", done.stdout)
    game.write_text(GAME.replace("5.0", "9.0") + WAVES)
    assert "name their folder with --data" in command.output(
        "check", game, "--data", "saves", "--method", "fixed"
    )
