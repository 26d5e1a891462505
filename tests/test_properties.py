"""Whatever our parsers are given, they answer or refuse with a message. Set EXAMPLES for a longer hunt."""

import json
import os
import tomllib
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter, ValidationError

import sparring
from sparring.core.game_file import read_description
from sparring.report import of_round
from sparring.server.service.wire import Report
from sparring.store import Store
from sparring.studies.plan_file import TEMPLATES
from sparring.studies.running import Runner

ROOT = Path(__file__).parents[1]
seeded = settings(
    max_examples=int(os.environ.get("EXAMPLES", 60)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
ODD = [
    0,
    -1,
    1,
    2,
    0.5,
    1e308,
    10**30,
    True,
    "",
    " ",
    "x",
    "é",
    "a.json",
    "both",
    [],
    [0],
    ["x"],
    [[]],
    {},
    {"x": 1},
]


def places(value, path=()):
    yield path
    inside = (
        value.items() if isinstance(value, dict) else enumerate(value[:4]) if isinstance(value, list) else ()
    )
    for key, one in inside:
        yield from places(one, (*path, key))


@st.composite
def damaged(draw, sound):
    """With one or two values replaced or removed, which reaches far deeper than noise would."""
    value = json.loads(json.dumps(sound))
    for _ in range(draw(st.integers(1, 2))):
        *path, last = draw(st.sampled_from(list(places(value))[1:]))
        parent = value
        for key in path:
            parent = parent[key]
        if (new := draw(st.sampled_from([None, *ODD]))) is None:
            del parent[last]
        else:
            parent[last] = json.loads(json.dumps(new))
    return value


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {as_toml(one)}" for key, one in value.items()) + "}"
    return "[" + ", ".join(map(as_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def write_toml(file, keys):
    file.write_text("\n".join(f"{key} = {as_toml(value)}" for key, value in keys.items()))
    return file


@seeded
@given(
    cells=st.lists(st.text("%%  ..o", min_size=5, max_size=6), min_size=1, max_size=5),
    marks=st.lists(st.tuples(st.integers(0, 40), st.sampled_from("PG\t\r?")), max_size=3),
    rules=st.sampled_from(["2007", "arcade"]),
)
def test_a_maze_is_refused_or_plays(tmp_path, cells, marks, rules):
    text = list("\n".join(["P" + cells[0][1:], *cells[1:], "%.  G"]))
    for place, mark in marks:
        text[place % len(text)] = mark
    (tmp_path / "maze.lay").write_text("".join(text))
    with suppress(sparring.SparringError):
        game = sparring.load_game("pacman", rules=rules, maze=tmp_path / "maze.lay")
        assert 0 <= sparring.simulate(game, "followers", "advanced", 2).catch_rate <= 1


TILED = {
    "width": 4,
    "height": 3,
    "tilewidth": 8,
    "tileheight": 8,
    "orientation": "orthogonal",
    "layers": [
        {
            "type": "tilelayer",
            "name": "walls",
            "width": 4,
            "height": 3,
            "data": [0, 0, 0, 0, 0, 1, 1, 0] + [0] * 4,
        }
    ],
}


@seeded
@given(keys=damaged(TILED))
def test_a_tiled_map_is_refused_or_loads(tmp_path, keys):
    (tmp_path / "map.json").write_text(json.dumps(keys))
    with suppress(sparring.SparringError):
        assert sparring.load_maze(tmp_path / "map.json", walls="1").rows


@seeded
@given(setup=damaged(json.loads((TEMPLATES / "2007" / "opponent-1.json").read_text())))
def test_a_setup_is_refused_or_plays(tmp_path, testbed, setup):
    (tmp_path / "setup.json").write_text(json.dumps(setup))
    with suppress(sparring.SparringError):
        assert sparring.simulate(testbed, tmp_path / "setup.json", "advanced", 1).steps > 0


@pytest.mark.parametrize("example", ["dodge/dodge.toml", "planners/rescue.toml"])
@seeded
@given(data=st.data())
def test_a_games_file_is_refused_or_gives_a_setup(tmp_path, store, example, data):
    file = write_toml(
        tmp_path / "game.toml", data.draw(damaged(tomllib.loads((ROOT / "examples" / example).read_text())))
    )
    with suppress(sparring.SparringError):
        assert sparring.Director.open(read_description(file), data=store).preview("ann").reason


@seeded
@given(keys=damaged(tomllib.loads((TEMPLATES / "squad-enjoyment" / "study.toml").read_text())))
def test_a_studys_file_is_refused_or_enrols(tmp_path, store, keys):
    with suppress(sparring.SparringError):
        runner = Runner.open(write_toml(tmp_path / "study.toml", keys), store)
        runner.enrol(runner.conditions.version, "pilot", {})
        assert runner.position(runner.conditions.version).step


REPORT = {
    "duration": 4,
    "outcome": "caught",
    "margin": 0.5,
    "events": [{"time": 1, "name": "pill"}],
    "series": {
        name: {"times": [0, 1, 2, 3, 4], "values": [0, 0.5, 1, 0, 0]} for name in ("au4", "au12", "clock")
    },
    "trace": {
        "time": [0, 0, 4, 4],
        "actor": ["a", "b"] * 2,
        "role": ["player", "opponent"] * 2,
        "x": [0, 1, 2, 3],
        "y": [0] * 4,
    },
}


@seeded
@given(body=damaged(REPORT))
def test_a_request_is_refused_or_stored_and_shown(store, body):
    director = sparring.Director.open(ROOT / "examples" / "dodge" / "dodge.toml", data=store)
    try:
        result = TypeAdapter(Report).validate_json(json.dumps(body)).result()
    except ValidationError:
        return
    director.report(setup := director.next_round(json.dumps(body)[-150:], wait=False), result)
    shown = of_round(store, director.description, setup.player, setup.number)
    assert json.loads(json.dumps(shown, allow_nan=False))["duration"] == result.duration


CELLS = st.sampled_from(["a", "b", "b", "a", "c", "both", "", "1", "0,5", '"', "=x"])


@settings(seeded, max_examples=seeded.max_examples // 4)
@given(
    rows=st.lists(
        st.tuples(st.sampled_from("pqrstu"), st.sampled_from(["a,b", "b,a", "b,c"]), CELLS, CELLS), max_size=9
    )
)
def test_answers_are_refused_or_analysed(tmp_path, rows):
    lines = [
        f"{who},{pair},{chosen if len(who + pair + gap) == 7 else 'b'},{gap if gap in '1' else 1},2"
        for who, pair, chosen, gap in rows
    ]
    (tmp_path / "a.csv").write_text(
        "\n".join(["participant,first,second,chosen,first_interest,second_interest", *lines])
    )
    with suppress(sparring.SparringError):
        found = sparring.analyse_study(tmp_path / "a.csv")
        assert json.loads(json.dumps(found.model_dump(), allow_nan=False))["answers"] == len(rows)


@pytest.fixture(scope="module")
def store():
    return Store(None)
