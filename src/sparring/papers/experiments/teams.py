"""Running teams in Squad: as they learn, frozen, and in search of the best fixed one."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from sparring.adapt.methods.live import Live
from sparring.adapt.teams.roster import Plan, Roster
from sparring.core.arrays import Floats
from sparring.core.game import Game
from sparring.core.method import Occasion, Snapshot
from sparring.core.personality import Personalities, error_of
from sparring.core.registry import load_game, load_method
from sparring.core.round import Round
from sparring.core.seeds import derive, round_seeds
from sparring.core.simulator import Bot

ACTIONS = ("shoot", "melee", "heal")
DIFFERING = 0.5  # the Dirichlet parameter of the population: most players have a favourite action


def with_marine(weights: Sequence[float] | Floats) -> Game:
    return load_game("squad", marine=dict(zip(ACTIONS, map(float, weights), strict=True)))


def population(count: int, seed: int) -> Floats:
    return np.random.default_rng(seed).dirichlet([DIFFERING] * len(ACTIONS), count)


def team_from(game: Game, weights: Floats) -> Personalities:
    rows = zip(game.description.first_personalities, weights.tolist(), strict=True)
    return {npc: dict(zip(ACTIONS, row, strict=True)) for npc, row in rows}


def random_team(game: Game, seed: int) -> Personalities:
    """The paper's scripted NPCs."""
    shape = (len(game.description.first_personalities), len(ACTIONS))
    return team_from(game, np.random.default_rng(seed).random(shape))


def frozen(game: Game, team: Personalities, rounds: int, seed: int) -> Floats:
    """The error of each round."""
    setups, attributes = game.pack(game.start.brains)[None], game.description.attributes
    measures = game.with_team(team).play(setups, Bot(game.bot), round_seeds(rounds, seed)).measures
    rows = np.vstack([measures[name] for name in attributes]).T.tolist()
    return np.array([error_of(attributes, dict(zip(attributes, row, strict=True))) for row in rows], float)


class Learned(NamedTuple):
    errors: Floats  # of each round
    teams: list[Personalities]
    snapshot: Snapshot


def learning(game: Game, method: str, rounds: int, seed: int, pool: Snapshot | None = None) -> Learned:
    """The rounds are those of `frozen`."""
    learner, described, errors, teams = load_method(method, game), game.description, [], []
    snapshot: Snapshot = {}
    for number, round_seed in enumerate(round_seeds(rounds, seed).tolist()):
        setup = learner.propose(
            snapshot, Occasion(described.goal, derive(seed, method, number), pool=pool or {})
        )
        match = game.with_team(setup.personalities).match(setup.brains, round_seed)
        match.play_out(Bot(game.bot), events=False)
        result = match.result(trace=False)
        round = Round(setup=setup, game=described.name, variant="", version=described.version, result=result)
        snapshot = learner.update(snapshot, round)
        errors.append(error_of(described.attributes, result.measures))
        teams.append(setup.personalities)
    return Learned(np.array(errors, float), teams, snapshot)


def pool_of(players: int, rounds: int, seed: int) -> Snapshot:
    """What the default method has pooled once these have played, one after another."""
    pool: Snapshot = {}
    snapshots: list[Snapshot] = []
    for number, marine in enumerate(population(players, seed)):
        game = with_marine(marine)
        snapshots.insert(0, learning(game, "live", rounds, derive(seed, number), pool).snapshot)
        pool = Live(game).pool(snapshots, game.description.goal, seed)
    return pool


def best_fixed_team(players: int, generations: int, seed: int) -> Personalities:
    """For the whole population: the best of a grid of mixes and roles, refined weight by weight."""
    games, generator = [with_marine(one) for one in population(players, seed)], np.random.default_rng(seed)
    roster = Roster(games[0].description)

    def errors(teams: Floats, rounds: int, stage: int) -> Floats:
        candidates = [team_from(games[0], team) for team in teams]
        table = [
            [frozen(game, team, rounds, derive(seed, stage, n)).mean() for n, game in enumerate(games)]
            for team in candidates
        ]
        return np.asarray(np.mean(table, axis=1))

    mixes = [np.array(mix) / 5 for mix in product(range(6), repeat=len(ACTIONS)) if sum(mix) == 5]
    grid = [roster.team_of(Plan(mix, np.array([roles])), (), None, 1) for mix in mixes for roles in (0, 1)]
    teams = np.array([roster.chances(team)[0] for team in grid])
    for stage in range(generations):
        parents = teams[np.argsort(errors(teams, 12, stage))[:5]]
        children = parents.repeat(3, axis=0) + generator.normal(0, 0.15, (15, *parents.shape[1:]))
        teams = np.concatenate([parents, children.clip(0, 1)])
    return team_from(games[0], parents[errors(parents, 100, generations).argmin()])
