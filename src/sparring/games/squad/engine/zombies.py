"""Whom a zombie goes for, and which way."""

import math

from sparring.core.arrays import Floats
from sparring.games.squad.engine.field import (
    HEIGHT,
    SHAMBLE,
    WIDTH,
    Field,
    State,
    ahead,
    apart,
    nearest,
    open_ways,
)
from sparring.simulators.kernels.batch import (
    DX,
    DY,
    FIRST_SCRIPT,
    HUNTER,
    NETWORK,
    STAY,
    STEERED,
    Record,
    opposite,
)
from sparring.simulators.kernels.choosing import score_as_network
from sparring.simulators.kernels.decorators import inlined
from sparring.simulators.kernels.rng import draw_best, first_best, uniform

SCRIPTS = ("random", "followers")
FOLLOWER = FIRST_SCRIPT + 1
INPUTS, HIDDEN = 4, 5
TERMS = ("chase", "single_out", "spread", "reverse", "surge", "whim")
CROWDED = 3  # cells within which another zombie counts as close
SMELL = 8  # and within which a healer is noticed


@inlined
def prey_of(field: Field, state: State, zombie: Record) -> int:
    """The nearest of those who have just healed or, without any, the nearest of all."""
    found, least = 0, math.inf
    for index in range(len(state.squad)):
        soldier = state.squad[index]
        distance = apart(soldier, zombie.x, zombie.y)
        if distance > SMELL or state.now.step - soldier.healed_at > field.rules.grudge:
            distance += WIDTH + HEIGHT
        if soldier.health > 0 and distance < least:
            found, least = index, distance
    return found


@inlined
def zombie_move(state: State, brain: Floats, index: int) -> int:
    zombie, tag, scores = state.zombies[index], int(brain[0]), state.scores[:STAY]
    prey = state.squad[zombie.target]
    if tag == STEERED:
        return int(brain[1]) & 7 if open_ways(zombie) >> (int(brain[1]) & 7) & 1 else STAY
    for move in range(STAY):
        scores[move] = 0.0 if open_ways(zombie) >> move & 1 else -math.inf
    if tag == NETWORK:
        score_as_network(brain[1:], sense(state, index), HIDDEN, scores)
        return first_best(scores)
    if tag == HUNTER:
        _score_as_hunter(state, brain[1:], index)
        return first_best(scores)
    if tag == FOLLOWER:
        for move in range(STAY):
            scores[move] += (prey.x - zombie.x) * DX[move] + (prey.y - zombie.y) * DY[move]
    return draw_best(scores, state.rng)


@inlined
def _neighbour(state: State, index: int) -> int:
    """The last zombie senses itself."""
    other = nearest(state.zombies, state.zombies[index].x, state.zombies[index].y, index)[0]
    return index if other < 0 else other


@inlined
def sense(state: State, index: int) -> tuple[float, ...]:
    """The offsets of its prey and of the nearest other zombie, each from 0 to 1."""
    zombie, other = state.zombies[index], state.zombies[_neighbour(state, index)]
    prey = state.squad[zombie.target]
    return (
        0.5 * ((prey.x - zombie.x) / WIDTH + 1),
        0.5 * ((prey.y - zombie.y) / HEIGHT + 1),
        0.5 * ((other.x - zombie.x) / WIDTH + 1),
        0.5 * ((other.y - zombie.y) / HEIGHT + 1),
    )


@inlined
def _score_as_hunter(state: State, weights: Floats, index: int) -> None:
    zombie, other = state.zombies[index], state.zombies[_neighbour(state, index)]
    crowding = max(0.0, 1 - apart(other, zombie.x, zombie.y) / CROWDED)
    for move in range(STAY):
        chase = _closing(zombie, move, state.squad[zombie.target])
        terms = (
            chase,
            _closing(zombie, move, state.squad[0]),
            -_closing(zombie, move, other) * crowding,
            1.0 if move == opposite(zombie.heading) else 0.0,
            state.now.mood * chase,
            uniform(state.rng),
        )
        for term in range(len(terms)):
            state.scores[move] += weights[term] * terms[term]


@inlined
def _closing(zombie: Record, move: int, goal: Record) -> float:
    x, y = ahead(zombie, move, SHAMBLE)
    return (apart(goal, zombie.x, zombie.y) - apart(goal, x, y)) / SHAMBLE
