"""The Doom example, on the real ViZDoom."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import polars as pl
import psutil
import pytest
from sparring_client import Client

import sparring

from fixtures.programs import program, running

EXAMPLE = Path(__file__).parents[2] / "examples" / "doom"
sys.path.append(str(EXAMPLE))
from arena import TOUGH, Arena  # noqa: E402
from doom_bots import BOTS, Bot  # noqa: E402
from doom_waves import WaveArena  # noqa: E402

GAME, PLAY = EXAMPLE / "doom.toml", [sys.executable, EXAMPLE / "play.py"]
EASY = {"skill": 1, "monsters": 3, "tough_share": 0.0}
HARD = {"skill": 5, "monsters": 20, "tough_share": 0.8}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def arena():
    with Arena() as arena:
        yield arena


@pytest.fixture
def folder(tmp_path):
    """The user's working folder."""
    (tmp_path / "work").mkdir()
    return tmp_path / "work"


def catch_rate(arena, knobs, bot, rounds):
    return sum(arena.play(knobs, seed, BOTS[bot])["outcome"] == "caught" for seed in range(rounds)) / rounds


def test_the_knobs_place_the_monsters_round_the_hall(arena):
    result = arena.play(HARD, 1, BOTS["weak"])
    assert (result["outcome"], result["margin"]) == ("caught", 0)
    first = pl.DataFrame(result["trace"]).filter(time=0)
    assert first.filter(role="player").select("x", "y").rows() == [(0, 0)]
    monsters = first.filter(role="opponent")
    assert len(monsters) == 20
    assert sum(name.startswith(TOUGH) for name in monsters["actor"]) == 16
    assert (monsters["x"] ** 2 + monsters["y"] ** 2).min() > 500**2
    assert len({(x > 0, y > 0) for x, y in monsters.select("x", "y").rows()}) == 4


def test_a_won_round_ends_with_every_monster_dead(arena):
    result = arena.play(EASY, 1, BOTS["strong"])
    assert result["outcome"] == "won"
    assert 0 < result["margin"] <= 1
    assert result["trace"]["time"][-1] == result["duration"]
    for monster in pl.DataFrame(result["trace"]).filter(role="opponent").partition_by("actor"):
        assert monster["state"].rle().struct["value"].to_list() == ["normal", "dead"]


def test_each_skill_kills_sooner_than_the_last(arena):
    still = Bot(turn_rate=0, shake=0, agility=0)
    lives = [
        sum(arena.play({**HARD, "skill": skill}, seed, still)["duration"] for seed in range(3))
        for skill in range(1, 6)
    ]
    assert lives == sorted(set(lives), reverse=True)


def test_a_round_depends_on_its_seed_and_not_on_the_last_round(arena):
    first = arena.play(EASY, 2**47, BOTS["weak"])
    arena.play(HARD, 1, BOTS["weak"])
    assert arena.play(EASY, 2**47, BOTS["weak"]) == first
    assert arena.play(EASY, 3, BOTS["weak"])["trace"] != first["trace"]


def test_each_bot_gets_monsters_that_suit_it_and_not_the_other(arena, tmp_path):
    knobs = {}
    for bot in BOTS:
        with contextlib.closing(sparring.Director.open(GAME, data=tmp_path / bot, method="live")) as director:
            for _ in range(30):
                setup = director.next_round(bot)
                director.report(setup, **arena.play(setup.knobs, setup.seed, BOTS[bot]))
            late = [round.result.outcome for round in director.rounds(bot)[10:]]
        assert 0.25 <= late.count("caught") / len(late) <= 0.75  # wide, for so few rounds
        knobs[bot] = setup.knobs
    assert catch_rate(arena, knobs["strong"], "weak", 10) >= 0.9
    assert catch_rate(arena, knobs["weak"], "strong", 10) <= 0.1


def test_the_measures_tell_the_bots_apart(arena):
    weak, strong = (arena.play({**EASY, "monsters": 12}, 1, BOTS[bot])["measures"] for bot in BOTS)
    assert weak["hits_taken_a_second"] > 2 * strong["hits_taken_a_second"]
    assert strong["share_killed"] == 1
    assert 0 < strong["damage_a_shell"] <= 105  # seven pellets of at most 15


