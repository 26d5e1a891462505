"""Which edits to a game's file outdate the rounds before them."""

from contextlib import closing

import pytest

from sparring import Director
from sparring.report.dashboard import Dashboard
from sparring.report.edits import changes_a_group, changes_difficulty, last_edit
from sparring.server.service.reloading.history import record

FILE = """
name = "cave"
opponents = "bats"
goal.catch_rate = 0.4
knobs.speed = { low = 1.0, high = 5.0, harder = "up" }
experiment.name = "goals"
experiment.groups.usual = { share = 1 }
experiment.groups.gentle = { goal.catch_rate = 0.2 }
"""


def served(folder, text):
    (folder / "cave.toml").write_text(text)
    director = Director.open(folder / "cave.toml", data=folder)
    record(director.store, director.description)
    return closing(director)


@pytest.mark.parametrize(
    ("old", "new", "of_difficulty", "of_a_group"),
    [
        ("bats", "rats", False, False),
        ("share = 1", "share = 3", False, False),
        ("high = 5.0", "high = 6.0", True, False),
        ("0.2", "0.7", False, True),
        ("0.4", "0.5", True, True),
        ('"goals"', '"others"', False, False),
    ],
)
def test_each_kind(tmp_path, old, new, of_difficulty, of_a_group):
    with served(tmp_path, FILE), served(tmp_path, FILE.replace(old, new)) as director:
        found = [
            last_edit(director.store, director.description, one)
            for one in (changes_difficulty, changes_a_group)
        ]
    assert list(map(bool, found)) == [of_difficulty, of_a_group]


def test_a_groups_new_goal_gets_no_credit_for_those_who_played_the_old_one(tmp_path):
    with served(tmp_path, FILE) as director:
        for player in "abcdef":
            director.report(director.next_round(player), duration=30, outcome="won")
        assert Dashboard(director.store, director.description).experiment()["players"] == 6
    with served(tmp_path, FILE.replace("0.2", "0.7")) as director:
        result = Dashboard(director.store, director.description).experiment()
    assert result["players"] == 0 and "Only those who joined after the edit" in result["headline"]
