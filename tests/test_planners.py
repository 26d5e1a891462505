"""Personalities steer the example planners."""

import random
import runpy
from itertools import product
from pathlib import Path

import pytest

from sparring import Director
from sparring.store import Store

FOLDER = Path(__file__).parents[1] / "examples/planners"
GOAP, HTN = (runpy.run_path(str(FOLDER / name)) for name in ("goap.py", "htn.py"))
START = HTN["START"]
EVEN = {"shoot": 0.25, "melee": 0.25, "heal": 0.25, "carry": 0.25, "goto": 1, "reload": 1}


def goap_plans(personality, facts=START):
    return [GOAP["plan"](personality, facts)]


def htn_plans(personality, facts=START):
    dice = random.Random(0)
    return [HTN["plan"](personality, facts, dice=dice) for _ in range(400)]


both = pytest.mark.parametrize("plans", [goap_plans, htn_plans])


def share(action, plans):
    return sum(action in plan for plan in plans) / len(plans)


def is_valid(plan, facts=START):
    """Both planners answer to GOAP's rules, which state every action's preconditions."""
    for action in plan:
        needs, adds, removes = GOAP["ACTIONS"][action]
        if not needs <= facts:
            return False
        facts = (facts - removes) | adds
    return GOAP["GOAL"] <= facts


@both
def test_a_valid_plan_is_found_whenever_there_is_one(plans):
    dice = random.Random(0)
    for chosen in product(["ammo", ""], ["knife", ""], ["medkit", ""], ["loaded", "empty"], ["near", "far"]):
        facts = set(chosen) - {""}
        for personality in (EVEN, {}, {action: dice.choice([0, 0.1, 1]) for action in EVEN}):
            found = plans(personality, facts)
            if facts & {"ammo", "loaded", "knife"}:
                assert all(plan and is_valid(plan, facts) for plan in found)
            else:
                assert found == [None] * len(found)


@both
@pytest.mark.parametrize("action", ["shoot", "melee", "heal", "carry"])
def test_a_heavier_action_is_planned_more(plans, action):
    light, heavy = (share(action, plans({**EVEN, action: weight})) for weight in (0.05, 0.95))
    assert light < 0.3 < 0.7 < heavy


def test_htn_methods_are_picked_in_proportion():
    assert share("shoot", htn_plans({**EVEN, "shoot": 0.6, "melee": 0.2})) == pytest.approx(0.75, abs=0.06)


@both
def test_an_action_that_weighs_nothing_is_a_last_resort(plans):
    personality = {**EVEN, "melee": 0, "shoot": 0.0001}
    assert share("melee", plans(personality)) == 0
    assert share("melee", plans(personality, START - {"ammo"})) == 1


@both
def test_fixed_actions_are_planned_only_as_needed(plans):
    gunner = {**EVEN, "melee": 0, "carry": 0}
    assert {tuple(sorted(plan)) for plan in plans(gunner)} == {("goto", "heal", "reload", "shoot")}
    assert {tuple(plan) for plan in plans(gunner, {"near", "loaded", "ammo", "medkit"})} == {
        ("shoot", "heal")
    }


@both
def test_a_director_steers_the_plans_away_from_harm(plans):
    director, shooting = Director.open(FOLDER / "rescue.toml", data=Store(None)), []
    for _ in range(20):
        setup = director.next_round("ann")
        medic = setup.personalities["medic"]
        found = plans(medic)
        assert (medic["goto"], medic["reload"], all(map(is_valid, found))) == (1, 1, True)
        shooting.append(share("shoot", found))
        # Here gunfire draws more zombies.
        director.report(setup, duration=30, outcome="won", measures={"damage_taken": 10 * shooting[-1]})
    assert shooting[0] > 0.6
    assert sum(shooting[-5:]) / 5 < 0.3


@pytest.mark.parametrize(("name", "lines"), [("goap.py", 3), ("htn.py", 8)])
def test_each_example_prints_its_plans(name, lines, capsys):
    runpy.run_path(str(FOLDER / name), run_name="__main__")
    printed = [line.partition(": ")[2].split() for line in capsys.readouterr().out.splitlines()]
    assert [is_valid(plan) for plan in printed] == [True] * lines
