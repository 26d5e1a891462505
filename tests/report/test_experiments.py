"""Comparing an experiment's groups, on made-up tables of rounds."""

import json
import tomllib
from contextlib import closing
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest

from sparring import Description, Director
from sparring.report.dashboard import Dashboard
from sparring.report.experiments import compare
from sparring.report.experiments.intervals import Confidence, difference
from sparring.server.service import figures

START = datetime(2026, 3, 1, 12, tzinfo=UTC)
LATER = START + timedelta(60)
GROUPS = {"usual": {}, "gentle": {"goal": {"catch_rate": 0.25}}}


def game(groups=GROUPS, **keys):
    return Description(name="dungeon", experiment={"name": "goal", "groups": groups}, **keys)


def players(group, counts, day=0, apart=timedelta(minutes=1), **columns):
    """One for each count of rounds, who all join on that day."""
    counts = np.asarray(counts)
    rounds = pl.DataFrame({"player": np.repeat(np.arange(len(counts)), counts)})
    number = pl.int_range(pl.len()).over("player")
    same = {"group": f"goal/{group}", "origin": "person", "duration": 60.0, "rating": None} | columns
    return rounds.with_columns(
        player=pl.format(f"{group} {day} {{}}", "player"),
        number=number + 1,
        played_at=START + timedelta(day) + number * apart,
        **{name: pl.lit(value, float if name == "rating" else None) for name, value in same.items()},
    )


def lasting(mean, count, seed=0):
    return np.random.default_rng([seed, mean]).geometric(1 / mean, count)


def result(*groups, of=None, now=LATER):
    found = compare(pl.concat(groups).sort("played_at"), of or game(), now)
    json.dumps(found, allow_nan=False)
    return found


def row(found, measure):
    return {
        one["group"]: one for one in next(one for one in found["rows"] if one["measure"] == measure)["groups"]
    }


def test_a_goal_that_keeps_players_a_fifth_longer_is_named_with_what_to_change():
    contexts = {"boss": {"catch_rate": 0.75}, "level *": {"ramp": {"first": 1, "last": 9, "to": 0.6}}}
    found = result(
        players("usual", lasting(20, 2000)), players("gentle", lasting(24, 2000)), of=game(contexts=contexts)
    )
    assert (found["winner"], found["players_needed"]) == ("gentle", None)
    assert found["headline"].startswith("`gentle` keeps people playing: ")
    assert "`goal.catch_rate = 0.25`, `contexts.boss.catch_rate = 0.5` and" in found["change"]
    assert tomllib.loads("\n".join(found["groups"][1]["changes"]))["contexts"]["level *"] == {
        "ramp": {"to": 0.333}
    }


def test_the_file_as_it_is_must_beat_every_group():
    three = game(GROUPS | {"fixed": {"adapt": False}})
    usual, fixed = players("usual", lasting(24, 800)), players("fixed", lasting(10, 800))
    found = result(usual, fixed, players("gentle", lasting(23, 800)), of=three)
    assert (found["winner"], "`fixed` is clearly behind" in found["says"]) == (None, True)
    found = result(usual, fixed, players("gentle", lasting(12, 800)), of=three)
    assert (found["winner"], found["change"]) == (
        "usual",
        "Keep the game's file as it is, and remove `[experiment]`.",
    )


def test_the_players_that_it_asks_for_are_about_enough():
    early = result(players("usual", lasting(20, 100)), players("gentle", lasting(24, 100)))
    each = (200 + early["players_needed"]) // 2
    assert f"about {early['players_needed']:,} more to tell a difference of 15%" in early["headline"]
    assert 400 < each < 1200
    wins = [
        result(players("usual", lasting(20, each, seed)), players("gentle", lasting(24, each, seed)))[
            "winner"
        ]
        for seed in range(12)
    ]
    assert wins.count("gentle") >= 6


def test_players_are_compared_only_with_those_who_joined_with_them():
    """The shares were edited, so one group has most of the early players, who have played more."""
    early = [players("usual", lasting(30, 900)), players("gentle", lasting(30, 100, 1))]
    late = [players("usual", lasting(5, 100), day=20), players("gentle", lasting(5, 900, 1), day=20)]
    found = result(*early, *late)
    gentle = row(found, "rounds played")["gentle"]
    assert (found["winner"], gentle["low"] < 0 < gentle["high"]) == (None, True)


def test_a_few_devoted_players_decide_nothing():
    usual = players("usual", [*lasting(20, 2000), 30_000, 30_000], apart=timedelta(seconds=1))
    assert result(usual, players("gentle", lasting(24, 2000)))["winner"] == "gentle"


