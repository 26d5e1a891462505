from contextlib import closing

import pytest

from sparring import Director

GAME = """
name = "tower"
goal.catch_rate = 0.4
knobs.enemies = { low = 1, high = 20, start = 6, harder = "up" }
knobs.Speed = { low = 0.5, high = 2.0, start = 1.0, harder = "up" }
knobs.armour = { choices = ["none", "light", "heavy"], start = "light", harder = "down" }
"""


@pytest.fixture
def game(tmp_path):
    (path := tmp_path / "tower.toml").write_text(GAME)
    return path


@pytest.fixture
def table(tmp_path):
    def write(text, name="attempts.csv"):
        (path := tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return path

    return write


@pytest.fixture
def stored(game):
    def rounds(player, data=None):
        with closing(Director.open(game, data=data)) as director:
            return director.rounds(player)

    return rounds
