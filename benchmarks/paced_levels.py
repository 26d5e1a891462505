"""Simulated ten-minute levels with live knobs, whose players are bots. No pacer ever sees inside one."""

import math
import random
from collections import deque
from typing import NamedTuple

from sparring import StressMeter

STEP, LENGTH = 0.1, 600  # seconds
PEAK, REST, CYCLE = 0.75, 0.2, 60
SPAWN = 'knobs.spawn = { low = 0.0, high = 5.0, start = 1.5, harder = "up", live = true }\n'


class Level:
    """What the knobs do arrives `delay` seconds late, and the game reads stress with some `noise`."""

    knobs, delay, noise = SPAWN, 0, 0.0

    def __init__(self, skill, seed):
        self.skill, self.dice, self.time, self.stress, self.enemies = skill, random.Random(seed), 0.0, 0.0, 0
        self._coming = deque([0] * round(self.delay / STEP))

    @classmethod
    def toml(cls, *, waves=True, keys=""):
        pacing = f"pacing = {{ peak = {PEAK}, rest = {REST}, cycle = {CYCLE} }}\n" * waves
        return f'name = "{cls.__name__.lower()}"\n{keys}\n{cls.knobs}{pacing}'

    def reading(self):
        return self.stress + self.dice.gauss(0, self.noise)

    def advance(self, knobs):
        self.time += STEP
        self._coming.append(self.sent(knobs))
        self.meet(self._coming.popleft())

    def count(self, rate):
        """Of a Poisson process, in one step."""
        count, left = 0, rate * STEP - self.dice.expovariate(1)
        while left > 0:
            count, left = count + 1, left - self.dice.expovariate(1)
        return count

    def approach(self, stress, seconds):
        self.stress += (stress - self.stress) * STEP / seconds


class Horde(Level):
    """Enemies come at random, and pile up once they come faster than the player can kill them."""

    delay, noise = 4, 0.04

    def sent(self, knobs):
        return self.count(knobs["spawn"])

    def meet(self, arrivals):
        self.enemies = max(self.enemies + arrivals - 1.3 * self.skill * STEP, 0)
        self.approach(1 - math.exp(-self.enemies / 11), 1.5)


class Siege(Level):
    """Far-off enemies of some toughness, of whom the player clears a share each second."""

    knobs = SPAWN + 'knobs.armour = { low = 1.0, high = 3.0, start = 1.6, harder = "up", live = true }\n'
    delay, noise = 8, 0.02

    def sent(self, knobs):
        return self.count(2 * knobs["spawn"]) * knobs["armour"] / 1.6

    def meet(self, arrivals):
        self.enemies += arrivals - self.enemies * STEP / 5
        self.approach(1 - math.exp(-self.enemies / (19 * self.skill)), 2)


class Rapids(Level):
    """Three knobs multiply. Stress has a threshold, and the player's form wanders."""

    knobs = """knobs.current = { low = 2.0, high = 10.0, start = 5.0, harder = "up", live = true }
knobs.gap = { low = 1.0, high = 4.0, start = 2.5, harder = "down", live = true }
knobs.rocks = { low = 1, high = 12, start = 5, harder = "up", live = true }
"""
    delay, noise, form = 1, 0.1, 0.0

    def sent(self, knobs):
        return knobs["current"] / 5 * math.sqrt(2.5 / knobs["gap"] * knobs["rocks"] / 5)

    def meet(self, pressure):
        self.form += self.dice.gauss(0, 0.02) - self.form * STEP / 8
        odds = (pressure * math.exp(self.form) / self.skill) ** 2.5
        self.approach(odds / (1 + odds), 2.5)


class Brawl(Level):
    """Single enemies bite and die at random, and the ready measure gives the stress."""

    delay = 3

    def __init__(self, skill, seed):
        super().__init__(skill, seed)
        self._meter = StressMeter(crowd=12)

    def sent(self, knobs):
        return self.count(knobs["spawn"])

    def meet(self, arrivals):
        self.enemies += arrivals - min(self.count(self.enemies * self.skill / 4.5), self.enemies)
        damage = 0.01 * self.count(self.enemies / 4)
        self.stress = self._meter.update(self.time, damage, self.enemies)


LEVELS = (Rapids, Brawl, Horde, Siege)


def skills(count):
    """Evenly spaced by ratio, the best six times the worst."""
    return [6 ** (index / (count - 1) - 0.5) for index in range(count)]


def play(level, pace, seconds=LENGTH):
    """The true stress at each step. `pace` takes the time and the reading, and gives the knobs."""
    stresses = []
    for step in range(round(seconds / STEP)):
        level.advance(pace(step * STEP, level.reading()))
        stresses.append(level.stress)
    return stresses


class Waves(NamedTuple):
    """A wave rises past two thirds of the way from rest to the peak, and ends within 0.1 of rest."""

    times: list[float]
    peaks: list[float]

    @classmethod
    def of(cls, stresses):
        found, top = cls([], []), None
        for step, stress in enumerate(stresses):
            if stress > (top[1] if top else REST + (PEAK - REST) * 2 / 3):
                top = (step * STEP, stress)
            elif top and stress < REST + 0.1:
                found.times.append(top[0])
                found.peaks.append(top[1])
                top = None
        return found

    @property
    def miss(self):
        """The mean distance from the designer's peak of each after the second."""
        later = self.peaks[2:]
        return sum(abs(one - PEAK) for one in later) / len(later) if later else math.inf

    @property
    def are_well_paced(self):
        return 7 <= len(self.peaks) <= 13 and self.miss <= 0.08
