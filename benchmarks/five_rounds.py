"""How near the goal is the true catch rate after five real rounds, and after a change of player?

    python benchmarks/five_rounds.py [--bots 35] [--seed 1] [--rules 2007] [--maze FILE] [PART ...]

Methods see only the recorded rounds. Every figure is then measured on fresh rounds against the true bot.
"""

import argparse
from typing import NamedTuple

import bots
import numpy as np
import polars as pl
from figures import mean_of, report, share_of

import sparring
from sparring.adapt.methods.rehearsal import Rehearsal
from sparring.adapt.objectives import CatchRate
from sparring.adapt.predictors.simulation import CurvePredictor, Forecast, forecast_of
from sparring.adapt.search.gradient import GradientSearch
from sparring.adapt.search.line import line_search
from sparring.adapt.space import BrainBlock
from sparring.core.round import CAUGHT
from sparring.core.seeds import derive, round_seeds
from sparring.interest import catch_rate, terms
from sparring.players.twin import Twin
from sparring.store import Store

GOALS = (0.3, 0.5, 0.7)
FRESH_ROUNDS = 1_000
LONG_SEARCH_STEPS, LONG_SEARCH_BUDGET = 5, 3_000


class Figures(NamedTuple):
    catch_rate: float
    interest: float
    early: float  # the share of rounds caught before t_min


class Population(Rehearsal):
    """Rehearsal that learns from outcomes, but keeps one twin for everybody."""

    def __init__(self, game, twin):
        super().__init__(game)
        self.twin = twin

    def model(self, rounds):
        return self.twin, 0


class Staircase:
    """Easier after a catch and harder after an escape, by steps that shrink at each change of direction."""

    def __init__(self, game):
        self.space = game.space
        self.low, self.high, self.start, self.harder = np.array([axis[1:5] for axis in game.space.axes]).T

    def update(self, snapshot, round):
        return {"caught": [*snapshot.get("caught", []), round.result.outcome == "caught"]}

    def propose(self, snapshot, occasion):
        goal = occasion.goal
        outcomes = np.array(snapshot.get("caught", []), float)
        turns = np.cumsum(np.diff(outcomes, prepend=outcomes[:1]) != 0)
        strength = np.sum(2 * (goal.catch_rate - outcomes) / (1 + turns)) * goal.max_step * 0.6
        return sparring.Setup(brains=self.brains(strength))

    def brains(self, strength):
        point = self.start + strength * self.harder * (self.high - self.low)
        return self.space.brains(np.clip(point, self.low, self.high))


def middling_brains(game):
    return Staircase(game).brains(-0.3 if game.board.rules.ghost_period > 1 else 0)


def measure(game, brains, bot, seeds):
    played, scale = bots.play(game, brains, bot, seeds), game.scale
    interest = terms(played.duration, played.coverage, scale, sparring.Formula()).interest
    early = (played.outcome == CAUGHT) & (played.duration < scale.t_min)
    return Figures(catch_rate(played.outcome)[0], np.nan_to_num(interest[0]), early.mean())


def adapt(game, method, seats, goal, seed):
    """Play a round for each bot in `seats`; measure the next setup on the last. Also count early catches."""
    director, early = sparring.Director(game, method, Store(None), sparring.Goal(catch_rate=goal), seed), 0
    for bot in seats:
        setup = director.next_round("bot", wait=True)
        result = bots.play(game, setup.brains, bot, np.array([setup.seed], np.uint64), traces=True).result()
        director.report(setup, result, origin="bot")
        early += result.duration < game.scale.t_min
    final = director.preview("bot")
    return measure(game, final.brains, seats[-1], round_seeds(FRESH_ROUNDS, seed, "fresh")), early / len(
        seats
    )


def long_search(game, bot, goal, seed):
    """What the search reaches with the true bot to rehearse against, and strides twice as long."""
    rng, brains, objective = np.random.default_rng(seed), BrainBlock(game.space), CatchRate(goal)

    def forecast(points, share):
        seeds = rng.integers(2**48, size=int(LONG_SEARCH_BUDGET * share / len(points)), dtype=np.uint64)
        played = [bots.play(game, game.space.brains(one), bot, seeds) for one in brains.weights(points)]
        return Forecast(
            *np.hstack([forecast_of(one, objective, game.scale, sparring.Formula()) for one in played])
        )

    point = brains.start
    for _ in range(LONG_SEARCH_STEPS):
        curve = CurvePredictor(brains, GradientSearch(brains, objective, forecast, point, 0.5).run(rng))
        (point,) = line_search(
            brains, curve, curve.home[None], objective.target_level, brains.reach(point, 0.5)
        )
    return measure(
        game, game.space.brains(brains.weights(point)), bot, round_seeds(FRESH_ROUNDS, seed, "fresh")
    )


