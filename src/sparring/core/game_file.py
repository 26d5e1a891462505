"""A game's TOML file. docs/own-game.md lists the keys."""

from pathlib import Path

from sparring.core.description import Description
from sparring.core.errors import SparringError, reported_as
from sparring.core.files import read_text, read_toml
from sparring.core.seeds import derive

MAX_FILE_BYTES = 2_000_000


def read_description(path: Path) -> Description:
    keys = read_toml(path, MAX_FILE_BYTES)
    if "version" in keys:
        raise SparringError(f"{path}: version: Sparring works this out from the file. Remove it.")
    with reported_as(path):
        described = Description.model_validate(keys)
    if chase := described.chase:
        maze = read_text(path.parent / chase.maze, MAX_FILE_BYTES).replace("\r\n", "\n")
        described = described.model_copy(update={"chase": chase.model_copy(update={"maze": maze})})
    rules = described.model_dump_json(include={"knobs", "brains", "chase", "slots", "attributes", "actions"})
    return described.model_copy(update={"version": f"{derive(rules):012x}"})
