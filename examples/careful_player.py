"""A Python player that heads for the nearest pellet, but only through cells it can reach before any ghost.

sparring simulate pacman --player examples/careful_player.py:choose --rounds 100
"""

MOVES = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}
GHOST_PERIOD = 2  # under the 2007 rules
ENOUGH_ROOM = 15  # cells


def choose(view):
    is_open = {(int(x), int(y)) for y, x in zip(*(~view.walls).nonzero(), strict=True)}
    ghost_moves = flood(view.ghosts, lambda place, steps: place in is_open)

    def is_safe(place, steps):
        return (
            place in is_open
            and place != view.player
            and ghost_moves.get(place, 999) * GHOST_PERIOD > steps + 2
        )

    def worth(move):
        first = beside(view.player, move)
        room = flood([first], is_safe) if is_safe(first, 0) else {}
        to_pellet = min((steps for (x, y), steps in room.items() if view.pellets[y, x]), default=999)
        return first in is_open, min(len(room), ENOUGH_ROOM), -to_pellet, ghost_moves.get(first, 0)

    return max(MOVES, key=worth)


def beside(place, move):
    return place[0] + MOVES[move][0], place[1] + MOVES[move][1]


def flood(starts, may_enter):
    """The number of steps to each place that can be reached."""
    steps, queue = dict.fromkeys(starts, 0), list(starts)
    for place in queue:
        for move in MOVES:
            there = beside(place, move)
            if there not in steps and may_enter(there, steps[place] + 1):
                steps[there] = steps[place] + 1
                queue.append(there)
    return steps
