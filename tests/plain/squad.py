"""The rules of Squad, its soldiers and its zombies."""

import math
from collections import Counter
from dataclasses import dataclass

from plain.dead_end import along, apart
from plain.ghosts import highest_output
from plain.rng import Rng
from plain.rules import BACK, STEPS, manhattan

POSTS = [(0, 0), (1.25, 0), (0.5, -1.25), (0.5, 1.25), (-1, -0.75), (-1, 0.75)]


def inside(x, y):
    return min(max(x, 0.5), 29.5), min(max(y, 0.5), 21.5)


def ways(place, speed):
    moved = {move: inside(place[0] + speed * dx, place[1] + speed * dy) for move, (dx, dy) in STEPS.items()}
    return {move: there for move, there in moved.items() if there != place}


def way_to(place, goal):
    dx, dy = goal[0] - place[0], goal[1] - place[1]
    return ("right" if dx > 0 else "left") if abs(dx) > abs(dy) else "down" if dy > 0 else "up"


def nearest(bodies, place):
    def square(body):
        return (body.place[0] - place[0]) ** 2 + (body.place[1] - place[1]) ** 2

    return min((body for body in bodies if body.health > 0), key=square, default=None)


def pick(weights, actions, rng):
    odds = {action: weights[action] for action in actions}
    return rng.draw(odds if any(odds.values()) else dict.fromkeys(odds, 1))


@dataclass(eq=False)
class Body:
    place: tuple
    heading: str = None
    health: float = 100
    ready_at: int = 0
    healed_at: int = -1000
    last_action: str = None
    awake: bool = False
    closed: float = 0


