"""The field, its rules, and everything on it that changes. The marine is the first of the squad."""

import math
from typing import NamedTuple

import numpy as np

from sparring.core.arrays import Floats, Ints, Seeds
from sparring.simulators.kernels.batch import DX, DY, Record, records
from sparring.simulators.kernels.decorators import inlined, pasted

WIDTH, HEIGHT, RADIUS, TIMEOUT = 30, 22, 0.5, 400
ALLIES, PACKS, PACK = 5, 6, 4
ZOMBIES = PACKS * PACK
WALK, SHAMBLE, TICK = 0.5, 0.3125, 3  # cells a step; and the steps that a zombie takes to cross a cell

ACTIONS = ("shoot", "melee", "heal")
SHOOT, MELEE, HEAL, IDLE = range(4, 8)  # the marine's moves go on from the four directions
FEATURE_COUNT = 10


class Rules(NamedTuple):
    """Everybody starts with 100 health. Distances are in cells and times in steps."""

    reach: float = 3.5  # of a shot, a lunge and a heal
    recovery: int = 4  # after an action or a bite
    shot: float = 5.0  # melee does double
    heal: float = 8.0
    bite: float = 17.0
    shamble: float = SHAMBLE  # a zombie's speed
    critical: float = 0.1  # the chance of double damage
    marine: float = 2.0  # times an ally's damage and healing
    armour: float = 6.0  # bites on the marine are divided by this
    crossfire: float = 8.0  # in shots: an ally's attack just after the marine has made one of the other kind
    sight: float = 3.5  # within which a zombie wakes by itself
    shot_noise: float = 3.5  # around the zombie hit, within which others wake
    melee_noise: float = 7.0
    grudge: int = 12  # for this long after healing, a healer is the first choice of zombies nearby


class Field(NamedTuple):
    rules: Rules
    allies: Floats  # [ally, action]
    marines: Floats  # [bot, action]


NOW = {"step": int, "outcome": int, "score": int, "still": int, "mood": float}
BODY = {"x": float, "y": float, "health": float, "heading": int, "ready_at": int, "target": int}
SOLDIER = {**BODY, "action": int, "critical": int, "crossfire": int, "healed_at": int, "last_action": int}
ZOMBIE = {**BODY, "awake": int, "bit_at": int, "closed": float}
LONG_AGO = -1_000


class State(NamedTuple):
    """One round or, with a first axis on all but the scratch space, many."""

    now: Record
    squad: Record
    zombies: Record
    visits: Ints  # [cell]
    moves: Ints  # [step]: the marine's
    decisions: Ints  # [actions open, as bits; action chosen]: the marine's
    marine_rng: Seeds
    rng: Seeds
    scores: Floats  # [move]: scratch space
    features: Floats  # [move, feature]: the same


def blank_states(count: int, zombies: int = ZOMBIES) -> State:
    return State(
        now=records(count, **NOW),
        squad=records((count, 1 + ALLIES), **SOLDIER),
        zombies=records((count, zombies), **ZOMBIE),
        visits=np.zeros((count, WIDTH * HEIGHT), np.uint32),
        moves=np.full((count, TIMEOUT), IDLE, np.int8),
        decisions=np.zeros((count, 2 ** len(ACTIONS), len(ACTIONS)), np.int64),
        marine_rng=np.zeros((count, 1), np.uint64),
        rng=np.zeros((count, 1), np.uint64),
        scores=np.zeros(IDLE + 1),
        features=np.zeros((IDLE + 1, FEATURE_COUNT)),
    )


@pasted
def one_of(states: State, index: int) -> State:
    return State(
        states.now[index],
        states.squad[index],
        states.zombies[index],
        states.visits[index],
        states.moves[index],
        states.decisions[index],
        states.marine_rng[index],
        states.rng[index],
        states.scores,
        states.features,
    )


@inlined
def apart(one: Record, x: float, y: float) -> float:
    return math.sqrt((one.x - x) * (one.x - x) + (one.y - y) * (one.y - y))


@inlined
def inside(x: float, y: float) -> tuple[float, float]:
    return min(max(x, RADIUS), WIDTH - RADIUS), min(max(y, RADIUS), HEIGHT - RADIUS)


@inlined
def ahead(body: Record, move: int, speed: float) -> tuple[float, float]:
    return inside(body.x + speed * DX[move], body.y + speed * DY[move])


@inlined
def open_ways(body: Record) -> int:
    """A bit for each of up, down, left and right."""
    ways = (body.y > RADIUS) + 2 * (body.y < HEIGHT - RADIUS)
    return int(ways + 4 * (body.x > RADIUS) + 8 * (body.x < WIDTH - RADIUS))


@inlined
def nearest(bodies: Record, x: float, y: float, but: int) -> tuple[int, float]:
    """The nearest of the living, other than number `but`, and how far off. With none: -1 and infinity."""
    found, least = -1, math.inf
    for index in range(len(bodies)):
        body = bodies[index]
        square = (body.x - x) * (body.x - x) + (body.y - y) * (body.y - y)
        if square < least and body.health > 0 and index != but:
            found, least = index, square
    return found, math.sqrt(least)
