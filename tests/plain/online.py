"""The four steps of online learning, on the plain rules."""

import math
from copy import deepcopy

from plain.ghosts import chooser


def play(round, player, steps):
    """What each ghost closed."""
    before, end = [ghost.closed for ghost in round.ghosts], round.time + steps
    while not round.outcome and round.time < end:
        round.step(player(round))
    return [ghost.closed - earlier for ghost, earlier in zip(round.ghosts, before, strict=True)]


def evenness(round, entropy):
    total = round.visits.total()
    nats = -sum(count / total * math.log(count / total) for count in round.visits.values())
    return min(1, nats / math.log(max(2, total if entropy == "visits" else len(round.visits)))) ** 4


def learn(round, team, brains_of, player, entropy, mutation, dice):
    """Changes `team`. Gives the number of ghosts replaced."""
    replaced = 0
    while not round.outcome:
        trial = deepcopy(round, {id(round.grid): round.grid})
        fitness = play(round, player, 50)
        unevenness, weakest = 1 - evenness(round, entropy), fitness.index(min(fitness))
        breeds, mutant = dice.random() < unevenness, team[fitness.index(max(fitness))].copy()
        for index in [index for index in range(len(mutant)) if dice.random() < mutation]:
            mutant[index] = dice.normal(mutant[index], math.sqrt(unevenness))
        tried = team.copy()
        tried[weakest] = mutant
        trial.choose = chooser(brains_of(tried))
        if breeds and play(trial, player, round.time - trial.time)[weakest] > fitness[weakest]:
            team[:], round.choose, replaced = tried, trial.choose, replaced + 1
    return replaced