class Round:
    speed = 5 / 16  # a zombie's

    def __init__(self, game, brains, seed):
        self.rules, self.brains = game.driver.field.rules, list(brains.values())
        self.team = list(game.start.personalities.values())
        self.marine_rng, self.rng = Rng(seed), Rng(~seed)
        self.mood = 2 * self.rng.uniform() - 1
        self.marine, *self.allies = self.squad = [Body((3 + x, 11 + y), "right") for x, y in POSTS]
        self.zombies = []
        for _ in range(6):
            x, y = self.between(10, 28), self.between(2, 20)
            self.zombies += [Body((x + self.between(-1, 1), y + self.between(-1, 1))) for _ in range(4)]
        self.time, self.walking, self.outcome = 0, True, None
        self.visits, self.decisions = Counter(), Counter()

    def between(self, low, high):
        return low + math.floor(self.rng.uniform() * (16 * (high - low) + 1)) / 16

    def is_engaged(self, soldier):
        zombie = nearest(self.zombies, soldier.place)
        return bool(zombie) and apart(zombie.place, soldier.place) <= self.rules.reach

    def patient(self, healer):
        near = [one for one in self.squad if apart(one.place, healer.place) <= self.rules.reach]
        return min((one for one in near if 0 < one.health < 100), key=lambda one: one.health, default=None)

    def actions(self, soldier):
        if soldier.ready_at > self.time or not self.is_engaged(soldier):
            return []
        return ["shoot", "melee"] + ["heal"] * bool(self.patient(soldier))

    def legal(self):
        return [*ways(self.marine.place, 0.5), *self.actions(self.marine)]

    def squads_turn(self, move):
        move = move if move in self.legal() else None
        self.walking = move in STEPS
        if move and move not in STEPS:
            self.decisions[move, *self.actions(self.marine)] += 1
        self.perform(self.marine, move)
        for ally, weights, (x, y) in zip(self.allies, self.team, POSTS[1:], strict=True):
            post = inside(self.marine.place[0] + x, self.marine.place[1] + y)
            if ally.health > 0 and self.actions(ally) and apart(ally.place, self.marine.place) <= 3:
                self.perform(ally, pick(weights, self.actions(ally), self.rng))
            elif ally.health > 0 and apart(ally.place, post) > 0.5:
                self.perform(ally, way_to(ally.place, post))

    def step(self, move):
        self.squads_turn(move)
        alive = [
            (zombie, brain)
            for zombie, brain in zip(self.zombies, self.brains, strict=True)
            if zombie.health > 0
        ]
        for zombie, brain in alive:
            self.zombies_turn(zombie, brain)
        self.time += 1
        if self.time % 3 == 0:
            self.visits.update((int(zombie.place[0]), int(zombie.place[1])) for zombie, _ in alive)
        endings = {"caught": self.marine.health <= 0, "won": not alive, "timeout": self.time == 400}
        self.outcome = next((name for name, is_so in endings.items() if is_so), None)

    def perform(self, soldier, move):
        rules, marine = self.rules, self.marine
        if move in STEPS:
            soldier.place, soldier.heading = ways(soldier.place, 0.5).get(move, soldier.place), move
        if not move or move in STEPS:
            return
        soldier.ready_at, soldier.last_action = self.time + rules.recovery, move
        strength = rules.marine if soldier is marine else 1
        if move == "heal":
            patient, soldier.healed_at = self.patient(soldier), self.time
            patient.health = min(100, patient.health + strength * rules.heal)
            return
        zombie = nearest(self.zombies, soldier.place)
        if move == "melee" and (far := apart(zombie.place, soldier.place)) > 0.9:
            soldier.place = tuple(
                z + (s - z) * 0.9 / far for s, z in zip(soldier.place, zombie.place, strict=True)
            )
        for other in self.zombies:
            other.awake |= apart(other.place, zombie.place) <= (
                rules.melee_noise if move == "melee" else rules.shot_noise
            )
        strength *= 2 if move == "melee" else 1
        if (
            soldier is not marine
            and marine.ready_at > self.time
            and {move, marine.last_action} == {"shoot", "melee"}
        ):
            strength = rules.crossfire
        zombie.health -= strength * rules.shot * self.critical()

    def critical(self):
        return 2 if self.rng.uniform() < self.rules.critical else 1

    def prey(self, zombie):
        living = [one for one in self.squad if one.health > 0]
        healers = [
            one
            for one in living
            if self.time - one.healed_at <= self.rules.grudge and apart(one.place, zombie.place) <= 8
        ]
        return min(
            healers or living or [self.marine],
            key=lambda one: apart(one.place, zombie.place) + 52 * (not healers),
        )

    def zombies_turn(self, zombie, brain):
        seen = nearest(self.squad, zombie.place)
        zombie.awake |= bool(seen) and apart(seen.place, zombie.place) <= self.rules.sight
        if not zombie.awake:
            return
        prey, here = self.prey(zombie), zombie.place
        if apart(prey.place, here) > 1:
            zombie.heading = self.choose(zombie, prey, brain)
            zombie.place = ways(here, self.speed)[zombie.heading]
            zombie.closed += manhattan(here, prey.place) - manhattan(zombie.place, prey.place)
        elif zombie.ready_at <= self.time:
            zombie.ready_at = self.time + self.rules.recovery
            prey.health -= (
                self.rules.bite * self.critical() / (self.rules.armour if prey is self.marine else 1)
            )

    def sensed(self, zombie, prey):
        other = nearest([one for one in self.zombies if one is not zombie], zombie.place) or zombie
        return other, {
            f"{name}.{axis}": 0.5 * ((body.place[index] - zombie.place[index]) / size + 1)
            for name, body in {"prey": prey, "zombie": other}.items()
            for index, (axis, size) in enumerate({"x": 30, "y": 22}.items())
        }

    def choose(self, zombie, prey, brain):
        here, moves, (other, inputs) = zombie.place, ways(zombie.place, 5 / 16), self.sensed(zombie, prey)
        if isinstance(brain, str):
            return self.rng.draw_best(
                {move: along(move, here, prey.place) * (brain == "followers") for move in moves}
            )
        for move in STEPS if "prey.x" not in brain.inputs else ():
            chase, single_out, huddle = (
                (apart(to.place, here) - apart(to.place, moves.get(move, here))) / (5 / 16)
                for to in (prey, self.marine, other)
            )
            terms = {
                "chase": chase,
                "single_out": single_out,
                "spread": -huddle * max(0, 1 - apart(here, other.place) / 3),
                "reverse": move == BACK[zombie.heading],
                "surge": self.mood * chase,
                "whim": self.rng.uniform(),
            }
            inputs |= {f"{move}.{term}": value for term, value in terms.items()}
        return highest_output(brain, inputs, moves)


def bot(round, weights):
    marine = round.marine
    if not round.is_engaged(marine):
        return way_to(marine.place, nearest(round.zombies, marine.place).place)
    return pick(weights, round.actions(marine), round.marine_rng) if round.actions(marine) else None


def features(round):
    marine, fights = round.marine, round.is_engaged(round.marine)
    here, zombie, described = marine.place, nearest(round.zombies, marine.place).place, {}
    for move in [*round.legal(), None]:
        gained = (apart(zombie, here) - apart(zombie, ways(here, 0.5).get(move, here))) / 0.5
        described[move] = {
            **{action: move == action for action in ("shoot", "melee", "heal")},
            "idle": not move,
            "idle_in_a_fight": not move and fights,
            "keep_going": move == marine.heading and round.walking,
            "reverse": move == BACK[marine.heading],
            "towards_zombie": gained * (not fights),
            "straightest_to_zombie": move == way_to(here, zombie) and not fights,
            "towards_zombie_in_a_fight": gained * fights,
        }
    return described


def twin(round, weights, lapses):
    (slips, coasts), drawn = lapses[2 * round.is_engaged(round.marine) :][:2], round.marine_rng.uniform()
    if drawn < coasts:
        return round.marine.heading if round.walking and round.marine.heading in round.legal() else None
    if drawn < coasts + slips:
        return round.marine_rng.draw(dict.fromkeys(round.legal(), 1))
    return round.marine_rng.draw(
        {
            move: math.exp(sum(weights[name] * one[name] for name in one))
            for move, one in features(round).items()
        }
    )
