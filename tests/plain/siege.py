"""The rules of endless Squad."""

from collections import Counter

from plain import squad
from plain.dead_end import apart
from plain.rng import Rng
from plain.squad import POSTS, Body


class Siege(squad.Round):
    def __init__(self, rules, seed):
        self.rules, self.team = rules, [dict.fromkeys(("shoot", "melee", "heal"), 0.3333)] * 5
        self.marine_rng, self.rng = Rng(seed), Rng(~seed)
        self.mood = 2 * self.rng.uniform() - 1
        self.marine, *self.allies = self.squad = [Body((15 + x, 11 + y), "right") for x, y in POSTS]
        self.zombies, self.arrivals = [Body((0, 0), health=0) for _ in range(48)], []
        self.time, self.due, self.waves, self.phase = 0, 0, 0, "building"
        self.decisions = Counter()

    def follow(self, knobs, phase):
        self.waves += phase == "resting" != self.phase
        self.phase, self.rate = phase, knobs["arrivals"] * 0.15
        self.speed = (knobs["speed"] + 0.06 * self.waves) / 2
        self.rules = self.rules._replace(bite=knobs["bite"] * 1.35**self.waves)

    def step(self, move):
        self.squads_turn(move)
        before = [max(one.health, 0) for one in self.squad]
        for zombie in self.living:
            self.zombies_turn(zombie, "followers")
        self.bitten = [was - max(one.health, 0) for was, one in zip(before, self.squad, strict=True)]
        self.close = sum(apart(zombie.place, self.marine.place) <= 5 for zombie in self.living)
        self.time += 1
        if self.marine.health <= 0:
            return
        count, self.due = divmod(self.due + self.rate, 1)
        for _ in range(min(int(count), 48 - len(self.living))):
            self.arrive()
        if self.phase == "resting":
            self.recover()

    @property
    def living(self):
        return [zombie for zombie in self.zombies if zombie.health > 0]

    @property
    def kills(self):
        return len(self.arrivals) - len(self.living)

    def arrive(self):
        place = self.marine.place
        while apart(place, self.marine.place) < 10:
            side, along = int(4 * self.rng.uniform()), self.rng.uniform()
            x, y = 0.5 + 29 * along, 0.5 + 21 * along
            place = [(x, 0.5), (x, 21.5), (0.5, y), (29.5, y)][side]
        oldest_first = [one for one in self.zombies if one not in self.arrivals] + self.arrivals
        dead = next(one for one in oldest_first if one.health <= 0 and one in self.zombies)
        self.arrivals.append(Body(place, awake=True))
        self.zombies[self.zombies.index(dead)] = self.arrivals[-1]

    def recover(self):
        for soldier in self.squad:
            if soldier.health > 0:
                soldier.health = min(100, soldier.health + 2.25)
        fallen = [index for index, one in enumerate(self.squad) if one.health <= 0]
        if fallen and self.time % 4 == 0:
            x, y = self.marine.place
            self.squad[fallen[0]] = Body((0.5 if x < 15 else 29.5, y), "right")
            self.allies = self.squad[1:]


def guard(siege, weights):
    here = siege.marine.place
    if any(apart(zombie.place, here) <= 5 for zombie in siege.living):
        return squad.bot(siege, weights)
    return squad.way_to(here, (15, 11)) if apart(here, (15, 11)) > 1 else None