def test_rehearsal_starts_engines_that_end_with_the_director(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    with contextlib.closing(sparring.Director.open(GAME, data=tmp_path)) as director:
        director.report(director.next_round("ann"), duration=9, outcome="caught")
        director.learn("ann")
        started = set(psutil.Process().children(recursive=True)) - before
        assert "vizdoom" in {one.name() for one in started}
    assert psutil.wait_procs(started, timeout=30)[1] == []


def test_the_shipped_ladder_is_calibrated_for_this_game_and_parts_the_bots(arena, tmp_path):
    ladder, monsters = json.loads((EXAMPLE / "ladder.json").read_text()), {}
    assert ladder["simulated"] == 3000
    assert ladder["version"] == sparring.export_ladder(GAME, tmp_path / "plain.json", data=tmp_path).version
    for bot in BOTS:
        client = Client("doom", bot, ladder=ladder, folder=tmp_path)
        for seed in range(6):
            setup = client.next_round().result()
            result = arena.play(setup["knobs"], seed, BOTS[bot])
            client.report(setup, **result | {"origin": "person"})  # a ladder ignores bots
        monsters[bot] = setup["knobs"]["monsters"]
    assert monsters["weak"] < 9 < monsters["strong"]


def test_monsters_arrive_at_the_edge_in_waves_that_suit_each_bot(tmp_path):
    director, monsters = sparring.Director.open(EXAMPLE / "waves.toml", data=tmp_path), {}
    bots = BOTS | {"weak": Bot(turn_rate=2, shake=8, agility=0.5)}  # the usual one kills nearly as fast
    with contextlib.closing(director), WaveArena() as arena:
        for bot in bots:
            for _ in range(3):
                # From the knobs' start, since the goal would lengthen and raise the waves.
                setup = director.next_round(bot).model_copy(update={"knobs": director.game.start.knobs})
                director.report(setup, **arena.play_waves(director, setup, bots[bot]))
            results = [round.result for round in director.rounds(bot)]
            seconds = sum(result.duration for result in results)
            phases = [phase for result in results for phase, _ in groupby(result.pacing.phases)]
            assert phases.count("peak") == pytest.approx(seconds / 45, rel=0.3)
            assert all(max(result.pacing.stress) > 0.6 for result in results)
            firsts = pl.concat(
                one.trace.filter(role="opponent").unique("actor", keep="first") for one in results
            )
            assert (firsts["x"] ** 2 + firsts["y"] ** 2).min() > 750**2
            assert len({(x > 0, y > 0) for x, y in firsts.select("x", "y").rows()}) == 4
            monsters[bot] = len(firsts) / seconds
    assert monsters["strong"] > 1.2 * monsters["weak"]
    clauses = sparring.check_contract(EXAMPLE / "waves.toml", "fixed", data=tmp_path)
    assert [one for one in clauses if one.fault or one.absent or one.warning] == []


def test_the_command_plays_waves(folder):
    command = [*PLAY, "--waves", "--bot", "strong", "--rounds", "1", "--data", "saves"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    with contextlib.closing(
        sparring.Director.open(EXAMPLE / "waves.toml", data=folder / "saves")
    ) as director:
        (round,) = director.rounds("strong")
    assert "peak" in round.result.pacing.phases


def test_the_command_leaves_a_log_and_a_report_and_nothing_else(folder):
    command = [*PLAY, "--bot", "weak", "--rounds", "4", "--log", "log.csv", "--html", "report.html"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=120)
    assert sorted(file.name for file in folder.iterdir()) == ["log.csv", "report.html"]
    (score,) = sparring.score_logs(folder / "log.csv")
    assert score.rounds == 4
    assert score.spatial_diversity > 0
    assert "DoomImp" in (folder / "report.html").read_text(encoding="utf-8")


def test_ctrl_c_in_the_window_quits_the_round(folder):
    with running(program("Xvfb"), "-displayfd", "1", "-screen", "0", "1024x768x24") as screen:
        env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        with running(*PLAY, "--log", "log.csv", cwd=folder, env=env) as game:
            assert game.stdout.readline().startswith("Round 1")
            keys = "search --sync --name VIZDOOM windowfocus --sync sleep 0.5 keydown w sleep 1 keyup w"
            subprocess.run([program("xdotool"), *keys.split()], env=env, check=True, timeout=60)
            os.killpg(game.pid, signal.SIGINT)
            errors = game.communicate(timeout=60)[1]
    assert game.returncode == 0, errors
    assert [file.name for file in folder.iterdir()] == ["log.csv"]
    log = pl.read_csv(folder / "log.csv")
    assert set(log["outcome"].drop_nulls()) == {"quit"}
    assert log.filter(role="player")["x"].max() > 20


def test_without_vizdoom_it_says_how_to_install_it():
    code = "import sys; sys.modules['vizdoom'] = None; import play"
    done = subprocess.run(
        [sys.executable, "-B", "-c", code], cwd=EXAMPLE, capture_output=True, text=True, timeout=120
    )
    assert done.returncode == 1
    assert 'pip install -e ".[doom]"' in done.stderr
    assert "Traceback" not in done.stderr
