"""Contexts by pattern, ramps, bounds on knobs, and knobs' scales."""

import fnmatch
import itertools
import tomllib

import pytest

from sparring import Goal, SparringError
from sparring.core.context import Context
from sparring.core.description import Description
from sparring.core.errors import reported_as
from sparring.core.knob import Knob
from sparring.games.file import read_game

GAME = """
name = "cave"
knobs.speed = { low = 1.0, high = 6.0 }
knobs.bats = { low = 0, high = 9 }
knobs.aim = { choices = ["poor", "fair", "true"], harder = "up" }
knobs.arena = { choices = ["cave", "field"] }
"""
RUNNER = 'goal = { measure = "duration", target = 45, harder = "down" }\n'
RAMP = "ramp = { first = 1, last = 51, to = 0.7 }"


def game(text):
    with reported_as("game.toml"):
        return Description.model_validate(tomllib.loads(GAME + text))


def with_keys(*keys):
    return Description(name="cave", contexts={key: {"catch_rate": 0.2} for key in keys})


def test_an_exact_key_wins_and_then_the_first_pattern():
    described = with_keys("*boss", "level*", "level 1*", "level 10", "[a]?.*")
    wanted = {"level 10": "level 10", "level 11": "level*", "level boss": "*boss", "[a]?.b": "[a]?.*"}
    wanted |= dict.fromkeys(["ab.c", "Level 1", "a level", "", None])
    assert {name: described.context_key(name) for name in wanted} == wanted
    other = described.model_copy(update={"contexts": {"*": Context(catch_rate=0.9)}})
    assert (other.context_key("level 11"), other.goal_in(None).catch_rate) == ("*", 0.5)


def test_every_short_pattern_matches_as_a_shell_would():
    def words(letters):
        return ["".join(one) for size in range(1, 6) for one in itertools.product(letters, repeat=size)]

    names = words("ab")
    for pattern in words("ab*"):
        described = with_keys(pattern)
        assert [name for name in names if described.context_key(name)] == fnmatch.filter(names, pattern)


def test_a_pattern_that_would_stall_a_regular_expression_and_thousands_of_others():
    described = with_keys("*a" * 90 + "*b*", *(f"world {number}-*" for number in range(5_000)))
    assert described.context_key("a" * 200) is None
    assert all(described.context_key(f"world {one}-3") == f"world {one}-*" for one in range(5_000))


def test_a_ramp_runs_through_the_last_number_in_a_name():
    described = game(f'contexts."level*" = {{ catch_rate = 0.2, {RAMP} }}')
    wanted = {"": 0.2, "0": 0.2, "1": 0.2, "026": 0.45, " 40-11b": 0.3, "51": 0.7, "9" * 190: 0.7, "²": 0.2}
    assert {end: described.goal_in(f"level{end}").catch_rate for end in wanted} == pytest.approx(wanted)
    runner = game(RUNNER + 'contexts."*" = { target = 60, ramp = { first = 0, last = 10, to = 20 } }')
    assert [runner.goal_in(name).target for name in (None, "a", "5", "11")] == [45, 60, 40, 20]


def test_a_ramp_with_no_aim_starts_from_the_games_goal():
    def aims(described):
        return [described.goal_in(name).aim for name in ("1", "26", "51")]

    cave = game(f'goal.catch_rate = 0.3\ncontexts."*".{RAMP}')
    runner = game(RUNNER + 'contexts."*".ramp = { first = 1, last = 51, to = 25 }')
    assert (aims(cave), aims(runner)) == (pytest.approx([0.3, 0.5, 0.7]), [45, 35, 25])
    assert aims(cave.with_goal(Goal(catch_rate=0.1))) == pytest.approx([0.1, 0.4, 0.7])
    # Its end is in the units of the file's goal, so it cannot start from one of another kind.
    assert (aims(cave.with_goal(runner.goal)), aims(runner.with_goal(cave.goal))) == (
        aims(cave),
        aims(runner),
    )


def test_bounds_are_in_the_knobs_numbers_and_need_no_aim():
    described = game(
        'contexts."t*".knobs = { speed.high = 2.5, bats = { low = 2, high = 2 }, aim.low = "fair" }'
    )
    assert described.bounds_in("tutorial") == {"speed": (1, 2.5), "bats": (2, 2), "aim": (1, 2)}
    assert (described.goal_in("tutorial"), described.bounds_in("boss")) == (described.goal, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("contexts.a = {}", "contexts.a: give a catch_rate"),
        (f"contexts.a = {{ measure = 'score', {RAMP} }}", "contexts.a: give a catch_rate"),
        ("contexts.a.ramp = { first = 1, last = 5, to = 45 }", "contexts.a: ramp.to is a catch"),
        ("contexts.a = { catch_rate = 0.2, ramp = { first = 5, last = 5, to = 1 } }", "must be below last"),
        ("contexts.a = { catch_rate = 0.2, ramp = { first = 1, last = 5, to = 60 } }", "ramp.to is a catch"),
        (RUNNER + "contexts.a = { target = 9, ramp = { first = 1, last = 5, to = 0 } }", "must be above 0"),
        ("contexts.a.knobs.sped.low = 2", "contexts.a.knobs.sped: the game has no such knob"),
        ("contexts.a.knobs.speed = {}", "give a low, a high or both"),
        ("contexts.a.knobs.speed.high = 7", r"speed: high \(7\) must be a number from 1.0 to 6.0"),
        ("contexts.a.knobs.speed = { low = 3, high = 2 }", "must not be above high"),
        ("contexts.a.knobs.bats.low = 1.5", "must be a whole number"),
        ("contexts.a.knobs.aim.high = 1", "must be one of 'poor'"),
        ('contexts.a.knobs.arena.high = "cave"', "no order"),
        ('knobs.x = { low = 0, high = 5, scale = "log" }', r"knobs.x: low \(0\) must be above 0"),
        ('knobs.x = { choices = [1, 2], scale = "log" }', "takes no scale"),
        ("goal.challenge_step = -1", "goal.challenge_step"),
    ],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(SparringError, match=message):
        game(text)


@pytest.mark.parametrize(
    ("keys", "is_logarithmic", "start"),
    [
        ({"high": 100.0, "scale": "log"}, True, 10),
        ({"high": 4.0, "scale": "log", "start": 3.5}, True, 3.5),
        ({"high": 999.0, "scale": "linear", "start": 2}, False, 2),
        ({"high": 300.0}, True, 150.5),
        ({"high": 299.0}, False, 150),
        ({"high": 999.0, "start": 500}, False, 500),
        ({"high": 30.0, "start": 2}, True, 2),
    ],
)
def test_a_knobs_scale(keys, is_logarithmic, start):
    axis = Knob(low=1.0, **keys).axis("x")
    assert (axis.is_logarithmic, axis.start) == (is_logarithmic, start)


def test_a_stated_scale_changes_the_version_and_contexts_do_not(tmp_path):
    def version(text):
        (tmp_path / "game.toml").write_text(text)
        return read_game(tmp_path / "game.toml").version

    assert version(GAME) == version(GAME + "contexts.a.knobs.speed.high = 2")
    assert version(GAME) != version(GAME.replace("6.0 }", '6.0, scale = "log" }'))
