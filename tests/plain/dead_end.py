"""The rules of Dead End, its Dogs and its Cats."""

import math
from collections import Counter
from dataclasses import dataclass

from plain.ghosts import highest_output
from plain.rng import Rng
from plain.rules import BACK, STEPS, manhattan

EXIT = (8, 0.5)


def apart(one, other):
    return math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2)


def exits(place, speed):
    moved = {
        move: tuple(min(max(own + speed * along, 0.5), 15.5) for own, along in zip(place, way, strict=True))
        for move, way in STEPS.items()
    }
    return {move: there for move, there in moved.items() if there != place}


def along(move, place, target):
    return sum((to - own) * way for to, own, way in zip(target, place, STEPS[move], strict=True))


@dataclass(eq=False)
class Dog:
    place: tuple
    last: tuple
    heading: str = None
    closed: float = 0


class Round:
    def __init__(self, brains, seed):
        self.brains, self.cat_rng, self.dog_rng = list(brains.values()), Rng(seed), Rng(~seed)
        self.cat, self.heading, self.still = (self.somewhere(16), 15.5), None, 0
        self.mood = 2 * self.dog_rng.uniform() - 1
        self.dogs = [Dog(place := (self.somewhere(16), self.somewhere(8)), place) for _ in brains]
        self.time, self.score, self.outcome, self.visits = 0, 0, None, Counter()

    def somewhere(self, span):
        return 0.5 + math.floor(self.dog_rng.uniform() * (16 * (span - 1) + 1)) / 16

    def step(self, move):
        self.time += 1
        if there := exits(self.cat, 1).get(move):
            self.cat, self.heading, self.still = there, move, 0
        else:
            self.still += 1
        if abs(self.cat[0] - 8) <= 1 and self.cat[1] == 0.5:
            self.outcome, self.score = "won", 150 - self.time
        self.meet()
        for dog, brain in zip(self.dogs, self.brains, strict=True):
            dog.last = dog.place
            if not self.outcome:
                dog.heading = self.choose(dog, brain)
                dog.place = exits(dog.place, 0.75)[dog.heading]
                dog.closed += manhattan(dog.last, self.cat) - manhattan(dog.place, self.cat)
                self.meet()
        self.visits.update((int(dog.place[0]), int(dog.place[1])) for dog in self.dogs)
        if not self.outcome and self.time == 50:
            self.outcome, self.score = "timeout", 50

    def meet(self):
        if not self.outcome and any(apart(dog.place, self.cat) < 0.75 for dog in self.dogs):
            self.outcome = "caught"

    def choose(self, dog, brain):
        moves = exits(dog.place, 0.75)
        if isinstance(brain, str):
            pulls = {move: along(move, dog.place, self.cat) * (brain == "followers") for move in moves}
            return self.dog_rng.draw_best(pulls)
        return highest_output(brain, self.sensed(dog) if "cat.x" in brain.inputs else self.terms(dog), moves)

    def nearest(self, dog):
        others = [other.place for other in self.dogs if other is not dog]
        return min(others, key=lambda place: manhattan(place, dog.place), default=dog.place)

    def sensed(self, dog):
        places = {"cat": self.cat, "dog": self.nearest(dog), "exit": EXIT}
        return {
            f"{name}.{axis}": 0.5 * ((place[index] - dog.place[index]) / 16 + 1)
            for name, place in places.items()
            for index, axis in enumerate("xy")
        }

    def terms(self, dog):
        here, other, inputs = dog.place, self.nearest(dog), {}
        between = ((self.cat[0] + 8) / 2, (self.cat[1] + 0.5) / 2)
        for move in STEPS:
            there = exits(here, 0.75).get(move, here)
            chase, guard, huddle = (
                (apart(here, to) - apart(there, to)) / 0.75 for to in (self.cat, between, other)
            )
            terms = {
                "chase": chase,
                "pounce": chase * max(0, 1 - apart(here, self.cat) / 6),
                "guard": guard,
                "spread": -huddle * max(0, 1 - apart(here, other) / 6) * (len(self.dogs) > 1),
                "reverse": move == BACK[dog.heading],
                "surge": self.mood * chase,
                "whim": self.dog_rng.uniform(),
            }
            inputs |= {f"{move}.{term}": value for term, value in terms.items()}
        return inputs


def crowding(place, dogs):
    return sum(1 / max(manhattan(place, dog), 0.001) for dog in dogs)


def cat(round, name):
    dogs = [dog.place for dog in round.dogs]
    worth = {
        "random": lambda move, there: 0,
        "exit-achieving": lambda move, there: along(move, round.cat, EXIT),
        "potential-field": lambda move, there: -(apart(there, EXIT) + 1000 * crowding(there, dogs)),
    }[name]
    return round.cat_rng.draw_best({move: worth(move, there) for move, there in exits(round.cat, 1).items()})


def features(round, delay):
    here, moves = round.cat, exits(round.cat, 1)
    dogs = [dog.last if delay else dog.place for dog in round.dogs]

    def clearance(place):
        return min(apart(place, dog) for dog in dogs)

    pressed, described = clearance(here) <= 4, {}
    for move, there in {**moves, None: here}.items():
        gained = apart(here, EXIT) - apart(there, EXIT)
        described[move] = {
            "stay": not move,
            "stay_on": not move and round.still > 0,
            "keep_going": bool(move) and move == round.heading,
            "reverse": bool(move) and move == BACK[round.heading],
            "towards_exit": gained,
            "towards_exit_when_pressed": gained * pressed,
            "straightest_to_exit": bool(move)
            and along(move, here, EXIT) == max(along(m, here, EXIT) for m in moves),
            "away_from_dogs": min(max(8 * (crowding(here, dogs) / crowding(there, dogs) - 1), -2), 2),
            "furthest_from_dogs": bool(move)
            and crowding(there, dogs) == min(crowding(p, dogs) for p in moves.values()),
            "away_when_pressed": (clearance(there) - clearance(here)) * pressed,
            "within_reach": clearance(there) < 1.5,
            "onto_dog": clearance(there) < 0.75,
            "along_edge": bool({0.5, 15.5} & set(there)),
        }
    return described


def twin(round, weights, lapses, delay):
    is_tense, moves = any(apart(dog.place, round.cat) <= 4 for dog in round.dogs), exits(round.cat, 1)
    (slips, coasts), drawn = lapses[2 * is_tense :][:2], round.cat_rng.uniform()
    if drawn < coasts:
        return round.heading if round.heading in moves and not round.still else None
    if drawn < coasts + slips:
        return round.cat_rng.draw(dict.fromkeys(moves, 1))
    described = features(round, delay)
    return round.cat_rng.draw(
        {move: math.exp(sum(weights[name] * one[name] for name in one)) for move, one in described.items()}
    )
