"""Dodge's longer mode, in which drones fly in, hunt until their fuel is spent, and leave."""

import cmath

from rules import HEIGHT, RADIUS, STEP, WIDTH, Drone, Round, inside

FUEL, HEALING = 50, 150  # steps for which a drone hunts; and between two hearts that come back
CLOSE, CROWD = 200, 5  # pixels within which a drone presses the player; and how many of those are a lot


class WaveRound(Round):
    """It reads its knobs at every step, so they may change at any."""

    all_steps, all_hearts = 1200, 6

    def __init__(self, setup, seed, record=False):
        super().__init__(setup, seed, record)
        self.due, self.arrived, self.hearts_lost = 0, {}, 0  # `arrived` has the step of each drone

    @property
    def time(self):
        return self.steps * STEP

    def first_drones(self):
        return []

    def pressure(self):
        """What a `StressMeter` takes, after the latest step."""
        return {
            "damage": self.hearts_lost / self.all_hearts,
            "enemies": sum(abs(drone.place - self.player) < CLOSE for drone in self.drones),
            "health": self.hearts / self.all_hearts,
        }

    def advance(self, action):
        self.due += self.knobs["arrivals"] * STEP
        while self.due >= 1:
            self.due -= 1
            self.launch()
        hearts = self.hearts
        super().advance(action)
        self.hearts_lost = hearts - self.hearts
        self.drones = [drone for drone in self.drones if not self.is_gone(drone)]
        if self.steps % HEALING == 0 and 0 < self.hearts < self.all_hearts:
            self.hearts += 1

    def launch(self):
        """From the wall, at the furthest from the player of three places."""
        centre = complex(WIDTH, HEIGHT) / 2
        places = [inside(centre + cmath.rect(WIDTH, self.dice.uniform(0, cmath.tau))) for _ in range(3)]
        drone = Drone(len(self.arrived) + 1, max(places, key=lambda place: abs(place - self.player)))
        self.arrived[drone] = self.steps
        self.drones.append(drone)

    def think(self, drone):
        return "retreat" if self.is_spent(drone) else super().think(drone)

    def is_spent(self, drone):
        return self.steps - self.arrived[drone] > FUEL

    def is_gone(self, drone):
        """It has burst on the player, or has left by a wall."""
        ahead = drone.place + drone.velocity * STEP
        has_left = self.is_spent(drone) and inside(ahead) != ahead
        return has_left or abs(drone.place - self.player) < 2 * RADIUS
