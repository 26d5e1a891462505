"""Different faults get different advice."""

import html
import re

import numpy as np
import polars as pl
import pytest
from telemetry import recorded

import sparring

PLAY = recorded(0, 4, rounds=30).with_columns(
    outcome=pl.when(pl.col("round") % 2 == 0).then(pl.lit("caught")).otherwise(pl.lit("won"))
)
CAUGHT, WON = (PLAY.with_columns(outcome=pl.lit(outcome)) for outcome in ("caught", "won"))


def moved(log, place):
    return log.with_columns(
        pl.when(role="opponent").then(place(pl.col(axis))).otherwise(axis).alias(axis) for axis in "xy"
    )


@pytest.fixture
def report(tmp_path):
    def written(*logs, goal=None, **options):
        if goal:
            (file := tmp_path / "game.toml").write_text(f'name = "game"\n[goal]\n{goal}')
            options["game"] = file
        sparring.report_logs(*logs, out=tmp_path / "report.html", **options)
        return html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))

    return written


def advice_in(page):
    return re.findall('<p class="advice">(.*)</p>', page)


FAULTS = {
    "Nothing in this log": PLAY,
    "Too easy: the player is never caught. Make the opponents faster": WON,
    "Make them go after the player": moved(WON, lambda axis: axis + 30),
    "Too hard, unless": CAUGHT,
    "always caught, and at once": CAUGHT.filter(pl.col("time") <= 1 + pl.col("round") % 4 / 4),
    "Rounds are all alike": PLAY.filter(pl.col("time") <= 5),
    "stand still": moved(PLAY, lambda axis: axis.first().over("round", "actor")),
    "bunch up": moved(PLAY, lambda axis: axis.last().over("round", "time")),
    "Let them roam": moved(PLAY, lambda axis: axis % 2 + 6 * pl.col("actor").str.tail(1).cast(int)),
    "Players quit 20%": PLAY.with_columns(
        outcome=pl.when(pl.col("round") < 6).then(pl.lit("quit")).otherwise("outcome")
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.slow
def test_each_fault_gets_its_own_advice_and_no_other(report, fault):
    (advice,) = advice_in(report(FAULTS[fault], cell=1, tick=0.25))
    assert fault in advice


@pytest.mark.parametrize(
    ("goal", "said"),
    [
        ("catch_rate = 0.2", "Too hard: the player is caught in 50% of rounds, against a goal of 20%"),
        ("catch_rate = 0.8", "Too easy"),
        ("catch_rate = 0.45", "Nothing"),
        ('measure = "duration"\ntarget = 10\nharder = "down"', "Too easy: the median round lasts"),
        ('measure = "duration"\ntarget = 10\nharder = "up"', "Too hard: the median round lasts"),
    ],
)
@pytest.mark.slow
def test_difficulty_is_judged_against_the_games_goal(report, goal, said):
    assert advice_in(report(PLAY, goal=goal))[0].startswith(said)


@pytest.mark.parametrize("won_in", [None, 30.0])
def test_difficulty_needs_no_durations(report, won_in):
    log = pl.DataFrame({"outcome": ["caught"] * 38 + ["won"] * 2, "duration": [None] * 38 + [won_in] * 2})
    (advice,) = advice_in(report(log.cast({"duration": float})))
    assert advice.startswith("Too hard: the player is caught in 95%")


def test_the_term_that_parts_two_variants_is_named(report):
    log = pl.DataFrame({"variant": ["even", "varied"] * 40, "duration": np.ravel([[70, 20], [72, 120]] * 20)})
    assert "“varied” gains most on behaviour diversity" in report(log)
    gap = sparring.score_logs(log)[0].differences[0]
    assert sum(gap.by_term.values()) == pytest.approx(gap.difference)


def test_a_lead_in_spatial_diversity_that_is_owed_to_shorter_rounds_is_said_to_be(report):
    long = recorded(1, 4, rounds=60, across=8).filter(pl.col("time").max().over("round") > 35)
    short = long.filter(pl.col("time") <= 4)
    penned = moved(long, lambda axis: axis // 4)
    options = {"cell": 1, "tick": 0.25, "formula": sparring.Formula(weights=(0, 0, 1))}

    def against(other):
        logs = {"short": short, "other": other}
        return report(*(log.with_columns(variant=pl.lit(name)) for name, log in logs.items()), **options)

    assert "mainly because its rounds are shorter" in (page := against(long))
    assert "Let them roam" not in page and "no opponents could pass" in page
    assert "holds over equal lengths of play too" in against(penned)


def test_files_with_no_variant_are_one_build_and_the_user_is_told_how_to_compare_them(report, tmp_path):
    files = [tmp_path / "old.csv", tmp_path / "new.csv"]
    for file, longest in zip(files, (60, 120), strict=True):
        pl.DataFrame({"duration": np.linspace(50, longest, 30)}).write_csv(file)
    assert "--column variant=@file" in report(*files)
    assert "“new” beats “old”" in report(*files, columns={"variant": "@file"})
    for file in files:
        pl.read_csv(file).with_row_index("round").write_csv(file)
    with pytest.raises(sparring.SparringError, match="--column variant=@file"):
        report(*files)
