"""Cowley's whole tree: every path of the player against every joint future of the ghosts."""

import math
from collections import Counter
from itertools import combinations, product

from plain.rules import BACK


def walks(round, ghost, depth):
    """Each way that one ghost may wander, as (its places from now on, the chance of that)."""
    found = [([ghost.place], ghost.heading, 1)]
    for ahead in range(1, depth + 1):
        longer = []
        for places, heading, chance in found:
            exits = round.ghost_exits(places[-1], heading, ghost.scared >= ahead)
            if ghost.resting >= ahead or not round.is_due(ghost, ahead) or not exits:
                exits = {heading: places[-1]}
            longer += [([*places, there], move, chance / len(exits)) for move, there in exits.items()]
        found = longer
    return [(places, chance) for places, _, chance in found]


def paths(round, first, depth):
    found = [[(first, round.grid.exits(round.player).get(first, round.player))]]
    for _ in range(depth - 1):
        found = [[*path, step] for path in found for step in round.grid.exits(path[-1][1]).items()]
    return found


def along(round, path, future):
    """The discounted features of one path in one future."""
    grid, total, food, heading, pilled = round.grid, Counter(), set(round.food), round.heading, False
    for ahead, (move, here) in enumerate(path, 1):
        eats = bool(move) and here in food
        food.discard(here if move else None)
        pilled |= eats and here in round.pills
        threats, prey = [], []
        for ghost, places in zip(round.ghosts, future, strict=True):
            if ghost.resting < ahead:
                apart = grid.distance(here, places[ahead])
                ways = [
                    way
                    for way, there in grid.exits(here).items()
                    if grid.distance(there, places[ahead]) < apart
                ]
                sighting = 2 / (2 + apart), ways[:1], places[ahead - 1 : ahead + 1].count(here)
                (prey if pilled or ghost.scared >= ahead else threats).append(sighting)
        in_view = {place: grid.distance(here, place) for place in grid.by_distance(here)[:128]}
        to_pill = min((in_view[place] for place in round.pills if place in in_view), default=math.inf)
        step = {
            "dots": eats and here in round.pellets,
            "pills": eats and here in round.pills,
            "reversals": bool(move) and move == BACK[heading],
            "dot_density": sum((1 + in_view[place]) ** -2 for place in round.pellets if place in in_view),
            "pill_potential": sum(one[0] for one in threats) / (1 + to_pill),
            "threat": sum(one[0] for one in threats),
            "threat_spread": sum(a[0] * b[0] for a, b in combinations(threats, 2) if a[1] != b[1]),
            "lives_lost": sum(one[2] for one in threats) / round.lives,
            "prey": sum(one[0] for one in prey),
            "prey_bunch": sum(a[0] * b[0] for a, b in combinations(prey, 2)),
            "prey_eaten": sum(one[2] for one in prey),
        }
        total.update({name: 0.85 ** (ahead - 1) * value for name, value in step.items()})
        heading = move or heading
    return total


def utilities(round, weights, depth):
    """By first move, the expected utility of the best path."""
    futures = [
        ([places for places, _ in joint], math.prod(chance for _, chance in joint))
        for joint in product(*(walks(round, ghost, depth) for ghost in round.ghosts))
    ]

    def expected(path):
        return sum(
            chance * weights[name] * value
            for future, chance in futures
            for name, value in along(round, path, future).items()
        )

    return {
        first: max(map(expected, paths(round, first, depth)))
        for first in [*round.grid.exits(round.player), None]
    }
