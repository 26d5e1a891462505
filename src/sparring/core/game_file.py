"""A game's TOML file. docs/own-game.md lists the keys."""

import re
import tomllib
from pathlib import Path
from typing import Any

from sparring.core.description import Description
from sparring.core.errors import SparringError, reported_as
from sparring.core.files import read_text
from sparring.core.seeds import derive

MAX_FILE_BYTES = 2_000_000


def read_description(path: Path) -> Description:
    keys = _read_toml(path)
    if "version" in keys:
        raise SparringError(f"{path}: version: Sparring works this out from the file. Remove it.")
    with reported_as(path):
        described = Description.model_validate(keys)
    if chase := described.chase:
        maze = read_text(path.parent / chase.maze, MAX_FILE_BYTES)
        described = described.model_copy(update={"chase": chase.model_copy(update={"maze": maze})})
    rules = described.model_dump_json(include={"knobs", "brains", "chase", "slots", "attributes", "actions"})
    return described.model_copy(update={"version": f"{derive(rules):012x}"})


def _read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MAX_FILE_BYTES)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"at line (\d+)", str(error))
        line = text.rstrip().split("\n")[: int(number[1]) if number else None][-1].strip()
        raise SparringError(f"{path}: {error}, in: {line[:200]}") from error
