"""The scripted marines, and what a twin notices about each move."""

from sparring.core.arrays import Floats
from sparring.core.simulator import Feature
from sparring.games.squad.engine.field import (
    HEAL,
    IDLE,
    MELEE,
    SHOOT,
    WALK,
    Field,
    State,
    ahead,
    apart,
    nearest,
)
from sparring.games.squad.engine.soldiers import choose_action, is_engaged, open_actions, way_to
from sparring.games.squad.engine.step import legal_moves
from sparring.simulators.kernels.batch import opposite
from sparring.simulators.kernels.choosing import COASTS, SLIPS, attention, slip, think
from sparring.simulators.kernels.decorators import inlined

# Weights for shooting, melee and healing. The game's `marine` option sets the first's.
BOTS = {
    "scripted": (0.5, 0.5, 0.5),
    "shooter": (1, 0.1, 0.1),
    "brawler": (0.1, 1, 0.1),
    "medic": (0.1, 0.1, 1),
}

FEATURES = (
    Feature("shoot", 3, 4),
    Feature("melee", 2, 4),
    Feature("heal", 2, 4),
    Feature("idle", -2, 4),
    Feature("idle_in_a_fight", 4, 6),
    Feature("keep_going", 1, 2),
    Feature("reverse", -0.5, 2),
    Feature("towards_zombie", 3, 4),
    Feature("straightest_to_zombie", 0.5, 4),
    Feature("towards_zombie_in_a_fight", -1, 3),
)
STYLES = {
    "Shooter": {"shoot": 5.0, "melee": 2.0, "heal": 2.0},
    "Brawler": {"shoot": 2.0, "melee": 5.0, "heal": 2.0},
    "Medic": {"shoot": 2.0, "melee": 2.0, "heal": 5.0},
}


@inlined
def bot_move(field: Field, state: State, bot: int) -> int:
    """Walk to the nearest zombie, then stand and fight by personality."""
    marine = state.squad[0]
    if not is_engaged(field, state, marine):
        zombie = state.zombies[nearest(state.zombies, marine.x, marine.y, -1)[0]]
        return way_to(marine, zombie.x, zombie.y)
    actions = open_actions(field, state, 0)
    return choose_action(field.marines[bot], actions, state.scores, state.marine_rng) if actions else IDLE


@inlined
def twin_move(field: Field, state: State, weights: Floats) -> int:
    way = attention(weights, is_engaged(field, state, state.squad[0]), state.marine_rng)
    if way == COASTS:
        return coasting_move(field, state)
    if way == SLIPS:
        return slip(legal_moves(field, state), state.scores, state.marine_rng)
    describe_moves(field, state, state.features)
    return think(weights, state.features, legal_moves(field, state), state.scores, state.marine_rng)


@inlined
def coasting_move(field: Field, state: State) -> int:
    heading = state.squad[0].heading
    return int(heading) if not state.now.still and legal_moves(field, state) >> heading & 1 else IDLE


@inlined
def describe_moves(field: Field, state: State, features: Floats) -> None:
    """In the order of FEATURES."""
    marine = state.squad[0]
    target, distance = nearest(state.zombies, marine.x, marine.y, -1)
    zombie, fights = state.zombies[target], distance <= field.rules.reach
    for move in range(IDLE + 1):
        gained = 0.0
        if move < SHOOT:
            x, y = ahead(marine, move, WALK)
            gained = (apart(zombie, marine.x, marine.y) - apart(zombie, x, y)) / WALK
        described = (
            1.0 * (move == SHOOT),
            1.0 * (move == MELEE),
            1.0 * (move == HEAL),
            1.0 * (move == IDLE),
            1.0 * (move == IDLE and fights),
            1.0 * (move == marine.heading and not state.now.still),
            1.0 * (move == opposite(marine.heading)),
            gained * (not fights),
            1.0 * (move == way_to(marine, zombie.x, zombie.y) and not fights),
            gained * fights,
        )
        for index in range(len(described)):
            features[move, index] = described[index]
