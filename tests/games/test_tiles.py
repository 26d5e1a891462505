import base64
import gzip
import json
import zlib

import numpy as np
import pytest

import sparring
from sparring import SparringError

FLIPPED = 2**31
TILES = [1, 2, 2, 2, 3, 3, 1, 7, 0, 7, 3, 7, 1, 7, 2 + FLIPPED, 7, 3, 3]  # 6 by 3; the last 7 is walled in
CELLS = {"start": (1, 2), "ghost_starts": [(3, 2)]}
MAZE = ("%%%%%%", "%...%%", "%P%G%%")
MOVING_AI = "type octile\r\nheight 3\r\nwidth 6\r\nmap\r\n@@@@TT\r\n@.G.W.\r\n@.@.TT\r\n"
PACKED = np.array(TILES, "<u4").tobytes()


def tmx(data, attributes="", kind='orientation="orthogonal"'):
    layer = f"<layer><data {attributes}>{data}</data></layer>"
    return f'<map {kind} width="6" height="3"><tileset source="gone.tsx"/><group>{layer}</group></map>'


def tiled(*layers):
    return json.dumps({"width": 6, "height": 3, "layers": [{"type": "objectgroup"}, *layers]})


@pytest.fixture
def load(tmp_path):
    def loaded(name, text, **options):
        (tmp_path / name).write_bytes(text.encode())
        return sparring.load_maze(tmp_path / name, **options)

    return loaded


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.tmx", tmx(",\n".join(map(str, TILES)), 'encoding="csv"')),
        ("a.tmx", tmx("".join(f'<tile gid="{tile}"/>' if tile else "<tile/>" for tile in TILES))),
        ("a.tmx", tmx(base64.b64encode(PACKED).decode(), 'encoding="base64"')),
        (
            "a.TMX",
            tmx(
                base64.b64encode(gzip.compress(PACKED, mtime=0)).decode(),
                'encoding="base64" compression="gzip"',
            ),
        ),
        ("a.json", tiled({"data": [9] * 18}, {"layers": [{"data": TILES}]})),
        ("a.tmj", tiled({"data": base64.b64encode(zlib.compress(PACKED)).decode(), "compression": "zlib"})),
    ],
    ids=["csv", "xml", "base64", "gzip", "layers", "zlib"],
)
def test_tiled_maps(load, name, text):
    assert load(name, text, walls="1-2, 3", **CELLS).rows == MAZE


def test_a_moving_ai_map_plays(load, command):
    assert load("a.map", MOVING_AI, **CELLS).rows == MAZE
    play = [
        "simulate",
        "pacman",
        "--opponents",
        "random",
        "--player",
        "advanced",
        "--rounds",
        3,
        "--maze",
        "a.map",
    ]
    assert "--start 3,2 --ghost-start 1,1" in command.error(*play)
    assert command.json(*play, "--start", "3,2", "--ghost-start", "1,1")["rounds"] == 3
    assert "also an input" in command.error(*play, "--start", "3,2", "--ghost-start", "1,1", "--out", "a.map")


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("a.json", tiled({"data": TILES}), {}, r"--walls 1-6,8.*7 \(5\)"),
        ("a.json", tiled({"data": TILES}), {"walls": "brick"}, "--walls takes tile ids"),
        ("a.json", tiled({"data": TILES}), {"walls": "0-9"}, "every cell is a wall"),
        ("a.json", tiled({"data": TILES[:5]}), {"walls": "1"}, "a layer has 5 tiles"),
        ("a.json", tiled({"data": TILES}), {"walls": "40"}, "no tile has an id"),
        ("a.json", "[]", {}, "damaged"),
        ("a.tmx", "<map", {}, "damaged"),
        ("a.tmx", tmx("", kind='orientation="isometric"'), {}, "orthogonal"),
        ("a.map", MOVING_AI, {**CELLS, "start": (0, 0)}, "--start 0,0 is in a wall"),
        ("a.map", MOVING_AI, {**CELLS, "ghost_starts": [(5, 1)]}, "--ghost-start 5,1 must be"),
        ("a.map", MOVING_AI.replace("height 3", "height 4"), {}, "4 rows of 6"),
        ("a.map", "height 80\nwidth 80\nmap\n" + ("." * 80 + "\n") * 80, {}, "the limit is 5,000"),
        ("a.lay", "%PG.%", CELLS, "start cells are for .map"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_refusal_names_the_option_or_the_limit(load, name, text, options, message):
    with pytest.raises(SparringError, match=f"{name}: .*{message}"):
        load(name, text, **options)