def population_twin(game, seed):
    """Fitted to other bots than those measured."""
    brains = middling_brains(game)
    rounds = [bots.play(game, brains, bot, round_seeds(1, seed), True) for bot in bots.population(35, seed)]
    return Twin.typical(game.features).fitted_to([game.replay(round.traces) for round in rounds])


def five(game, players, seed):
    runs = [
        (bot, goal, derive(seed, index, str(goal))) for index, bot in enumerate(players) for goal in GOALS
    ]
    goals = np.array([goal for _, goal, _ in runs])
    best = Figures(*np.array([long_search(game, *run) for run in runs]).T)
    reachable = np.abs(best.catch_rate - goals) <= 0.1
    report("runs whose goal a long search reaches", f"{reachable.sum()} of {len(runs)}")
    methods = {
        "rehearsal": Rehearsal(game),
        "population twin": Population(game, population_twin(game, seed + 1_000)),
        "staircase": Staircase(game),
    }
    for name, method in methods.items():
        outcomes = [adapt(game, method, [bot] * 5, goal, run_seed) for bot, goal, run_seed in runs]
        final = Figures(*np.array([forecast for forecast, _ in outcomes]).T)
        miss = np.abs(final.catch_rate - goals)
        report(f"{name}: within 0.10 of the goal", share_of(miss[reachable] <= 0.1))
        report(f"{name}: mean miss", mean_of(miss[reachable]))
        report(
            f"{name}: interest over the long search's", mean_of((final.interest / best.interest)[reachable])
        )
        report(f"{name}: real rounds ending before t_min", mean_of([early for _, early in outcomes]))
        report(f"{name}: the same with the final setup", mean_of(final.early))


def handover(game, players, seed):
    """Each bot plays ten rounds and hands over to the bot at the other end of the ranking by skill."""
    ranked = sorted(players, key=lambda bot: middling(game, bot, seed).catch_rate)
    misses = []
    for index, (first, second) in enumerate(zip(ranked, reversed(ranked), strict=True)):
        goal = GOALS[index % len(GOALS)]
        final, _ = adapt(game, Rehearsal(game), [first] * 10 + [second] * 10, goal, derive(seed, index))
        misses.append(abs(final.catch_rate - goal))
    report("within 0.15 ten rounds after a handover", share_of(np.array(misses) <= 0.15))


def middling(game, bot, seed):
    return measure(game, middling_brains(game), bot, round_seeds(FRESH_ROUNDS, seed))


def skill(game, players, seed):
    """The ghosts' mood is luck, so check that skill still decides much."""
    rates = [middling(game, bot, seed).catch_rate for bot in players]
    report("catch rate of one middling setup, best to worst bot", f"{min(rates):.2f} to {max(rates):.2f}")


def purpose(game, players, seed):
    """How often a ghost spends twelve moves in three cells or fewer, from gentlest to fiercest."""
    stairs, period = Staircase(game), game.board.rules.ghost_period
    teams = {name: game.scripts[name] for name in ("random", "followers")}
    for strength in np.linspace(-1, 0.25, 6):
        teams[f"hunters {strength:+.2f}"] = stairs.brains(strength)
    for name, brains in teams.items():
        stuck = []
        for bot in players:
            trace = bots.play(game, brains, bot, round_seeds(3, seed), traces=True).traces
            moves = trace.filter((pl.col("role") == "opponent") & (pl.col("time") % period == 0))
            spells = moves.group_by("round", "actor", pl.col("time") // (12 * period))
            spells = spells.agg(pl.len(), cells=pl.struct("x", "y").n_unique()).filter(pl.col("len") == 12)
            stuck.append((spells["cells"] <= 3).mean())
        report(f"dithering, {name}", mean_of(stuck))


PARTS = {part.__name__: part for part in (five, handover, skill, purpose)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--bots", type=int, default=35)
    parser.add_argument("--seed", type=int, default=1, help="the defaults were tuned on the bots of seed 0")
    parser.add_argument("--rules")
    parser.add_argument("--maze")
    options = parser.parse_args()
    chosen = sparring.load_game("pacman", rules=options.rules, maze=options.maze)
    for part in options.parts:
        PARTS[part](chosen, bots.population(options.bots, options.seed), options.seed)
