"""Methods side by side, on one game's bots."""

from collections.abc import Callable, Sequence
from contextlib import closing
from itertools import product
from typing import Any

import numpy as np
import polars as pl

from sparring.adapt.objectives import Endings, objective_of
from sparring.core.errors import SparringError, at, choose
from sparring.core.evidence import Mean
from sparring.core.game import bots_of, is_simulated
from sparring.core.goal import Goal
from sparring.core.registry import load_method
from sparring.core.round import Round
from sparring.core.seeds import derive, round_seeds
from sparring.core.setup import Setup
from sparring.core.simulator import Bot, Coverage
from sparring.core.value import Value
from sparring.director import Director
from sparring.director.opening import Source, open_game
from sparring.evaluation.rounds import bots_round
from sparring.interest import Sample, terms
from sparring.interest.derive import usual_scale
from sparring.interest.logs import visits_in
from sparring.interest.visits import measure_coverage
from sparring.store import Store

FRESH_ROUNDS = 100
MOST = 10_000  # rounds, or seeds


class Standing(Value):
    """`miss` is the distance of the true catch rate from the goal or, in logarithms, of the true median.
    `gain` is how much less it is than the first method's, seed by seed. The intervals are over seeds."""

    method: str
    miss: Mean
    gain: Mean
    interest: Mean


def benchmark(
    game: Source,
    methods: Sequence[str] = (),
    *,
    bots: Sequence[str] = (),
    rounds: int = 10,
    seeds: int = 5,
    goal: Goal | None = None,
    seed: int = 0,
    progress: Callable[[str], None] = lambda doing: None,
) -> list[Standing]:
    """Each method learns from `rounds` of each bot alone. Its next setup is then measured on fresh rounds.

    By default the methods are `fixed` and the game's own, and the bots are its first three.
    """
    opened = open_game(game)
    if not (known := bots_of(opened)):
        raise SparringError(
            f"{opened.description.name} has no bots to play it. Give it `bots` and `play_round`."
        )
    if not (0 <= rounds <= MOST and 2 <= seeds <= MOST):
        raise SparringError(f"A benchmark takes 0 to {MOST:,} rounds, and 2 to {MOST:,} seeds.")
    bots = [choose("bot", bot, {name: name for name in known}) for bot in bots] or known[:3]
    made = {name: load_method(name, opened) for name in methods or ("fixed", opened.method)}
    figures = np.zeros((len(made), seeds, len(bots), 2))
    for (place, name), run, (index, bot) in product(enumerate(made), range(seeds), enumerate(bots)):
        progress(f"{name}: seed {run + 1} of {seeds}, {bot}")
        with (
            closing(Director(opened, made[name], Store(None), goal, derive(seed, run))) as director,
            at(f"{name}, against {bot}"),
        ):
            for _ in range(rounds):
                setup = director.next_round(bot)
                director.report(setup, bots_round(director, setup, bot), origin="bot")
            figures[place, run, index] = _measure(
                director, director.preview(bot), bot, derive(seed, run, "fresh")
            )
    most_miss = np.inf if (goal or opened.description.goal).measure else 1
    misses, interests = np.moveaxis(figures.mean(axis=2), -1, 0)
    return [
        Standing(
            method=name,
            miss=_within(miss, most_miss),
            gain=Mean.of(misses[0] - miss),
            interest=_within(interest, 1),
        )
        for name, miss, interest in zip(made, misses, interests, strict=True)
    ]


def _measure(director: Director[Any], setup: Setup, bot: str, seed: int) -> tuple[float, float]:
    game, seeds = director.game, round_seeds(FRESH_ROUNDS, seed)
    if is_simulated(game):
        played = game.with_team(setup.personalities).play(game.pack(setup.brains)[None], Bot(bot), seeds)
        sample, scale = Sample.of([played]), game.scale
        endings = Endings.of_played(played)
    else:
        stated, results = game.description.interest, [game.play_round(setup, bot, int(one)) for one in seeds]
        traces = [one.trace for one in results if one.trace is not None]
        covered = (
            measure_coverage(visits_in(traces, stated)) if len(traces) == len(results) else pl.DataFrame()
        )
        coverage = {
            row["index"]: tuple(row[name] for name in Coverage._fields)
            for row in covered.iter_rows(named=True)
        }
        rounds = [
            Round(setup=setup, game="", variant="", version="", result=one, coverage=coverage.get(index))
            for index, one in enumerate(results)
        ]
        sample, scale = Sample.of_rounds(rounds), usual_scale(rounds, stated)
        endings = Endings.of_results(results)
    interest = terms(sample.duration, sample.coverage, scale, director.goal.formula).interest
    objective = objective_of(director.goal, game.description)
    if np.isnan(value := objective.estimate(objective.observe(endings)).values.item()):
        raise SparringError(
            f"the bot's rounds give no {objective.measure or 'catch rate'} to set beside the goal."
        )
    return objective.miss(value), float(interest)


def _within(values: Any, most: float) -> Mean:
    mean = Mean.of(values)
    return mean.model_copy(update={"low": max(mean.low, 0), "high": min(mean.high, most)})
