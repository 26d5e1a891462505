"""What only the Godot client has: a plug-in, two versions of its engine, and Godot's own kinds of value."""

import json
import os
import re
import shutil
import socket
import subprocess
import textwrap
from pathlib import Path

import pytest
from gdtoolkit.parser import parser

from sparring import Director
from sparring.store import Store

from fixtures.clients import FLUSH, opening, playing, printed, round, state_name, warnings_of
from fixtures.programs import program

ROOT, HERE = Path(__file__).parents[2], Path(__file__).parent / "godot"
GODOT = ROOT / "clients/godot"
ADDON = GODOT / "addons/sparring"
SCENE = """[gd_scene format=2]
[ext_resource path="res://game.gd" type="Script" id=1]
[node name="Game" type="Node"]
script = ExtResource( 1 )
"""
PROJECT = """config_version=4
[editor_plugins]
enabled=PoolStringArray( "enabler" )
"""
PRESET = """[preset.0]
name="Linux"
platform="Linux/X11"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter="addons/enabler/*"
patch_list=PoolStringArray()
script_export_mode=1
[preset.0.options]
texture_format/s3tc=true
"""
SCRIPT = """extends SceneTree
const Client = preload("res://tools/npcs/sparring.gd")
var given = parse_json(OS.get_environment("GIVEN"))
func _initialize():
\tvar client = Client.new()
\troot.add_child(client)
\tvar answer = null
{}
\tprint(JSON.print(answer))
\tquit()
"""
PACED = """name = "dungeon"
knobs.spawn = { low = 0.0, high = 5.0, start = 1.5, harder = "up", live = true }
knobs.packs = { low = 1, high = 9, start = 3, harder = "up", live = true }
knobs.gap = { low = 0.1, high = 40.0, start = 4.0, harder = "down", scale = "log", live = true }
pacing = { peak = 0.75, rest = 0.2, cycle = 60 }
"""

pytestmark = pytest.mark.slow


@pytest.fixture
def language():
    return "godot"


@pytest.fixture
def godot(run_program):
    return lambda *arguments, **options: run_program(program("godot3-server"), *arguments, **options)


@pytest.fixture
def run_script(godot, home):
    """Runs lines of GDScript on a `client` node of the game's own, from a renamed folder. Gives `answer`."""
    shutil.copytree(ADDON, home / "tools/npcs")
    shutil.copy(ROOT / "examples/dungeon/ladder.json", home)

    def run(lines, **given):
        body = textwrap.indent(textwrap.dedent(lines), "    ").replace("    ", "\t")
        (home / "main.gd").write_text(SCRIPT.format(body), encoding="utf-8")
        return json.loads(godot("-s", "main.gd", GIVEN=json.dumps(given)).splitlines()[-1])

    return run


def errors_in(log):
    """Without the complaint of a machine that has no locale."""
    return [line for line in log.splitlines() if "ERROR" in line and "locale" not in line]


def scripts_in(folder):
    """Those that an editor sees."""
    if (folder / ".gdignore").exists():
        return []
    return [
        *folder.glob("*.gd"),
        *(one for sub in folder.iterdir() if sub.is_dir() for one in scripts_in(sub)),
    ]


# Installing.


def test_the_editor_enables_it_and_the_game_plays_also_when_exported(godot, run_program, home, open_service):
    """The game has a global class for each name that the add-on gives one of its own scripts."""
    game = home / "game"
    shutil.copytree(ADDON, game / "addons/sparring")
    shutil.copytree(HERE / "enabler", game / "addons/enabler")
    (game / "project.godot").write_text(PROJECT)
    sources = "".join(one.read_text() for one in scripts_in(ADDON))
    for name in set(re.findall(r"const (\w+) = preload", sources)):
        (game / f"{name}.gd").write_text(f"class_name {name}\n")

    loaded = godot("--editor", cwd=game).count("loaded res://addons/sparring/")
    assert (loaded, errors_in(run_program.log)) == (len(scripts_in(ADDON)), [])
    assert 'Sparring="*res://addons/sparring/sparring.gd"' in (game / "project.godot").read_text()

    shutil.copy(HERE / "game.gd", game)
    (game / "game.tscn").write_text(SCENE)
    (game / "export_presets.cfg").write_text(PRESET)
    godot("--export-pack", "Linux", home / "game.pck", cwd=game)
    assert errors_in(run_program.log) == []

    for player, arguments in {"source": ["--path", game], "export": ["--main-pack", "game.pck"]}.items():
        last_line = godot(*arguments, "res://game.tscn", URL=open_service.url, PLAYER=player).splitlines()[-1]
        (stored,) = open_service.rounds(player)
        assert (last_line, stored["outcome"]) == (f"{stored['id']} True", "won")
        assert errors_in(run_program.log) == []


