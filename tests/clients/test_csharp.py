"""What the shared cases cannot ask of the C# client."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from sparring_client import Twin

from fixtures.clients import FLUSH, opening, round, warnings_of
from fixtures.relay import Relay
from fixtures.service import GAME_KEY

pytestmark = pytest.mark.slow

LIVE = {"easy": 1, "hard": 6, "start": 3, "whole": False, "logarithmic": False, "choices": []}
LIVE |= {"easiest": 1, "hardest": 6}
PACING = {"waves": None, "knobs": {"enemy_speed": LIVE}, "arousal": 0, "rounds": 0, "memory": None}
PACING |= {"scope": 1, "shift": 0}


@pytest.fixture
def language():
    return "csharp"


@pytest.fixture(scope="module")
def gave(compile_csharp, checkout, open_service, dead_url, tmp_path_factory):
    """What each call in `Calls.cs` gave, and the number of connections made."""
    with Relay(open_service) as network:
        calls = compile_csharp(Path(__file__).parent / "drivers/Calls.cs")
        printed = subprocess.check_output(
            [*calls, checkout / "examples/dungeon/ladder.json", network.url, dead_url],
            input=b'{"setup": {"knobs": {}}, "trace_only": true}\n{"setup":\n',
            cwd=tmp_path_factory.mktemp("calls"),
            timeout=120,
        )
        return json.loads(printed) | {"connections": network.connections}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("no twin", "no twin"),
        ("struct", "KeyValuePair`2 is not JSON"),
        ("loop", "holds itself"),
        ("text for decisions", "not a Dictionary"),
        ("path for ladder", "pass its text"),
        ("no host", "and a host"),
        ("not an order", "JSON object"),
        ("no such phase", "resting or null, not boss"),
        ("no crowd", "above 0"),
    ],
)
def test_bad_input_is_refused_with_its_cause(gave, call, cause):
    assert cause in gave[call]


def test_a_twin_built_in_code_with_a_negative_seed_decides_as_pythons(gave):
    assert gave["negative seed"] == Twin({"modes": [{"next": [1]}]}, -7).decide({}, map(str, range(1000)))


def test_an_order_says_all_that_it_holds(gave):
    assert gave["order"] == [True, False]


def test_stress_may_be_a_float_or_any_collection(gave):
    assert gave["kinds of stress"] == [[0.5]] * 6 + [[None]] * 3


def test_nothing_is_allocated_between_ticks(gave):
    assert gave["between ticks"] == [0, 1]


def test_knobs_that_were_handed_out_never_change(gave):
    assert gave["kinds of knob"] == [[3, "rain", 2.5], [1, "sun", 2.5]]


def test_a_checkpoint_that_cannot_be_written_is_dropped_with_one_warning(gave):
    warning = "Sparring cannot send a checkpoint: time must be finite."
    assert gave["unwritable checkpoints"] == [[False] * 4, [warning]]


def test_a_change_is_a_copy_and_keeps_its_totals_if_the_games_cannot_be_written(gave):
    npcs = {"brains": {"wolf": {"layers": []}}, "personalities": {"medic": {"heal": 1}}}
    assert gave["unwritable totals"] == [5, "heal", [{"time": 5, "margin": 1, **npcs}]]


def test_only_whole_json_is_read(gave):
    assert gave["not whole"] == [{}] * 5


def test_a_round_reported_twice_counts_once(gave, open_service):
    assert gave["twice"] == [True, True, 0]
    assert [one["outcome"] for one in open_service.rounds("ann")] == ["won", None]


def test_a_refused_round_is_saved_once_it_can_be(gave):
    assert gave["saved later"] == [[False, False], True, 1]


def test_a_connection_is_not_reused_after_an_idle_minute(gave):
    assert (gave["after a minute"], gave["connections"] >= 2) == (False, True)


def test_the_games_own_http_settings_are_left_alone(gave):
    assert gave["settings"] == [True, True]


def test_a_key_may_be_pasted_with_its_line_break(drive, keyed_service):
    assert not drive([opening(url=keyed_service.url, key=f"{GAME_KEY}\n"), round()])[1]["offline"]


@pytest.mark.parametrize("ending", [".json", ".account", ".round"])
def test_a_file_that_cannot_be_read_now_is_left_alone(drive, ladder, dead_url, ending):
    """A link to itself cannot be read even by root."""
    steps = [opening(ladder=ladder, url=dead_url, key=GAME_KEY), round(), FLUSH]
    name = drive(steps)[2]["name"]
    (file,) = drive.saves.glob(f"*{ending}")
    file.unlink()
    file.symlink_to(file)
    _, setup, flushed = drive(steps)
    assert (setup["accepted"], flushed["name"], len(warnings_of(drive, "cannot read"))) == (True, name, 1)
    assert (file.is_symlink(), list(drive.saves.glob("*.damaged"))) == (True, [])


def test_only_stale_leftovers_are_cleared_away(drive, ladder):
    drive([opening(ladder=ladder), round()])
    (state,) = drive.saves.iterdir()
    names = [".1.draft", ".000000000001-AB.bulk", ".2.draft", ".000000000002-CD.bulk"]
    leftovers = [state.with_name(state.name + name) for name in names]
    for file in leftovers:
        file.touch()
    for file in (state, *leftovers[:2]):
        os.utime(file, (1e9, 1e9))
    drive([opening(ladder=ladder)])
    assert set(drive.saves.iterdir()) == {state, *leftovers[2:]}


@pytest.mark.parametrize(
    "damage",
    [
        {"waves": {"peak": 0.75, "rest": 0.2, "cycle": 0}},
        {"memory": {"ceiling": "high"}},
        {"knobs": {"enemy_speed": LIVE | {"easy": 0, "logarithmic": True}}},
        {"knobs": {"enemy_speed": LIVE | {"easiest": 0, "logarithmic": True}}},
        {"knobs": {"enemy_speed": LIVE | {"hardest": 1}}},
        {"knobs": {"enemy_speed": LIVE | {"choices": ["slow", "fast"]}}},
    ],
)
def test_damaged_pacing_is_refused_in_a_ladder_and_set_aside_in_a_save(drive, ladder, damage):
    with pytest.raises(AssertionError, match="its `pacing` is missing or malformed"):
        drive([opening(ladder=ladder | {"pacing": PACING | damage})])
    drive([opening(ladder=ladder | {"pacing": PACING}), round()])
    ((name, text),) = drive.read_save().items()
    state = json.loads(text)
    state["last"]["pacing"] |= damage
    drive.write_save({name: json.dumps(state)})
    assert "pacing" not in drive([opening(), round()])[1]
    assert len(list(drive.saves.glob("*.damaged"))) == 1
