"""The endless mode's rules. The squad and the zombies take their turns as ever, but zombies keep arriving."""

from typing import NamedTuple

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.round import CAUGHT
from sparring.games.squad.engine.field import (
    HEIGHT,
    IDLE,
    RADIUS,
    WIDTH,
    Field,
    State,
    apart,
    nearest,
    one_of,
)
from sparring.games.squad.engine.marines import bot_move
from sparring.games.squad.engine.soldiers import FULL, way_to
from sparring.games.squad.engine.step import (
    place_soldier,
    place_zombie,
    squads_turn,
    start_squad,
    zombies_turn,
)
from sparring.simulators.kernels.batch import Record, records
from sparring.simulators.kernels.decorators import inlined, kernel
from sparring.simulators.kernels.rng import uniform

HORDE = 48  # zombies on the field at once, at most
FAR = 10.0  # cells from the marine: none arrives nearer
CLOSE = 5.0  # and one within this many is close
MEND, RELIEF = 2.25, 4  # in a rest: health a step, and steps between reinforcements
HOME = 1.0  # cells from the middle, where a bot waits


class Flow(NamedTuple):
    """What pacing decides for a step."""

    arrivals: float  # zombies a step
    is_resting: bool


def blank_siege() -> Record:
    """`due` is the part of a zombie that is owed, and `numbers` say which arrival each zombie is.

    `bitten` is the damage to the marine and to the allies in the last step.
    """
    return records(1, due=float, arrived=int, numbers=(int, HORDE), kills=int, close=int, bitten=(float, 2))


@kernel
def start_siege(states: State, seed: np.uint64) -> None:
    """For blank states, in which no zombie is alive."""
    start_squad(one_of(states, 0), seed, WIDTH / 2)


@kernel
def step_siege(field: Field, states: State, sieges: Record, brain: Floats, flow: Flow, move: int) -> None:
    state, siege = one_of(states, 0), sieges[0]
    marine, alive = state.squad[0], _count_within(state, np.inf)
    squads_turn(field, state, move)
    siege.kills += alive - _count_within(state, np.inf)
    own, allies = marine.health, _allies_health(state)
    for index in range(len(state.zombies)):
        if state.zombies[index].health > 0:
            zombies_turn(field, state, brain, index)
    siege.bitten[0], siege.bitten[1] = own - max(marine.health, 0.0), allies - _allies_health(state)
    siege.close = _count_within(state, CLOSE)
    state.now.step += 1
    if marine.health <= 0:
        state.now.outcome = CAUGHT
        return
    siege.due += flow.arrivals
    while siege.due >= 1:
        siege.due -= 1
        _arrive(state, siege)
    if flow.is_resting:
        _recover(state)


@inlined
def _count_within(state: State, distance: float) -> int:
    marine, count = state.squad[0], 0
    for zombie in state.zombies:
        count += zombie.health > 0 and apart(zombie, marine.x, marine.y) <= distance
    return count


@inlined
def _allies_health(state: State) -> float:
    total = 0.0
    for ally in state.squad[1:]:
        total += max(ally.health, 0.0)
    return total


@inlined
def _arrive(state: State, siege: Record) -> None:
    """In place of the oldest of the dead, so that each lies a while. With no room, nobody comes."""
    place = -1
    for index in range(HORDE):
        if state.zombies[index].health <= 0 and (place < 0 or siege.numbers[index] < siege.numbers[place]):
            place = index
    if place >= 0:
        x, y = _on_the_edge(state)
        place_zombie(state.zombies[place], x, y)
        siege.arrived += 1
        state.zombies[place].awake, siege.numbers[place] = 1, siege.arrived


@inlined
def _on_the_edge(state: State) -> tuple[float, float]:
    """On any side alike, but far from the marine."""
    while True:
        side, along = int(4 * uniform(state.rng)), uniform(state.rng)
        across, down = (along, float(side)) if side < 2 else (side - 2.0, along)
        x, y = RADIUS + across * (WIDTH - 2 * RADIUS), RADIUS + down * (HEIGHT - 2 * RADIUS)
        if apart(state.squad[0], x, y) >= FAR:
            return x, y


@inlined
def _recover(state: State) -> None:
    """The living mend, and one fallen ally at a time is replaced from the nearer side."""
    marine, is_relieving = state.squad[0], state.now.step % RELIEF == 0
    for soldier in state.squad:
        if soldier.health > 0:
            soldier.health = min(FULL, soldier.health + MEND)
        elif is_relieving:
            place_soldier(soldier, RADIUS if marine.x < WIDTH / 2 else WIDTH - RADIUS, marine.y)
            is_relieving = False


@kernel
def guard_move(field: Field, states: State, bot: int) -> int:
    """A bot fights what is close as it always does, and otherwise waits in the middle."""
    state = one_of(states, 0)
    marine = state.squad[0]
    if nearest(state.zombies, marine.x, marine.y, -1)[1] <= CLOSE:
        return bot_move(field, state, bot)
    return way_to(marine, WIDTH / 2, HEIGHT / 2) if apart(marine, WIDTH / 2, HEIGHT / 2) > HOME else IDLE
