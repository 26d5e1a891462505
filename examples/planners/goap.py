"""Goal-oriented action planning, steered by a personality: python goap.py.

The planner finds the cheapest way to a goal. The personality sets only the costs, so it changes which plan
wins and never whether there is one.
"""

import heapq
from pathlib import Path

import sparring
from sparring.store import Store

# The world is a set of facts. Each action needs some, adds some and removes some.
ACTIONS = {
    "goto": (set(), {"near"}, set()),
    "reload": ({"ammo"}, {"loaded"}, {"ammo"}),
    "shoot": ({"loaded"}, {"zombie_dead"}, {"loaded"}),
    "melee": ({"near", "knife"}, {"zombie_dead"}, set()),
    "heal": ({"near", "zombie_dead", "medkit"}, {"ally_safe"}, {"medkit"}),
    "carry": ({"near", "zombie_dead"}, {"ally_safe"}, {"near"}),
}
START, GOAL = {"ammo", "knife", "medkit"}, {"zombie_dead", "ally_safe"}


def cost(personality, action):
    """Fixed actions weigh 1, so they are the cheapest. One that weighs 0 is a last resort."""
    return 1 / max(personality.get(action, 0), 1e-6)


def plan(personality, facts=START, goal=GOAL):
    """The cheapest list of actions that reaches the goal, or None. This is Dijkstra's search."""
    frontier, seen = [(0, [], frozenset(facts))], set()
    while frontier:
        spent, steps, facts = heapq.heappop(frontier)
        if goal <= facts:
            return steps
        if facts in seen:
            continue
        seen.add(facts)
        for action, (needs, adds, removes) in ACTIONS.items():
            if needs <= facts:
                after = (facts - removes) | adds
                heapq.heappush(frontier, (spent + cost(personality, action), [*steps, action], after))
    return None


if __name__ == "__main__":
    director = sparring.Director.open(Path(__file__).with_name("rescue.toml"), data=Store(None))
    medic = director.next_round("ann").personalities["medic"]
    brawler = {**medic, "shoot": 0, "melee": 0.6, "carry": 0.4}
    print("Sparring's medic:", *plan(medic))
    print("A brawler:", *plan(brawler))
    print("A brawler with no knife:", *plan(brawler, START - {"knife"}))
