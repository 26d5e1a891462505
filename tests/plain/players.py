"""The bots and the twin."""

import math
from copy import copy
from dataclasses import replace
from functools import partial

from plain.rules import BACK, FAR


def in_sight(round, move, places):
    return next(
        (far for far, place in enumerate(round.grid.ray(round.player, move), 1) if place in places), FAR
    )


def threats_in_sight(round):
    places = {ghost.place for ghost in round.threats}
    return {move: in_sight(round, move, places) for move in round.grid.exits(round.player)}


def costs(round):
    def cost(place):
        return {0: 100, 1: 50}.get(round.threat_distance(place), 0 if place in round.food else 10)

    return {move: cost(place) for move, place in round.grid.exits(round.player).items()}


def cost_based(round):
    return round.player_rng.draw_best({move: -cost for move, cost in costs(round).items()})


def rule_based(round):
    if set(costs(round).values()) != {10}:
        return cost_based(round)
    return round.player_rng.draw({move: 1 / in_sight(round, move, round.food) for move in costs(round)})


def advanced(round):
    seen, length = threats_in_sight(round), max(round.grid.width, round.grid.height)
    if min(seen.values()) == FAR:
        return rule_based(round)
    return round.player_rng.draw({move: min(far, length) for move, far in seen.items()})


def nearest_prey(round):
    prey = [ghost.place for ghost in round.ghosts if ghost.scared]
    place = min(prey, key=partial(round.grid.distance, round.player), default=None)
    return place, round.grid.distance(round.player, place)


def styled(round, chase_range, company):
    grid, here = round.grid, round.player
    wants_pill = sum(grid.distance(here, ghost.place) <= 9 for ghost in round.threats) >= company
    target, to_prey = nearest_prey(round)
    if to_prey > chase_range:
        wanted = (round.food if wants_pill else round.pellets) or round.pills
        target = next(place for place in grid.by_distance(here) if place in wanted)
    scores = {}
    for move, there in grid.exits(here).items():
        scores[move] = (
            grid.distance(here, target)
            - grid.distance(there, target)
            - 4 * max(0, 3 - round.threat_distance(there))
            - 3.5 * (there in round.pills and not wants_pill and there != target)
            + 2.2 * round.player_rng.uniform()
            - 0.8 * (move == BACK[round.heading])
        )
    return max(scores, key=scores.get)


BOTS = {
    "random": lambda round: round.player_rng.draw_best(dict.fromkeys(round.grid.exits(round.player), 0)),
    "cost-based": cost_based,
    "rule-based": rule_based,
    "advanced": advanced,
    "conqueror": partial(styled, chase_range=FAR - 1, company=3),
    "manager": partial(styled, chase_range=5, company=1),
    "wanderer": partial(styled, chase_range=0, company=0),
}


def safe_run(round, first):
    """Outward by shortest paths, through cells that no threat can have reached."""
    front, steps = {first}, 0
    while steps < 12:
        ghost_moves = math.ceil((steps + 1) / round.rules.ghost_period)
        front = {place for place in front if round.threat_distance(place) > ghost_moves}
        if not front:
            break
        steps += 1
        beside = {there for place in front for there in round.grid.exits(place).values()}
        front = {there for there in beside if round.grid.distance(round.player, there) == steps + 1}
    return steps


def features(round, delay):
    """By legal move, with None for standing still."""
    round = copy(round)
    round.ghosts = [replace(ghost, place=[*ghost.past, ghost.place][-1 - delay]) for ghost in round.ghosts]
    distance, here, exits = round.grid.distance, round.player, round.grid.exits(round.player)
    threat_now, seen = round.threat_distance(here), threats_in_sight(round)
    pressed, watched = threat_now <= 5, min(seen.values()) < FAR
    to_food = min(distance(here, place) for place in round.food)
    searching = not watched and threat_now > 2 and to_food > 1
    prey, to_prey = nearest_prey(round)

    described = {}
    for move, there in {**exits, None: here}.items():
        stay, reverse, food = move is None, bool(move) and move == BACK[round.heading], there in round.food
        threat, threat_seen = round.threat_distance(there), seen.get(move, FAR)
        food_seen = in_sight(round, move, round.food) if searching and move else FAR
        towards_food = to_food > 1 and min(distance(there, place) for place in round.food) < to_food
        towards_prey = distance(there, prey) < to_prey
        run = safe_run(round, there) if threat_now <= 14 and move else 12
        described[move] = {
            "stay": stay,
            "stay_on": stay and round.still > 0,
            "stay_at_wall": stay and bool(round.heading) and round.heading not in exits,
            "stay_when_pressed": stay and pressed,
            "keep_going": bool(move) and move == round.heading,
            "reverse": reverse,
            "reverse_again": reverse and round.run < 2,
            "reverse_after_stopping": reverse and round.still > 0,
            "reverse_when_pressed": reverse and pressed,
            "food": food,
            "food_when_pressed": food and pressed,
            "food_when_watched": food and watched,
            "pill": there in round.pills,
            "pill_when_pressed": there in round.pills and pressed,
            "towards_food": towards_food,
            "towards_food_when_pressed": towards_food and pressed,
            "food_in_sight": food_seen < FAR,
            "food_in_sight_distance": math.log(food_seen) * (food_seen < FAR),
            "onto_threat": threat == 0,
            **{f"within_{cells}": threat <= cells for cells in (1, 2, 3)},
            "within_1_when_watched": threat <= 1 and watched,
            "threat_in_sight": threat_seen < FAR,
            "threat_in_sight_distance": math.log(threat_seen) * (threat_seen < FAR),
            "away_from_threat": 3 * (threat - threat_now) / (2 + threat_now),
            "away_when_pressed": (threat - threat_now) * pressed,
            "cut_off": run < 6,
            "trapped": run < 12,
            "cramped": 1 - run / 12,
            "towards_near_prey": towards_prey and to_prey <= 5,
            "towards_far_prey": towards_prey and to_prey > 5,
        }
    return described


def twin(round, weights, lapses, delay):
    slips, coasts = lapses[2:] if round.threat_distance(round.player) <= 5 else lapses[:2]
    attention, exits = round.player_rng.uniform(), round.grid.exits(round.player)
    if attention < coasts:
        return None if round.still else round.heading
    if attention < coasts + slips:
        return round.player_rng.draw(dict.fromkeys(exits, 1))
    odds = {
        move: math.exp(sum(weights[name] * one[name] for name in one))
        for move, one in features(round, delay).items()
    }
    return round.player_rng.draw(odds)
