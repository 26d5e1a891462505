"""Which cells are open, in MovingAI's `.map` and in Tiled's TMX and JSON."""

import base64
import json
import re
import zlib
from collections import Counter
from typing import Any
from xml.etree import ElementTree

import numpy as np

from sparring.core.arrays import Bools, Ints
from sparring.core.errors import SparringError
from sparring.games.pacman.maze import LONGEST_SIDE

GROUND = ".GS"  # in a MovingAI map: ground, and swamp that can be walked into
TILE_BITS = 2**28 - 1  # Tiled keeps flips in the rest


def _moving_ai(text: str, walls: str | None) -> Bools:
    header, rows = (part.split() for part in re.split(r"(?m)^map\s*$", text, maxsplit=1))
    width, height = _size(*(header[header.index(name) + 1] for name in ("width", "height")))
    if [len(row) for row in rows] != [width] * height:
        raise SparringError(f"the map must have {height} rows of {width} cells, as its header says.")
    marks = np.array([list(row) for row in rows])
    if walls and not np.isin(marks, list(walls)).any():
        raise SparringError(f"no cell is any of --walls {walls}.")
    return ~np.isin(marks, list(walls)) if walls else np.isin(marks, list(GROUND))


def _tmx(text: str, walls: str | None) -> Bools:
    root, layers = ElementTree.fromstring(text), []
    for data in root.iterfind(".//layer/data"):
        encoding, cells = data.get("encoding"), data.text or ""
        listed = cells.split(",") if encoding == "csv" else [tile.get("gid", 0) for tile in data]
        layers.append({**data.attrib, "data": cells if encoding == "base64" else listed})
    return _tiled({**root.attrib, "infinite": root.get("infinite") == "1", "layers": layers}, walls)


def _tiled(level: dict[str, Any], walls: str | None) -> Bools:
    """A cell is a wall if any layer has a wall tile there. The id 0 is for a cell that is empty in all."""
    if level.get("infinite") or level.get("orientation", "orthogonal") != "orthogonal":
        raise SparringError("only finite, orthogonal maps can be read. Change that in the map's properties.")
    width, height = _size(level["width"], level["height"])
    layers = [_tiles(layer, width * height) for layer in _tile_layers(level)]
    tiles = np.reshape(layers, (len(layers), height, width))
    if not walls:
        common = ", ".join(
            f"{tile} ({count:,})" for tile, count in Counter(tiles.ravel().tolist()).most_common(8)
        )
        raise SparringError(
            "name the wall tiles, as in --walls 1-6,8, and the start cells with --start X,Y and "
            f"--ghost-start X,Y. The commonest tile ids, with their counts, are {common}."
        )
    if not re.fullmatch(r"\d+(-\d+)?(,\d+(-\d+)?)*", walls := walls.replace(" ", "")):
        raise SparringError(f"--walls takes tile ids such as 1-6,8, not {walls!r}.")
    spans = [[int(end) for end in span.split("-")] for span in walls.split(",")]
    is_wall = np.any([(span[0] <= tiles) & (tiles <= span[-1]) for span in spans], axis=0)
    if not is_wall.any():
        raise SparringError(f"no tile has an id in --walls {walls}. Ids are one more than Tiled shows.")
    return np.asarray(~((is_wall & (tiles > 0)).any(axis=0) | is_wall.all(axis=0)))


def _tile_layers(group: dict[str, Any]) -> list[dict[str, Any]]:
    return (
        [group]
        if "data" in group
        else [one for layer in group.get("layers", []) for one in _tile_layers(layer)]
    )


def _tiles(layer: dict[str, Any], count: int) -> Ints:
    """Tiles beyond the map's own size are not part of it."""
    tiles, packing = layer["data"], layer.get("compression")
    if packing not in (None, "", "zlib", "gzip"):
        raise SparringError(f"layers packed with {packing} cannot be read. Set the tile layer format to CSV.")
    if isinstance(tiles, str):
        raw = base64.b64decode(tiles)
        tiles = np.frombuffer(
            zlib.decompressobj(wbits=47).decompress(raw, 4 * count) if packing else raw, "<u4"
        )
    if len(tiles) < count:
        raise SparringError(f"a layer has {len(tiles):,} tiles, but the map has {count:,} cells.")
    return np.array(tiles[:count], np.int64) & TILE_BITS


def _size(width: Any, height: Any) -> tuple[int, int]:
    if not 0 < min(int(width), int(height)) <= max(int(width), int(height)) <= LONGEST_SIDE:
        raise SparringError(f"a maze is from 1 to {LONGEST_SIDE:,} cells wide and high.")
    return int(width), int(height)


def _tiled_json(text: str, walls: str | None) -> Bools:
    return _tiled({**json.loads(text)}, walls)


READERS = {".map": _moving_ai, ".tmx": _tmx, ".json": _tiled_json, ".tmj": _tiled_json}
