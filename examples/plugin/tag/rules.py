"""Tag: cross the yard to the far corner without a chaser getting beside you."""

import random

SIZE, TURNS = 9, 60
GOAL = (SIZE - 1, SIZE - 1)
MOVES = {"w": (0, -1), "a": (-1, 0), "s": (0, 1), "d": (1, 0)}


def apart(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def steps_from(place):
    around = {key: (place[0] + dx, place[1] + dy) for key, (dx, dy) in MOVES.items()}
    return {key: (x, y) for key, (x, y) in around.items() if 0 <= x < SIZE and 0 <= y < SIZE}


def play(knobs, choose, seed):
    """One round, as a result's fields. `choose(player, chasers, luck)` gives a key."""
    luck, player, rows = random.Random(seed), (0, 0), []
    chasers = [((x := luck.randrange(SIZE)), SIZE - 1 - x) for _ in range(knobs["chasers"])]
    outcome = None
    for turn in range(TURNS + 1):
        rows.append((turn, "you", "player", *player))
        rows += [(turn, f"chaser{number}", "opponent", *place) for number, place in enumerate(chasers)]
        if outcome or turn == TURNS:
            break
        player = steps_from(player).get(choose(player, chasers, luck), player)
        chasers = [_chase(place, player) if luck.random() < knobs["zeal"] else place for place in chasers]
        is_tagged = any(apart(player, place) <= 1 for place in chasers)
        outcome = "caught" if is_tagged else "won" if player == GOAL else None
    trace = dict(zip(("time", "actor", "role", "x", "y"), map(list, zip(*rows, strict=True)), strict=True))
    return {"duration": turn, "outcome": outcome or "timeout", "trace": trace}


def _chase(place, player):
    return min(steps_from(place).values(), key=lambda one: apart(one, player))
