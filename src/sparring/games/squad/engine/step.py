"""The rules. The marine acts first, then each ally, then each zombie."""

import numpy as np

from sparring.core.arrays import Floats, Seeds
from sparring.core.round import CAUGHT, TIMEOUT, UNKNOWN, WON
from sparring.games.squad.engine import field as constants
from sparring.games.squad.engine.field import (
    HEIGHT,
    IDLE,
    LONG_AGO,
    PACK,
    SHOOT,
    TICK,
    WIDTH,
    Field,
    State,
    ahead,
    apart,
    nearest,
    open_ways,
)
from sparring.games.squad.engine.soldiers import FULL, POSTS_X, POSTS_Y, ally_move, open_actions, perform
from sparring.games.squad.engine.zombies import prey_of, zombie_move
from sparring.simulators.kernels.batch import RIGHT, STAY, Record
from sparring.simulators.kernels.decorators import inlined
from sparring.simulators.kernels.rng import uniform

START_X, SAFE = 3.0, 10  # the marine's, and the width that no pack starts in
GRAIN = 16  # zombies' places are whole sixteenths, so they are exact in a log
JAWS, KILL_POINTS = 1.0, 10


@inlined
def start(state: State, seed: np.uint64) -> None:
    start_squad(state, seed, START_X)
    for first in range(0, len(state.zombies), PACK):
        x, y = _between(SAFE, WIDTH - 2, state.rng), _between(2, HEIGHT - 2, state.rng)
        for zombie in state.zombies[first : first + PACK]:
            place_zombie(zombie, x + _between(-1, 1, state.rng), y + _between(-1, 1, state.rng))


@inlined
def start_squad(state: State, seed: np.uint64, x: float) -> None:
    now = state.now
    state.marine_rng[0], state.rng[0] = seed, ~seed
    state.visits[:] = 0
    state.decisions[:] = 0
    now.step = now.score = now.still = 0
    now.outcome, now.mood = UNKNOWN, 2 * uniform(state.rng) - 1
    for index in range(len(state.squad)):
        place_soldier(state.squad[index], x + POSTS_X[index], HEIGHT / 2 + POSTS_Y[index])


@inlined
def place_soldier(soldier: Record, x: float, y: float) -> None:
    _place(soldier, x, y)
    soldier.heading, soldier.action, soldier.critical, soldier.crossfire = RIGHT, IDLE, 0, 0
    soldier.healed_at, soldier.last_action = LONG_AGO, IDLE


@inlined
def place_zombie(zombie: Record, x: float, y: float) -> None:
    _place(zombie, x, y)
    zombie.heading, zombie.awake, zombie.bit_at, zombie.closed = STAY, 0, LONG_AGO, 0


@inlined
def _place(body: Record, x: float, y: float) -> None:
    body.x, body.y, body.health, body.ready_at, body.target = x, y, FULL, 0, 0


@inlined
def _between(low: int, high: int, rng: Seeds) -> float:
    return low + int(uniform(rng) * ((high - low) * GRAIN + 1)) / GRAIN


@inlined
def legal_moves(field: Field, state: State) -> int:
    """The marine's, as bits. Doing nothing always is."""
    return open_ways(state.squad[0]) | open_actions(field, state, 0) << SHOOT


@inlined
def step(field: Field, state: State, brains: Floats, move: int) -> None:
    now = state.now
    state.moves[now.step] = move
    squads_turn(field, state, move)
    alive = 0
    for index in range(len(state.zombies)):
        if state.zombies[index].health > 0:
            alive += 1
            zombies_turn(field, state, brains[index], index)
    now.step += 1
    now.score = KILL_POINTS * (len(state.zombies) - alive)
    if now.step % TICK == 0:
        for zombie in state.zombies:
            state.visits[int(zombie.y) * WIDTH + int(zombie.x)] += zombie.health > 0
    if state.squad[0].health <= 0:
        now.outcome = CAUGHT
    elif not alive:
        now.outcome = WON
    elif now.step == constants.TIMEOUT:
        now.outcome = TIMEOUT


@inlined
def squads_turn(field: Field, state: State, move: int) -> None:
    now, legal = state.now, legal_moves(field, state)
    move = move if legal >> move & 1 else IDLE
    now.still = now.still + 1 if move >= SHOOT else 0
    if SHOOT <= move < IDLE:
        state.decisions[legal >> SHOOT, move - SHOOT] += 1
    perform(field, state, 0, move)
    for index in range(1, len(state.squad)):
        perform(
            field, state, index, ally_move(field, state, index) if state.squad[index].health > 0 else IDLE
        )


@inlined
def zombies_turn(field: Field, state: State, brain: Floats, index: int) -> None:
    zombie, rules, now = state.zombies[index], field.rules, state.now
    zombie.awake = zombie.awake or nearest(state.squad, zombie.x, zombie.y, -1)[1] <= rules.sight
    if not zombie.awake:
        return
    zombie.target = prey_of(field, state, zombie)
    prey = state.squad[zombie.target]
    if apart(prey, zombie.x, zombie.y) > JAWS:
        zombie.heading = zombie_move(state, brain, index)
        x, y = ahead(zombie, zombie.heading, rules.shamble)
        zombie.closed += abs(zombie.x - prey.x) + abs(zombie.y - prey.y) - abs(x - prey.x) - abs(y - prey.y)
        zombie.x, zombie.y = x, y
    elif zombie.ready_at <= now.step:
        zombie.ready_at, zombie.bit_at = now.step + rules.recovery, now.step
        damage = rules.bite * (1 + (uniform(state.rng) < rules.critical))
        prey.health -= damage if zombie.target else damage / rules.armour
