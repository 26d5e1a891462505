"""Mazes from maps that hold only tiles: MovingAI's `.map`, and Tiled's TMX and JSON."""

import base64
import json
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from scipy import ndimage

from sparring.core.arrays import Bools, Ints
from sparring.core.errors import SparringError
from sparring.core.files import read_text
from sparring.games.pacman.maze import BUILT_IN, MAX_OPEN_CELLS, MAX_SIDE, Maze

Cell = tuple[int, int]

MAX_FILE_BYTES = 50_000_000
GROUND = ".GS"  # in a MovingAI map: ground, and swamp that can be walked into
TILE_BITS = 2**28 - 1  # Tiled keeps flips in the rest


def load_maze(
    source: str | Path, walls: str | None = None, start: Cell | None = None, ghost_starts: Sequence[Cell] = ()
) -> Maze:
    """A built-in maze, a `.lay` file, or a map of tiles with a pellet wherever the player can get to.

    Args:
        walls: Tiled's tile ids, such as "1-6,8", or for a `.map` other characters than its usual walls.
        start, ghost_starts: For a map of tiles: (x, y), counted from 0 at the top left.
    """
    path = Path(str(source))
    if str(source) in BUILT_IN or path.suffix.lower() not in READERS:
        if walls or start or ghost_starts:
            raise SparringError(f"{source}: --walls and start cells are for {', '.join(READERS)} files.")
        return Maze.load(source)
    text = read_text(path, MAX_FILE_BYTES)
    try:
        is_open = READERS[path.suffix.lower()](text, walls)
        return Maze(_furnished(is_open, start, ghost_starts), str(source))
    except SparringError as error:
        raise SparringError(f"{path}: {str(error).removeprefix(f'{source}: ')}") from error
    except (ValueError, LookupError, TypeError, OverflowError, ElementTree.ParseError, zlib.error) as error:
        raise SparringError(f"{path}: this map is damaged, or of another kind ({error!r:.200}).") from error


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
    if not 0 < min(int(width), int(height)) <= max(int(width), int(height)) <= MAX_SIDE:
        raise SparringError(f"a maze is from 1 to {MAX_SIDE:,} cells wide and high.")
    return int(width), int(height)


def _furnished(is_open: Bools, start: Cell | None, ghost_starts: Sequence[Cell]) -> tuple[str, ...]:
    """What the player cannot reach becomes wall."""
    areas, _ = ndimage.label(is_open)
    if not is_open.any():
        raise SparringError("every cell is a wall. Check --walls.")
    is_largest = areas == 1 + np.bincount(areas.ravel())[1:].argmax()
    if not (start and ghost_starts):
        if (count := is_largest.sum()) > MAX_OPEN_CELLS:
            raise SparringError(f"the maze has {count:,} open cells; the limit is {MAX_OPEN_CELLS:,}.")
        first, last = (f"{x},{y}" for y, x in np.argwhere(is_largest)[[0, -1]])
        raise SparringError(
            f"name the start cells, as in --start {last} --ghost-start {first} (once for each ghost)."
        )
    for option, (x, y) in [("--start", start), *(("--ghost-start", cell) for cell in ghost_starts)]:
        if not (0 <= y < len(areas) and 0 <= x < len(areas[0]) and is_open[y, x]):
            raise SparringError(f"{option} {x},{y} is in a wall or outside. Count from 0,0 at the top left.")
        if option != "--start" and (areas[y, x] != areas[start[::-1]] or (x, y) == start):
            raise SparringError(f"{option} {x},{y} must be another cell that the player can reach.")
    if len(set(ghost_starts)) < len(ghost_starts):
        raise SparringError("two --ghost-start cells are the same. For more ghosts than cells, use --ghosts.")
    marks = np.where(areas == areas[start[::-1]], ".", "%")
    marks[start[::-1]] = "P"
    for x, y in ghost_starts:
        marks[y, x] = "G"
    return tuple(map("".join, marks))


def _tiled_json(text: str, walls: str | None) -> Bools:
    return _tiled({**json.loads(text)}, walls)


READERS = {".map": _moving_ai, ".tmx": _tmx, ".json": _tiled_json, ".tmj": _tiled_json}
