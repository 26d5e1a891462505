"""The rules of Dodge, which the window and the headless build share. Vectors are complex numbers."""

import cmath
import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parent / "../../clients/python"))  # in your game, copy the file instead

from sparring_client import decide

WIDTH, HEIGHT, RADIUS = 800, 560, 12
STEP, STEPS, HEARTS, SPEED = 0.1, 200, 3, 240  # a step is in seconds, and the player decides at each
SAFE_STEPS, THINKING_STEPS = 10, 4  # after a hit; and between a drone's decisions
TURNING = {"drifting": 0.2, "sharp": 0.35}  # the share of a drone's velocity that a step can change
COMPASS = ["right", "down-right", "down", "down-left", "left", "up-left", "up", "up-right"]
HEADINGS = {"stay": 0j} | {name: cmath.rect(1, turn * cmath.pi / 4) for turn, name in enumerate(COMPASS)}
SWERVES = {"chase": 1, "left": cmath.rect(1, -1), "right": cmath.rect(1, 1), "retreat": -1}
GLANCES = [(f"{name}.danger", f"{name}.wall", 0.3 * SPEED * heading) for name, heading in HEADINGS.items()]


def hunt(inputs):
    """The drones' script. The nearest goes straight for the player, and the others cut them off."""
    return "chase" if inputs["rank"] == 0 or inputs["distance"] < 0.25 else "intercept"


SCRIPTS = {"hunt": hunt}


class Drone:
    def __init__(self, number, place):
        self.name, self.place, self.velocity, self.plan = f"drone{number}", place, 0j, "chase"


class Round:
    """With `record`, it keeps the decisions that the drones' script makes."""

    all_steps, all_hearts = STEPS, HEARTS

    def __init__(self, setup, seed, record=False):
        self.knobs, self.brain = setup["knobs"], setup["brains"].get("drone1", "hunt")
        self.player, self.velocity = complex(WIDTH, HEIGHT) / 2, 0j
        self.steps, self.hearts, self.safe_until, self.close_calls = 0, self.all_hearts, 0, 0
        self.dice = random.Random(seed)
        self.drones = self.first_drones()
        self.record, self.decisions, self.places = record, [], [self.snapshot()]

    @property
    def outcome(self):
        return "caught" if not self.hearts else "won" if self.steps >= self.all_steps else None

    def first_drones(self):
        return [
            Drone(number, inside(self.player + cmath.rect(500, self.dice.uniform(0, cmath.tau))))
            for number in range(1, self.knobs["drones"] + 1)
        ]

    def snapshot(self):
        return {"player": self.player} | {drone.name: drone.place for drone in self.drones}

    def player_inputs(self):
        """For each action, how near it would take the player to the drones and to a wall, from 0 to 1."""
        threats, inputs = [drone.place + 0.3 * drone.velocity - self.player for drone in self.drones], {}
        x, y = self.player.real - WIDTH / 2, self.player.imag - HEIGHT / 2
        for danger, wall, stride in GLANCES:
            nearness = 0
            for threat in threats:
                nearness += 1 / (abs(threat - stride) + 30) ** 2
            inputs[danger] = nearness / (nearness + 1 / 120**2)
            inputs[wall] = ((x + stride.real) / (WIDTH / 2 + 72)) ** 4 / 2 + (
                (y + stride.imag) / (HEIGHT / 2 + 72)
            ) ** 4 / 2
        return inputs

    def drone_inputs(self, drone):
        """As the drone sees things when it faces the player."""
        offset, others = self.player - drone.place, [one.place for one in self.drones if one is not drone]
        facing = unit(offset).conjugate()
        motion = self.velocity * facing / SPEED
        mate = min([place - drone.place for place in others], key=abs, default=0j) * facing
        nearness = unit(mate) * 100 / (100 + abs(mate))
        return {
            "distance": abs(offset) / 400,
            "rank": sum([abs(self.player - place) < abs(offset) for place in others]) / max(len(others), 1),
            "fleeing": motion.real,
            "crossing": motion.imag,
            "mate_ahead": nearness.real,
            "mate_right": nearness.imag,
        }

    def advance(self, action):
        before, self.player = self.player, inside(self.player + HEADINGS[action] * SPEED * STEP)
        self.velocity = (self.player - before) / STEP
        for index, drone in enumerate(self.drones):
            if (self.steps + index) % THINKING_STEPS == 0:
                drone.plan = self.think(drone)
            self.fly(drone)
        self.steps += 1
        self.places.append(self.snapshot())
        nearest = min([abs(drone.place - self.player) for drone in self.drones], default=WIDTH)
        self.close_calls += nearest < 5 * RADIUS
        if nearest < 2 * RADIUS and self.steps > self.safe_until:
            self.hearts, self.safe_until = self.hearts - 1, self.steps + SAFE_STEPS

    def think(self, drone):
        inputs = self.drone_inputs(drone)
        if not isinstance(self.brain, str):
            return decide(self.brain, inputs)
        plan = SCRIPTS[self.brain](inputs)
        if self.record:
            self.decisions.append({"npc": "drone1", "chosen": plan, "inputs": inputs})
        return plan

    def fly(self, drone):
        speed, offset = self.knobs["drone_speed"], self.player - drone.place
        if drone.plan == "intercept":
            wish = unit(inside(self.player + self.velocity * min(abs(offset) / speed, 1)) - drone.place)
        else:
            wish = unit(offset) * SWERVES[drone.plan]
        for other in self.drones:
            if abs(drone.place - other.place) < 4 * RADIUS and other is not drone:
                wish = unit(wish + unit(drone.place - other.place))
        drone.velocity += (wish * speed - drone.velocity) * TURNING[self.knobs["steering"]]
        drone.place = inside(drone.place + drone.velocity * STEP)

    def result(self):
        return {
            "duration": round(self.steps * STEP, 1),
            "outcome": self.outcome,
            "margin": self.hearts / self.all_hearts,
            "measures": {"time_in_danger": self.close_calls / self.steps},
        }

    def trace(self):
        """Everybody's place at every second step, as columns."""
        rows = [(index / 5, *one) for index, places in enumerate(self.places[::2]) for one in places.items()]
        return {
            "time": [time for time, _, _ in rows],
            "actor": [name for _, name, _ in rows],
            "role": ["player" if name == "player" else "opponent" for _, name, _ in rows],
            "x": [round(place.real) for *_, place in rows],
            "y": [round(place.imag) for *_, place in rows],
        }


def unit(vector):
    return vector / abs(vector) if vector else 0j


def inside(place):
    x, y = place.real, place.imag
    if RADIUS <= x <= WIDTH - RADIUS and RADIUS <= y <= HEIGHT - RADIUS:
        return place
    return complex(min(max(x, RADIUS), WIDTH - RADIUS), min(max(y, RADIUS), HEIGHT - RADIUS))
