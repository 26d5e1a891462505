"""Checks on other people's files. They run only with `--real-data FOLDER`."""

import numpy as np
import polars as pl
import pytest

import sparring
from sparring.tables.log import read_logs


@pytest.fixture
def data(request):
    return request.config.getoption("--real-data").resolve()


def test_the_human_logs_are_scored(data, command):
    (score,) = command.json("interest", *sorted(data.glob("human-pacman/team-*.csv")))
    assert (score["rounds"], score["scale"]["cell"], score["scale"]["tick"]) == (540, 1, 1)
    assert 0 < score["low"] < score["interest"] < score["high"] < 1


def test_the_berkeley_rules_explain_the_wins_and_the_pills(data):
    game = sparring.load_game("pacman", rules="berkeley", maze=data / "human-pacman/maze.lay")
    pellets, pills, wins, longest = set(game.maze.find(".")), set(game.maze.find("o")), [], []
    log = read_logs([data / "human-pacman/team-b.csv"])
    for index, outcome in log.rounds.select("index", "outcome").rows():
        rows = log.trace(index).with_columns(outcome=pl.lit(outcome))
        player = rows.filter(role="player")
        wins.append((pellets <= set(player.select("x", "y").rows())) == ("won" in player["outcome"]))
        eaten = [
            time
            for x, y, time in player.unique(["x", "y"], keep="first").select("x", "y", "time").rows()
            if (x, y) in pills
        ]
        if len(eaten) == 1 and (last := rows.filter(pl.col("state") == "scared")["time"].max()):
            longest.append(last - eaten[0])
    assert np.mean(wins) > 0.98
    assert np.bincount(np.array(longest, int)).argmax() == game.board.rules.scared_steps - 2


def test_every_berkeley_layout_plays(data):
    layouts = sorted(data.glob("mazes/*.lay"))
    for layout in layouts:
        game = sparring.load_game("pacman", rules="berkeley", maze=layout)
        assert 0 <= sparring.adapt_to(game, "advanced", 1).final.catch_rate <= 1
    assert layouts


def test_a_team_never_seen_is_predicted_better_than_by_keeping_going(data, tmp_path):
    folder, files = (
        data / "human-pacman",
        {"maze": data / "human-pacman/maze.lay", "out": tmp_path / "model.json"},
    )
    assert (
        sparring.fit_players(folder / "team-c.csv", folder / "team-e.csv", **files).faults[
            "positions in a wall"
        ]
        == 1
    )
    report = sparring.predict_moves(
        folder / "team-d.csv", maze=files["maze"], model=files["out"], out=tmp_path / "d.csv"
    )
    full = report.accuracy[-1]
    assert (full.at_junctions >= 0.65, full.all_moves >= 0.875) == (True, True)