def test_the_sample_for_godot_3_eases_off(godot):
    shown = godot("-s", HERE / "sample.gd", cwd=GODOT / "samples/godot3")
    speeds = [float(one) for one in re.findall(r"speed is (\d\.\d)", shown)]
    assert (len(speeds), speeds[-1] < speeds[0]) == (4, True)


@pytest.mark.parametrize(
    "project", [GODOT / "samples/godot4", ROOT / "examples/rally"], ids=lambda one: one.name
)
def test_all_that_godot_4_would_load_parses(project):
    scripts = scripts_in(project)
    assert project / "addons/sparring/engine/godot3.gd" in scripts
    for script in scripts:
        text = script.read_text(encoding="utf-8")
        parser.parse(text)
        assert not re.search(r"^[^#]*\byield\(", text, re.MULTILINE), script  # it would parse as a call


def test_both_engines_have_the_same_functions():
    three, four = (
        re.findall(r"^func .*", file.read_text(), re.MULTILINE)
        for file in (ADDON / "engine/godot3.gd", GODOT / "addons/sparring_godot4/godot4.gd")
    )
    assert three == four != []


def test_the_add_on_carries_the_licence():
    assert (ADDON / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()


# What a game gives it.


def test_a_ladder_may_be_a_path_json_text_or_a_dictionary(run_script, run_program, home):
    text = (home / "ladder.json").read_text()
    rungs = run_script(
        """
        answer = []
        var text = given["text"]
        var sound = ["res://ladder.json", text, char(0xFEFF) + text, parse_json(text)]
        for ladder in sound + ["res://lost.json", "{", 7]:
            client.open("dungeon", "ann", {"ladder": ladder})
            client.next_round()
            answer.append(yield(client, "round_ready").get("rung"))
        """,
        text=json.dumps(json.loads(text)),
    )
    assert rungs == [20] * 4 + [None] * 3
    lost, *others = errors_in(run_program.log)
    assert ("res://lost.json cannot be read" in lost, ["not a ladder" in one for one in others]) == (
        True,
        [True] * 2,
    )


def test_an_unknown_option_is_named(drive, ladder, dead_url):
    drive([opening(ladder=ladder, URL=dead_url), round()])
    assert len(warnings_of(drive)) == len(warnings_of(drive, "unknown option `URL`. It has ladder, url")) == 1


def test_rounds_wait_while_the_url_lacks_its_scheme(drive, ladder, open_service):
    _, setup = drive([opening("hasty", ladder=ladder, url=open_service.url.removeprefix("http://")), round()])
    assert (setup["accepted"], "must start with http://" in drive.read_log()) == (True, True)
    drive([opening("hasty", url=open_service.url), FLUSH])
    assert [one["id"] for one in open_service.rounds("hasty")] == [setup["id"]]


def test_what_json_cannot_hold_is_refused_by_name(run_script, run_program, dead_url):
    mistakes = {
        "result.measures.place": '{"measures": {"place": Vector2(1, 2)}}',
        "result.trace.x.1": '{"trace": {"x": [0, Vector3.UP]}}',
        "result.trace.y.0": '{"trace": {"y": PoolVector2Array([Vector2.UP])}}',
        "result.decisions.0.chosen": '{"decisions": [{"chosen": Vector2.LEFT, "inputs": {"a": 1}}]}',
        "result.events.0.by": '{"events": [{"by": root}]}',
        "result.measures": '{"measures": {Vector2.UP: 1}}',
        "result.margin": '{"margin": INF}',
        "result.decisions": '{"decisions": ["left"]}',
        "result.outcome": '{"outcome": 3}',
        "result.duration": '{"duration": "long"}',
    }
    answer = run_script(
        f"""
        client.open("dungeon", "ann", {{"ladder": "res://ladder.json", "url": given["url"]}})
        client.next_round()
        var setup = yield(client, "round_ready")
        answer = []
        for result in [{", ".join(mistakes.values())}]:
            result["duration"] = result.get("duration", 1)
            result["outcome"] = result.get("outcome", "won")
            answer.append(client.report(setup, result))
        answer.append(client.waiting())
        """,
        url=dead_url,
    )
    assert answer == [False] * len(mistakes) + [0]
    assert [re.search(r"(result\S*):", one)[1] for one in errors_in(run_program.log)] == list(mistakes)


def test_godots_values_arrive_as_they_were_meant(run_script, run_program, open_service):
    run_script(
        """
        client.open("dungeon", "exact", {"url": given["url"], "patience": 30})
        client.next_round(9.0)
        var result = {"duration": 1, "outcome": "won", "measures": {"tiny": -2.5e-20, 7: 123456789.125}}
        result["decisions"] = [{"chosen": @"left", "inputs": {"at": Vector2.UP, "far": 3}}]
        result["trace"] = {"actor": ["a"], "role": ["player"], "x": [1], "y": [2]}
        result["trace"]["time"] = PoolRealArray([0.5])
        client.report(yield(client, "round_ready"), result)
        client.next_round()
        result = {"duration": 2, "outcome": "won", "measures": {"bell" + char(7): 1}}
        client.report(yield(client, "round_ready"), result)
        while client.is_uploading():
            yield(self, "idle_frame")
        """,
        url=open_service.url,
    )
    first, second = open_service.ok("GET", "exact/export")["rounds"]
    assert (first["context"], first["trace"]["time"]) == ("9", [0.5])
    assert first["result"]["measures"] == {"tiny": -2.5e-20, "7": 123456789.125}
    assert first["result"]["decisions"] == [{"chosen": "left", "inputs": {"far": 3}}]
    assert ("the input at," in run_program.log, second["result"]["duration"]) == (True, 2)


# During a round.


@pytest.fixture
def paced_ladder(tmp_path):
    (toml := tmp_path / "paced.toml").write_text(PACED)
    return Director.open(toml, data=Store(None)).ladder().model_dump(mode="json")


def test_pacing_takes_any_value_and_logs_only_mistakes(run_script, run_program, paced_ladder):
    answer = run_script(
        """
        client.open("dungeon", "ann", {"ladder": given["ladder"]})
        client.next_round()
        var setup = yield(client, "round_ready")
        var meter = Client.StressMeter.new()
        var freed = Node.new()
        var values = [null, "0.5", true, 3, Vector2.UP, root, freed]
        values += [[[1], "a"], {1: root}, PoolColorArray([Color.red])]
        freed.free()
        for time in values:
            for stress in values:
                client.pace(setup, time, stress, stress).clear()
                meter.update(time, stress, stress, stress)
        var knobs = client.pace(setup, 4, PoolRealArray([0.25, 0.5]))
        answer = [knobs["packs"] is float, client.pacer(setup).played()["stress"][-1]]
        answer += [client.hold(setup, "boss"), client.hold(setup, 3), client.pace(null, 1, 0.5)]
        """,
        ladder=paced_ladder,
    )
    assert answer == [True, 0.5, False, False, {}]
    causes = ["or null, not boss", "or null, not 3", "needs the setup"]
    assert all(cause in error for cause, error in zip(causes, errors_in(run_program.log), strict=True))


def test_a_knob_that_fades_to_almost_nothing_can_be_reported(drive, paced_ladder):
    """It passes through the smallest numbers that a float holds."""
    step = {"do": "pace", "context": None, "holds": {"40": "fading"}, "every": 1000}
    step |= {"calls": [[tick / 2, 0.1] for tick in range(900)], "result": {"duration": 450, "outcome": "won"}}
    _, answer = drive([opening(ladder=paced_ladder), step])
    spawn = answer["played"]["knobs"]["spawn"]
    assert (answer["accepted"], max(spawn) > 0.1, spawn[-1]) == (True, True, 0)


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [
        ('"cycle": 60', '"cycle": 0'),
        ('"hard": 0.1', '"hard": 0'),
        ('"whole": true', '"whole": 1'),
        ('"hardest": 0.1', '"hardest": 0'),
        ('"hardest": 5.0', '"hardest": 0.0'),
    ],
)
def test_a_ladder_that_cannot_pace_is_refused(drive, paced_ladder, sound, damaged):
    ladder = json.loads(json.dumps(paced_ladder).replace(sound, damaged))
    assert drive([opening(ladder=ladder), round()])[1]["knobs"] == {}
    assert "its `pacing` is missing or malformed" in drive.read_log()


