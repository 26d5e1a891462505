"""What the marine and the allies can do, and how those with a personality choose."""

from sparring.core.arrays import Floats, Seeds
from sparring.games.squad.engine.field import (
    ACTIONS,
    HEAL,
    IDLE,
    MELEE,
    SHOOT,
    WALK,
    Field,
    State,
    ahead,
    apart,
    inside,
    nearest,
)
from sparring.simulators.kernels.batch import DOWN, LEFT, RIGHT, UP, Record
from sparring.simulators.kernels.decorators import inlined
from sparring.simulators.kernels.rng import draw, uniform

FULL, ARM = 100.0, 0.9  # health; and how near a lunge comes
# Where each ally keeps, from the marine.
POSTS_X, POSTS_Y = (0.0, 1.25, 0.5, 0.5, -1.0, -1.0), (0.0, 0.0, -1.25, 1.25, -0.75, 0.75)
AT_POST, LEASH = 0.5, 3.0


@inlined
def patient_of(field: Field, state: State, index: int) -> int:
    """The worst hurt within reach, who may be the healer, or -1."""
    healer, found, least = state.squad[index], -1, FULL
    for other in range(len(state.squad)):
        one = state.squad[other]
        if 0 < one.health < least and apart(one, healer.x, healer.y) <= field.rules.reach:
            found, least = other, one.health
    return found


@inlined
def open_actions(field: Field, state: State, index: int) -> int:
    """A bit for each of ACTIONS. They are open only to one who is ready, with a zombie within reach."""
    soldier = state.squad[index]
    if soldier.ready_at > state.now.step or not is_engaged(field, state, soldier):
        return 0
    return 3 + 4 * (patient_of(field, state, index) >= 0)


@inlined
def is_engaged(field: Field, state: State, soldier: Record) -> bool:
    return nearest(state.zombies, soldier.x, soldier.y, -1)[1] <= field.rules.reach


@inlined
def choose_action(personality: Floats, actions: int, scores: Floats, rng: Seeds) -> int:
    """In proportion to weight among those open, or evenly if they all weigh nothing."""
    total = 0.0
    for action in range(len(ACTIONS)):
        total += personality[action] * (actions >> action & 1)
    for action in range(len(ACTIONS)):
        scores[action] = (personality[action] if total else 1.0) * (actions >> action & 1)
    return SHOOT + draw(scores[: len(ACTIONS)], rng)


@inlined
def way_to(soldier: Record, x: float, y: float) -> int:
    """Along the axis on which it is further."""
    if abs(x - soldier.x) > abs(y - soldier.y):
        return RIGHT if x > soldier.x else LEFT
    return DOWN if y > soldier.y else UP


@inlined
def ally_move(field: Field, state: State, index: int) -> int:
    """Act when that is open, and otherwise keep by the marine. One who has strayed comes back first."""
    ally, marine, actions = state.squad[index], state.squad[0], open_actions(field, state, index)
    if actions and apart(ally, marine.x, marine.y) <= LEASH:
        return choose_action(field.allies[index - 1], actions, state.scores, state.rng)
    x, y = inside(marine.x + POSTS_X[index], marine.y + POSTS_Y[index])
    return way_to(ally, x, y) if apart(ally, x, y) > AT_POST else IDLE


@inlined
def perform(field: Field, state: State, index: int, move: int) -> None:
    """An action must be open."""
    soldier, rules = state.squad[index], field.rules
    soldier.action, soldier.critical, soldier.crossfire = move, 0, 0
    if move < SHOOT:
        soldier.x, soldier.y = ahead(soldier, move, WALK)
        soldier.heading = move
    if move < SHOOT or move == IDLE:
        return
    soldier.ready_at, strength = state.now.step + rules.recovery, 1.0 if index else rules.marine
    soldier.last_action = move
    if move == HEAL:
        soldier.target, soldier.healed_at = patient_of(field, state, index), state.now.step
        patient = state.squad[soldier.target]
        patient.health = min(FULL, patient.health + strength * rules.heal)
        return
    soldier.target, distance = nearest(state.zombies, soldier.x, soldier.y, -1)
    zombie = state.zombies[soldier.target]
    if move == MELEE and distance > ARM:
        soldier.x = zombie.x + (soldier.x - zombie.x) * ARM / distance
        soldier.y = zombie.y + (soldier.y - zombie.y) * ARM / distance
    for other in state.zombies:
        if apart(other, zombie.x, zombie.y) <= (rules.melee_noise if move == MELEE else rules.shot_noise):
            other.awake = 1
    marine, soldier.critical = state.squad[0], uniform(state.rng) < rules.critical
    strength *= 1 + (move == MELEE)
    if index and marine.ready_at > state.now.step and marine.last_action == SHOOT + MELEE - move:
        strength, soldier.crossfire = rules.crossfire, 1
    zombie.health -= strength * rules.shot * (1 + soldier.critical)
