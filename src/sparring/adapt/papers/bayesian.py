"""The player model of the 2005 paper: a Bayesian network that picks online learning's parameters.

The paper names the idea and no more. The variables, their levels and the training are this project's.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from sparring.adapt.papers.online import MUTATION, Learners, Parameters
from sparring.core.arena import Arena
from sparring.core.arrays import Floats, Ints
from sparring.core.game import Game
from sparring.core.goal import Formula
from sparring.core.seeds import derive, round_seeds
from sparring.core.simulator import Bot, Coverage, Players
from sparring.interest.metric import terms

BLOCK = 10  # rounds from one choice of parameters to the next
EVIDENCE = ("score", "time", "roaming", "interest", "change")
LEVELS = 3  # of every variable
PERIODS, MUTATIONS = np.array([0.5, 1, 2]), np.array([0.25, 1, 4])  # times the usual

# From the evidence on each team's player, the level of its period and of its mutation: [team, 2].
Adviser = Callable[[Floats], Ints]


def notes_on(arena: Arena) -> Floats:
    """What is remembered of each finished round."""
    played = arena.played()
    columns = (played.measures["score"], played.duration, arena.roaming()[None], *played.coverage)
    return np.concatenate(columns).T


def evidence_in(notes: Floats, game: Game, formula: Formula) -> Floats:
    """[team, EVIDENCE], from notes indexed [team, round]: the last block, and the one before if any."""

    def interest(block: Floats) -> Floats:
        _, duration, _, *coverage = block.transpose(2, 0, 1)
        return np.nan_to_num(terms(duration, Coverage(*coverage), game.scale, formula).interest)

    latest, earlier = notes[:, -BLOCK:], notes[:, -2 * BLOCK :][:, :BLOCK]
    now = interest(latest)
    return np.column_stack([latest[..., :3].mean(axis=1), now, now - interest(earlier)])


def parameters_at(levels: Ints, game: Game) -> Parameters:
    return Parameters((game.period * PERIODS[levels[:, 0]]).astype(int), MUTATION * MUTATIONS[levels[:, 1]])


class Course:
    """Teams that learn online over many rounds, with the usual parameters or an adviser's."""

    def __init__(
        self, game: Game, teams: Floats, formula: Formula, seed: int, adviser: Adviser | None = None
    ) -> None:
        self.learners, self.rounds = Learners(game.network, teams, formula, derive(seed, "learners")), 0
        self._game, self._formula, self._seed, self._adviser = game, formula, seed, adviser
        self._arena = game.arena(len(teams), traces=bool(adviser))
        self._parameters = Parameters.usual(game, len(teams))
        self._notes: list[Floats] = []

    def play(self, player: Players, rounds: int) -> None:
        for _ in range(rounds):
            seeds = round_seeds(len(self.learners.teams), self._seed, "round", self.rounds)
            self.learners.play_round(self._arena, player, seeds, self._parameters)
            self.rounds += 1
            if self._adviser:
                self._notes = [*self._notes[1 - 2 * BLOCK :], notes_on(self._arena)]
                if self.rounds % BLOCK == 0:
                    evidence = evidence_in(np.stack(self._notes, axis=1), self._game, self._formula)
                    self._parameters = parameters_at(self._adviser(evidence), self._game)


@dataclass(frozen=True)
class BayesianAdviser:
    """The network's answers, worked out for every combination of evidence."""

    edges: Floats  # [variable, edge]: between the levels of the evidence
    advice: Ints  # [each variable's level..., period or mutation]
    arcs: list[tuple[str, str]]

    def __call__(self, evidence: Floats) -> Ints:
        return np.asarray(self.advice[*_levels(evidence, self.edges).T])


def train_adviser(
    game: Game, teams: Floats, bots: Sequence[str], formula: Formula, blocks: int, seed: int
) -> BayesianAdviser:
    """Teams learn against each bot with parameters picked at random, and the network sees what helped."""
    cases = [_cases(game, teams, bot, formula, blocks, derive(seed, bot)) for bot in bots]
    evidence, choices, gains = map(np.concatenate, zip(*cases, strict=True))
    return fit_adviser(evidence, choices, gains)


def _cases(
    game: Game, teams: Floats, bot: str, formula: Formula, blocks: int, seed: int
) -> tuple[Floats, Ints, Floats]:
    generator, seen, chosen = np.random.default_rng(seed), [], []

    def at_random(evidence: Floats) -> Ints:
        seen.append(evidence)
        chosen.append(generator.integers(LEVELS, size=(len(teams), 2)))
        return chosen[-1]

    Course(game, teams, formula, seed, at_random).play(Bot(bot), (blocks + 1) * BLOCK)
    gains = np.concatenate(seen[1:])[:, EVIDENCE.index("change")]
    return np.concatenate(seen[:-1]), np.concatenate(chosen[:-1]), gains


def fit_adviser(evidence: Floats, choices: Ints, gains: Floats) -> BayesianAdviser:
    """The structure is learned too, but both parameters always bear on the gain in interest."""
    import pyagrum  # slow to import

    observed = np.column_stack([evidence, gains])
    edges = np.quantile(observed, np.arange(1, LEVELS) / LEVELS, axis=0).T
    names, levels = [*EVIDENCE, "gain", "period", "mutation"], _levels(observed, edges)
    template = pyagrum.BayesNet()
    for name in names:
        template.add(name, LEVELS)
    with TemporaryDirectory() as folder:  # without pandas, it learns only from a file
        cases = Path(folder, "cases.csv")
        np.savetxt(cases, np.column_stack([levels, choices]), "%d", ",", header=",".join(names), comments="")
        learner = pyagrum.BNLearner(str(cases), template)
    learner.useGreedyHillClimbing().useScoreAIC().useSmoothingPrior(1).addNoChildrenNode("gain")
    for parameter in names[-2:]:
        learner.addNoParentNode(parameter).addMandatoryArc(parameter, "gain")
        for name in EVIDENCE:
            learner.addForbiddenArc(parameter, name)
    network = learner.learnBN()

    gain = levels[:, -1]
    worth = np.bincount(gain, gains, LEVELS) / np.bincount(gain, minlength=LEVELS).clip(1)
    # All else is known when it is asked, so the gain's own table is its posterior.
    table, shape = network.cpt("gain"), (LEVELS,) * (len(EVIDENCE) + 2)
    given = [*EVIDENCE, *names[-2:]]
    expected = [table[dict(zip(given, case, strict=True))] @ worth for case in product(*map(range, shape))]
    best = np.reshape(expected, (*shape[:-2], -1)).argmax(axis=-1)
    arcs = sorted((names[tail], names[head]) for tail, head in network.arcs())
    return BayesianAdviser(edges[:-1], np.stack(np.divmod(best, LEVELS), axis=-1), arcs)


def _levels(values: Floats, edges: Floats) -> Ints:
    return np.asarray((values[..., None] > edges).sum(axis=-1))
