"""Adapted players beside the control group, on made-up tables of rounds."""

import json
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import count, islice

import numpy as np
import polars as pl
import pytest
from experiments import measure_speed

from sparring import Description
from sparring.report.dashboard.control import compare_with_control
from sparring.report.dashboard.snapshot import Snapshot
from sparring.report.goals import Goals
from sparring.report.table import rounds_table
from sparring.store import Store

GAME = Description(name="dungeon", control=0.5, goal={"catch_rate": 0.4})
START = datetime(2026, 3, 1, tzinfo=UTC)
ADAPTED = {"cave": 0.37, "hall": 0.43, "boss": 0.49}
CONTROL = {"cave": 0.04, "hall": 0.36, "boss": 0.82}
DISTANCE = "distance from the goal"


@pytest.fixture(scope="module")
def compared():
    """From rows of player, context, outcome and mode."""
    with closing(Store(None)) as store:
        empty = rounds_table(store, GAME)

    def compare(rows):
        rounds = pl.DataFrame(rows, ["player", "context", "outcome", "mode"], orient="row").with_columns(
            number=pl.int_range(pl.len()).over("player") + 1,
            played_at=START + pl.int_range(pl.len()) * timedelta(milliseconds=1),
            origin=pl.lit("person"),
            duration=30.0,
            party=1,
        )
        table = pl.concat(
            [empty, rounds.cast({name: empty[name].dtype for name in rounds.columns})], how="diagonal"
        )
        found = compare_with_control(Snapshot(table, GAME, Goals(GAME), START + timedelta(1)))
        json.dumps(found, allow_nan=False)
        return found | {one["measure"]: one for one in found["measures"]}

    return compare


def names(is_control, players):
    return list(islice((name for name in map(str, count()) if GAME.is_control(name) == is_control), players))


def played(mode, players, rates, each, who=None):
    dice = np.random.default_rng([players, each, len(mode)])
    return [
        (player, context, "caught" if dice.random() < rate else "won", mode)
        for player in who or names(mode == "control", players)
        for context, rate in rates.items()
        for _ in range(each)
    ]


def clear(found):
    return [one["measure"] for one in found["measures"] if one["low"] and one["low"] * one["high"] > 0]


@pytest.mark.parametrize("each", [7, 10])
def test_too_easy_does_not_cancel_too_hard(compared, each):
    found = compared(played("adapt", 30, ADAPTED, each) + played("control", 30, CONTROL, each))
    assert (clear(found), found[DISTANCE]["high"] < 0) == ([DISTANCE], True)
    contexts = {one["context"]: one for one in found["contexts"]}
    assert {name: one["control"] for name, one in contexts.items()} == pytest.approx(CONTROL, abs=0.08)
    assert (contexts["cave"]["low"] > 0, contexts["boss"]["high"] < 0, contexts["hall"]["low"] < 0) == (
        True,
    ) * 3


def test_nor_where_each_level_is_played_once(compared):
    adapted, control = (
        {f"{name} {n}": rates[name] for n in range(8) for name in rates} for rates in (ADAPTED, CONTROL)
    )
    assert compared(played("adapt", 60, adapted, 1) + played("control", 60, control, 1))[DISTANCE]["high"] < 0


def test_nor_between_players(compared):
    weak, strong = names(True, 40)[:20], names(True, 40)[20:]
    control = played("control", 20, {"": 0.75}, 20, weak) + played("control", 20, {"": 0.05}, 20, strong)
    found = compared(played("adapt", 40, {"": 0.4}, 20) + control)
    assert (clear(found), found[DISTANCE]["high"] < 0, found["contexts"]) == ([DISTANCE], True, [])


def test_an_offline_round_drops_nobody(compared):
    """Those who play most are the likeliest to have played offline."""
    rows = []
    for mode in ("adapt", "control"):
        *others, unseen = names(mode == "control", 81)
        rows += played(mode, 40, {"": 0.4}, 30, others[:40]) + played(mode, 40, {"": 0.4}, 5, others[40:])
        rows += played("ladder", 41, {"": 0.4}, 1, [*others[:40], unseen])
    found = compared(rows)
    assert (found["adapted"], found["control"], clear(found)) == (81, 81, [])


def test_a_group_that_plays_less_or_elsewhere_is_not_thereby_further_from_the_goal(compared):
    found = compared(played("adapt", 300, {"": 0.4}, 20) + played("control", 300, {"": 0.4}, 5))
    assert clear(found) == ["rounds played"]
    rows = played("adapt", 200, {"cave": 0.2, "boss": 0.6}, 10) + played("control", 200, {"cave": 0.2}, 20)
    assert "catch rate" not in clear(compared(rows))


def test_rounds_from_before_there_was_a_control_group_count_for_neither(compared):
    before = played("adapt", 60, {"": 0.4}, 20, names(True, 30) + names(False, 30))
    found = compared(before + played("adapt", 30, {"": 0.4}, 10) + played("control", 30, {"": 0.4}, 10))
    assert (found["adapted"], found["control"], clear(found)) == (30, 30, [])


def test_the_benchmarks_made_up_table_has_all_that_is_compared(capsys):
    measure_speed(players=50)
    assert "compare_with_control" in capsys.readouterr().out