def test_a_checkpoint_that_json_cannot_hold_is_named_once(run_script, run_program, dead_url):
    answer = run_script(
        """
        client.open("dungeon", "ann", {"url": given["url"]})
        var setup = {"id": "1", "player": "ann", "knobs": {}, "mode": "adapt", "offline": false}
        answer = [client.checkpoint(setup, 5, {"fitness": {"wolf": Vector2.UP}})]
        for arguments in [[NAN], ["5"], [5, 7], [5, {"decisions": 7}], [5]]:
            answer.append(client.callv("checkpoint", [setup] + arguments))
        """,
        url=dead_url,
    )
    assert (answer, errors_in(run_program.log)) == ([False] * 5 + [True], [])
    assert re.findall(r"cannot send a checkpoint: (\S+):", run_program.log) == ["parts.fitness.wolf"]
    assert run_program.log.count("cannot send") == 1


# The engine's frames.


def test_it_plays_while_the_tree_is_paused_and_time_stands_still(run_script, open_service, broken_server):
    """The second server never answers, so only the client's own clock can end that wait."""
    offline = run_script(
        """
        paused = true
        Engine.time_scale = 0
        answer = []
        for options in given["options"]:
            client.open("dungeon", "paused", options)
            client.next_round()
            answer.append(yield(client, "round_ready")["offline"])
        """,
        options=[{"url": open_service.url, "patience": 30}, {"url": broken_server("hangs"), "patience": 0.2}],
    )
    assert offline == [False, True]


