"""Methods side by side, on one game's bots."""

from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from itertools import product
from typing import Any

import numpy as np

from sparring.adapt.objectives import Endings, objective_of
from sparring.core.arrays import Seeds
from sparring.core.errors import SparringError, at, choose
from sparring.core.evidence import Mean
from sparring.core.game import Described, bots_of, is_simulated
from sparring.core.goal import Goal
from sparring.core.headless import Headless
from sparring.core.registry import load_method
from sparring.core.seeds import derive, round_seeds
from sparring.core.setup import Setup
from sparring.core.simulator import Bot
from sparring.core.value import Value
from sparring.director import Director
from sparring.director.opening import Source, open_game
from sparring.evaluation.headless_bot import HeadlessBot, refuse_cluster, running
from sparring.evaluation.rounds import bots_round
from sparring.evaluation.tally import Tally
from sparring.interest import Sample
from sparring.simulators.headless.bots import bot_names
from sparring.store import Store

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
    check_rounds: int = 100,
    cluster: str | None = None,
    seed: int = 0,
    progress: Callable[[str], None] = lambda doing: None,
) -> list[Standing]:
    """Each method learns from `rounds` of each bot alone. Its next setup is then measured on fresh rounds.

    Args:
        game: A game with bots: an installed one's name, or a file that has a `[simulator]`.
        methods: The first is the baseline. By default they are `fixed` and the game's own.
        bots: Names or, for a game's file, traits such as "skill=0.4". By default its first three.
        rounds: How many real rounds to learn from.
        seeds: How many runs of each method with each bot.
        goal: In place of the game's own.
        check_rounds: How many fresh rounds measure each run.
        cluster: The address of a Dask scheduler, for a game that is not compiled.
        seed: The same seed gives the same result.
        progress: Told what is being run.

    Returns:
        A standing for each method.

    Raises:
        SimulatorError: The game's own simulator failed.
        SparringError: The game has no bots, a name is unknown, or a number is out of range.
    """
    opened = open_game(game)
    if not (0 <= rounds <= MOST and 2 <= seeds <= MOST):
        raise SparringError(f"A benchmark takes 0 to {MOST:,} rounds, and 2 to {MOST:,} seeds.")
    if not 1 <= check_rounds <= MOST:
        raise SparringError(f"A benchmark measures each run on 1 to {MOST:,} rounds.")
    if is_simulated(opened):
        refuse_cluster(cluster)
    with nullcontext() if is_simulated(opened) else running(opened, cluster) as headless:
        players = [_player(opened, headless, bot) for bot in bots or bot_names(opened)[:3]]
        made = {name: load_method(name, opened) for name in methods or ("fixed", opened.method)}
        plain = opened.description.without_experiment()
        figures = np.zeros((len(made), seeds, len(players), 2))
        for (place, name), run, (index, player) in product(enumerate(made), range(seeds), enumerate(players)):
            progress(f"{name}: seed {run + 1} of {seeds}, {player.name}")
            with (
                closing(
                    Director(opened, made[name], Store(None), goal, derive(seed, run), plain)
                ) as director,
                at(f"{name}, against {player.name}"),
            ):
                setup, fresh = _adapt(director, player, rounds), derive(seed, run, "fresh")
                figures[place, run, index] = _measure(
                    director, setup, player, round_seeds(check_rounds, fresh)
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


def _player(game: Described, headless: Headless | None, bot: str) -> Bot | HeadlessBot:
    if headless:
        return HeadlessBot(game, headless, bot)
    return choose("bot", bot, {name: Bot(name) for name in bots_of(game)})


def _adapt(director: Director[Any], player: Bot | HeadlessBot, rounds: int) -> Setup:
    for _ in range(rounds):
        setup = director.next_round(player.name)
        if isinstance(player, HeadlessBot):
            director.report(setup, player.play_round(setup))
        else:
            director.report(setup, bots_round(director, setup, player.name), origin="bot")
        director.learn(player.name)  # which raises what `next_round` would only log
    return director.preview(player.name)


def _measure(
    director: Director[Any], setup: Setup, player: Bot | HeadlessBot, seeds: Seeds
) -> tuple[float, float]:
    game = director.game
    if isinstance(player, HeadlessBot):
        tally = Tally.of(list(player.play(setup, seeds)), game.description.interest)
        sample, scale, endings = tally.sample, tally.scale, tally.endings
    else:
        played = game.with_team(setup.personalities).play(game.pack(setup.brains)[None], player, seeds)
        sample, scale, endings = Sample.of([played]), game.scale, Endings.of_played(played)
    interest = sample.counted(scale).terms(scale, director.goal.formula).interest
    objective = objective_of(director.goal, game.description)
    if np.isnan(value := objective.estimate(objective.observe(endings)).values.item()):
        raise SparringError(
            f"the bot's rounds give no {objective.measure or 'catch rate'} to set beside the goal."
        )
    return objective.miss(value), float(np.nan_to_num(interest))


def _within(values: Any, most: float) -> Mean:
    mean = Mean.of(values)
    return mean.model_copy(update={"low": max(mean.low, 0), "high": min(mean.high, most)})