def test_a_return_counts_only_once_its_day_is_over():
    daily = timedelta(days=1)
    groups = [players("usual", [1, 2, 8, 8], apart=daily), players("usual", [2] * 6, day=7, apart=daily)]
    found = result(*groups, now=START + timedelta(days=8, hours=1))
    first, seventh = (row(found, name)["usual"] for name in ("back after 1 day", "back after 7 days"))
    assert [(one["players"], one["value"]) for one in (first, seventh)] == [(4, 0.75), (4, 0.5)]


def test_more_rounds_but_fewer_returns_is_no_win():
    found = result(
        players("usual", lasting(5, 500), apart=timedelta(days=1)), players("gentle", lasting(20, 500))
    )
    assert (found["state"], found["winner"]) == ("mixed", None)
    assert "ahead in rounds played but behind in players back after 1 day" in found["says"]


@pytest.mark.parametrize(
    ("rounds", "duration", "state", "says"),
    [
        (40, 30.0, "mixed", "but shorter ones, and no clear lead in time"),
        (30, 30.0, "mixed", "ahead in rounds played but behind in time played"),
        (60, 30.0, "winner", "`gentle` keeps people playing"),
        (25, 90.0, "winner", "`gentle` keeps people playing"),
    ],
)
def test_shorter_rounds_win_only_with_more_time(rounds, duration, state, says):
    gentle = players("gentle", lasting(rounds, 1500), duration=duration)
    found = result(players("usual", lasting(20, 1500)), gentle)
    assert (found["state"], says in found["says"]) == (state, True)


def drawn(of, count):
    """Those who stay equally long in either group, by the shares in this file."""
    rounds = players("any", lasting(5, count))
    labels = {name: of.experiment.draw(name) for name in rounds["player"].unique()}
    return rounds.with_columns(group=pl.col("player").replace(labels))


def test_a_group_that_drives_newcomers_away_does_not_win():
    rounds = drawn(game(), 4000)
    is_lost = (pl.col("group") == "goal/gentle") & (pl.len().over("player") <= 2)
    reported, opened = rounds.filter(~is_lost), rounds.filter(is_lost, number=1).drop("duration", "origin")
    found = compare(reported, game(), LATER, opened)
    assert (found["players"], found["winner"]) == (4000, "usual")
    unheard_of = compare(reported, game(), LATER)
    assert (unheard_of["winner"], "fewer players than its share" in unheard_of["says"]) == (None, True)


def test_edited_shares_are_not_taken_for_lost_players():
    rounds = drawn(game(GROUPS | {"usual": {"share": 4}}), 4000)
    assert result(rounds, rounds.filter(group="goal/gentle"))["winner"] == "gentle"


def test_a_rating_is_shown_but_names_no_winner():
    counts = lasting(20, 200)
    found = result(players("usual", counts, rating=0.0), players("gentle", counts, rating=1.0))
    assert (found["winner"], row(found, "rating")["gentle"]["low"] > 0) == (None, True)
    assert "`gentle` is rated highest" in found["says"]


def test_groups_that_are_alike_need_no_more_players():
    counts = lasting(3, 9000)
    found = result(players("usual", counts), players("gentle", counts))
    assert (found["state"], found["players_needed"]) == ("alike", None)


def test_only_people_in_this_experiment_count():
    others = [players("bots", [9] * 5, origin="bot").with_columns(group=pl.lit("goal/usual"))]
    others += [players("old", [9] * 5).with_columns(group=pl.lit("older/usual")), players("removed", [9] * 5)]
    assert result(players("usual", [1, 2]), *others)["players"] == 2
    empty = result(players("usual", [1]).clear())
    assert (empty["players"], empty["players_needed"] > 0) == (0, True)
    assert compare(players("usual", [1]), Description(name="dungeon"), LATER) is None


@pytest.mark.slow
def test_an_interval_holds_over_all_looks_with_a_long_tail_and_unequal_groups():
    dice, missed = np.random.default_rng(0), 0
    for _ in range(100):
        columns = {"group": np.where(dice.random(3000) < 0.1, "a", "b"), "value": dice.lognormal(0, 1, 3000)}
        values = pl.DataFrame(columns).with_row_index("player").with_columns(stratum=0)
        looks = [
            difference(values[:count], "a", "b", Confidence(0.05, 150)) for count in range(200, 3001, 200)
        ]
        missed += any(one.sign for one in looks)
    assert missed <= 5


@pytest.mark.parametrize(("gentle", "kinds"), [(20, []), (30, ["experiment"])])
def test_a_winner_is_among_the_verdicts_findings(monkeypatch, gentle, kinds):
    found = result(players("usual", lasting(20, 1000)), players("gentle", lasting(gentle, 1000)))
    monkeypatch.setattr(Dashboard, "experiment", lambda _: found)
    with closing(Director.open(game(knobs={"speed": {"low": 1, "high": 6}}))) as director:
        findings = figures.FIGURES["verdict"](director, []).findings
    assert [one.kind for one in findings] == kinds
    assert all(one.says.startswith("`gentle` keeps people playing") for one in findings)
