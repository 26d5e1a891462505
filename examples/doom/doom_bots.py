"""Two bots that shoot at the nearest monster. They read positions, not the screen."""

import math
from typing import NamedTuple

from arena import TICS_A_STEP


class Bot(NamedTuple):
    turn_rate: float  # degrees a tic, at most
    shake: float  # the standard deviation of its aim, in degrees
    agility: float  # the share of steps in which it sidesteps, and backs away from a monster that is near

    def act(self, player, monsters, dice):
        """A value for each of `arena.BOTS_BUTTONS`."""
        if not monsters:
            return [0, 0, 0, 0]
        offsets = [(m.position_x - player.position_x, m.position_y - player.position_y) for m in monsters]
        x, y = min(offsets, key=lambda offset: (math.hypot(*offset), offset))
        bearing = math.degrees(math.atan2(y, x)) + dice.gauss(0, self.shake)
        to_the_right = (player.angle - bearing + 180) % 360 - 180
        turn = max(-self.turn_rate, min(self.turn_rate, to_the_right / TICS_A_STEP))
        dodges = dice.random() < self.agility
        return [turn, abs(to_the_right) < 15, dodges, dodges and math.hypot(x, y) < 200]


BOTS = {"weak": Bot(turn_rate=4, shake=4, agility=0.2), "strong": Bot(turn_rate=10, shake=1, agility=1)}
