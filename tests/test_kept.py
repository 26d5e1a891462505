"""What each release stored opens whole. `tools/keep_formats.py` writes these folders, once each."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import sparring
from sparring.core.ladder import Ladder
from sparring.studies.running import Runner

KEPT = sorted((Path(__file__).parent / "kept").iterdir())


@pytest.fixture(params=KEPT, ids=lambda folder: folder.name)
def kept(request, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(request.param, tmp_path / "kept"))


def holds(now, then):
    """A later version may add fields, but may not lose or change one."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_the_database_holds_every_round_and_carries_on(kept):
    for game, stored in json.loads(Path("stored.json").read_text()).items():
        director = sparring.Director.open(game, data=".")
        assert holds(json.loads(json.dumps(director.dump("Zoë"))), stored)
        setup = director.next_round("Zoë")
        assert (setup.number, setup.snapshot) == (len(stored["rounds"]) + 1, len(director.rounds("Zoë")))
        director.close()
    assert "frustration" in sparring.Director.open("cave.toml", data=".").preview("Zoë").reason


def test_a_study_resumes_and_exports(kept):
    (runner := Runner.open("study.toml", ".")).check_unchanged()
    runner.answer("p1", 3, {"why": "It fought back."})
    sparring.export_study("study.toml", "out", data=".")
    assert pl.read_csv("out/answers.csv").select("first", "chosen", "finished").rows() == [
        ("adaptive", "slow", True)
    ]


def test_the_files_load_whole_and_work(kept):
    for kind, name in ((sparring.Setup, "setup.json"), (Ladder, "ladder.json")):
        assert holds(kind.load(name).model_dump(mode="json"), json.loads(Path(name).read_text()))
    assert sparring.simulate("dead-end", "setup.json", None, 5).rounds == 5
    sparring.predict_moves("log.csv", maze="maze.lay", model="model.json", out="now.csv")
    now, then = (
        pl.read_csv(name).select("up", "down", "left", "right").to_numpy()
        for name in ("now.csv", "moves.csv")
    )
    assert now == pytest.approx(then, abs=0.01)
    earlier = json.loads(Path("checkpoint.json").read_text())["fitness"]
    assert (
        sparring.train("dead-end", generations=3, population=10, checkpoint="checkpoint.json").fitness[:2]
        == earlier
    )
