"""The 2007 paper's answers, and those of Guzdial and Riedl (2016) on Mario levels."""

import pytest


@pytest.fixture
def answers(request):
    return request.config.getoption("--real-data").resolve() / "answers"


def test_the_2007_answers_give_the_papers_agreement(command, answers):
    found = command.json("study", "analyse", answers / "pacman-2007.csv")
    assert [found["agreement"][key] for key in "ncp"] == pytest.approx([180, 0.3889, 9.59e-8], rel=1e-3)
    assert {name: round(one["c"], 4) for name, one in found["groups"].items()} == {
        "like": 0.4,
        "neutral": 0.3333,
        "dont-like": 0.4333,
    }
    assert [round(18 * pair["c"]) for pair in found["pairs"]] == [-2, 6, 6, 10, 12, 10, 12, -8, 10, 14]
    tied = command.json("study", "analyse", answers / "pacman-2007.csv", "--tie", "opponent-1,opponent-2")
    assert [round(one["c"], 4) for one in (tied["agreement"], *tied["merged"])] == [
        0.4444,
        0.5,
        0.4444,
        0.6111,
    ]


def test_marios_features_do_no_better_than_play_order(command, answers, tmp_path):
    options = ["--features", answers / "mario-features.csv", "--question", "fun", "--html", "mario.html"]
    accuracy = command.json("study", "analyse", answers / "mario-answers.csv", *options)["preference"][
        "accuracy"
    ]
    assert accuracy["features"]["value"] == pytest.approx(0.67, abs=0.02)
    assert round(accuracy["play order"]["value"], 2) == 0.68
    report = (tmp_path / "mario.html").read_text()
    assert "no better than always picking the first one played, at 68%" in report
    assert "Mario was played first in 150 of its 150 pairs, so order and condition are confounded" in report
