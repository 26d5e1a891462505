"""A hierarchical task network, steered by a personality: python htn.py.

A task has several methods. Where a plain planner tries them in a fixed order, this one picks by weight among
those whose preconditions hold, so its plans vary and lean the way that the personality does.
"""

import random
import sys
from pathlib import Path

import sparring
from sparring.store import Store

sys.path.append(str(Path(__file__).parent / "../../clients/python"))  # in your game, copy the file instead

from sparring_client import pick

# The world is a set of facts. Each action adds some and removes some.
ACTIONS = {
    "goto": ({"near"}, {"far"}),
    "reload": ({"loaded"}, {"ammo", "empty"}),
    "shoot": ({"zombie_dead", "empty"}, {"loaded"}),
    "melee": ({"zombie_dead"}, set()),
    "heal": ({"ally_safe"}, {"medkit"}),
    "carry": ({"ally_safe", "far"}, {"near"}),
}
# A method needs some facts and gives subtasks. Named after an action, it has that action's weight; the rest
# weigh 0, which is enough where no other method applies.
TASKS = {
    "rescue": {"in order": (set(), ["fight", "help"])},
    "fight": {"shoot": (set(), ["arm", "shoot"]), "melee": ({"knife"}, ["approach", "melee"])},
    "help": {"heal": ({"medkit"}, ["approach", "heal"]), "carry": (set(), ["approach", "carry"])},
    "arm": {"ready": ({"loaded"}, []), "reload": ({"ammo", "empty"}, ["reload"])},
    "approach": {"there": ({"near"}, []), "goto": ({"far"}, ["goto"])},
}
START = {"ammo", "knife", "medkit", "empty", "far"}


def plan(personality, facts=START, tasks=("rescue",), dice=random):
    """A list of actions that does the tasks, or None."""
    if not tasks:
        return []
    task, *later = tasks
    if task in ACTIONS:
        adds, removes = ACTIONS[task]
        rest = plan(personality, (facts - removes) | adds, later, dice)
        return None if rest is None else [task, *rest]
    methods = [name for name, (needs, _) in TASKS[task].items() if needs <= facts]
    while method := pick(personality, methods, dice.random()):
        steps = plan(personality, facts, [*TASKS[task][method][1], *later], dice)
        if steps is not None:
            return steps
        methods.remove(method)  # a dead end, so pick again among the others
    return None


if __name__ == "__main__":
    director = sparring.Director.open(Path(__file__).with_name("rescue.toml"), data=Store(None))
    medic = director.next_round("ann").personalities["medic"]
    brawler = {**medic, "shoot": 0, "melee": 0.6, "carry": 0.4}
    for name, personality in {"Sparring's medic": medic, "A brawler": brawler}.items():
        for _ in range(4):
            print(f"{name}:", *plan(personality))