def test_an_upload_that_nobody_reads_blocks_no_frame(run_script):
    """It is larger than a socket's buffers, so a blocking write would never end."""
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        answer = run_script(
            """
            var options = {"ladder": "res://ladder.json", "url": given["url"], "patience": 0.2}
            client.open("dungeon", "ann", options)
            var setup = {"id": "1", "knobs": {}, "mode": "ladder"}
            client.report(setup, {"duration": 1, "outcome": "won", "trace": {"actor": ["a".repeat(9000000)]}})
            client.next_round()
            answer = [yield(client, "round_ready")["offline"], client.is_uploading()]
            """,
            url=f"http://127.0.0.1:{deaf.getsockname()[1]}",
        )
    assert answer == [True, True]


# Its files.


def test_rounds_keep_their_order_when_the_clock_is_set_back(drive, ladder, dead_url, open_service):
    away = opening("late", ladder=ladder, url=dead_url)
    first = drive([away, round()])[1]
    future = {
        re.sub(r"\.\d{15}-", ".004000000000001-", name): text for name, text in drive.read_save().items()
    }
    assert future != drive.read_save()
    drive.write_save(future)
    (game := drive.start([away, playing(8)])).finish()
    drive([opening("late", url=open_service.url), FLUSH])
    assert [one["id"] for one in open_service.rounds("late")] == [first["id"], *printed(game, "accepted")]


def test_a_state_that_cannot_be_read_is_not_replaced(drive, ladder):
    """A link to itself stands for a lack of permission, which would not stop root."""
    steps = [opening(ladder=ladder), round()]
    drive(steps)
    state = drive.saves / state_name(drive.read_save())
    state.unlink()
    state.symlink_to(state)
    assert (drive(steps)[1]["accepted"], len(warnings_of(drive, "cannot read"))) == (False, 1)
    assert (list(drive.saves.iterdir()), state.is_symlink()) == ([state], True)


def test_only_stale_drafts_are_cleared_away(drive, ladder):
    drive([opening(ladder=ladder), round()])
    stale, living = (drive.saves / f"{state_name(drive.read_save())}.{one}.draft" for one in "ab")
    for draft in (stale, living):
        draft.write_text("{")
    os.utime(stale, (1e9, 1e9))
    drive([opening(ladder=ladder)])
    assert (stale.exists(), living.exists()) == (False, True)


def test_a_released_save_opens_from_its_copy(drive):
    kept = json.loads((ROOT / "tests/kept/0.1.0/saves/godot.json").read_text(encoding="utf-8"))
    name = state_name(kept["save"])
    drive.write_save(kept["save"] | {name: kept["save"][name][:100]})
    for _ in range(2):
        assert drive([opening("zoë"), FLUSH])[1] == {"name": kept["name"], "waiting": 3}
    assert f"{name}.copy" not in drive.read_save()


# Being a simulator.


def simulate(home, *lines):
    command = [program("godot3-server"), "-s", "tests/clients/drivers/simulator.gd"]
    options = {"cwd": home, "env": os.environ | {"HOME": str(home)}, "encoding": "utf-8", "timeout": 120}
    done = subprocess.run(command, input="\n".join(lines), capture_output=True, **options)
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")], done.stderr


def order(seed, *moments):
    return json.dumps(
        {"twin": {"modes": [{"next": [1]}]}, "seed": seed, "moments": moments}, ensure_ascii=False
    )


def test_a_negative_seed_rolls_as_in_python(home):
    moments = [({}, list("abcdefgh"))] * 20
    negative, positive = simulate(home, order(-5, *moments), order(-5 % 2147483646, *moments))[0]
    assert negative == positive


def test_a_long_order_keeps_its_letters(home):
    """Godot reads a program's output in pieces of 64 kB, which may end within a letter."""
    actions = [start + "€" * 50_000 for start in ("", "a", "ab")]
    results, _ = simulate(home, *(order(0, ({}, [one])) for one in actions))
    assert [
        one["decisions"][0]["chosen"] == action for one, action in zip(results, actions, strict=True)
    ] == [True] * 3


def test_an_order_that_is_not_json_ends_the_simulator_with_the_cause(home):
    results, log = simulate(home, "{cut", order(0))
    assert (results, "An order must be a JSON object" in log) == ([], True)
