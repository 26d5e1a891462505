"""Many rounds against opponents that do not change."""

import dataclasses
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import polars as pl

from sparring.core.errors import SparringError
from sparring.core.files import check_destination
from sparring.core.game import Game, opponents_of
from sparring.core.goal import Formula
from sparring.core.personality import error_of
from sparring.core.registry import to_simulate
from sparring.core.round import OUTCOMES
from sparring.core.seeds import round_seeds
from sparring.core.setup import Setup
from sparring.core.simulator import Played
from sparring.evaluation.player import Player, PlayerFunction
from sparring.interest import Sample, Score, score
from sparring.tables import write_csv
from sparring.tables.log import to_log

MOST_ROUNDS = 1_000_000


class Simulation(Score):
    steps: int
    error: float | None  # in a game with attributes


def simulate(
    game: str | Game,
    opponents: str | Path | Setup,
    player: str | PlayerFunction | None,
    rounds: int,
    *,
    out: str | Path | None = None,
    variant: str | None = None,
    formula: Formula | None = None,
    seed: int = 0,
    progress: Callable[[int], None] = lambda done: None,
) -> Simulation:
    """Play and score `rounds` rounds, writing their log to `out` if it is given.

    `opponents` is a script's name, a setup file or a setup. `player` is a bot's name, `FILE.py:FUNCTION`
    or a function. `variant` names the run in the log, by default after the opponents. `progress` is told
    how many rounds are done.
    """
    if not 1 <= rounds <= MOST_ROUNDS:
        raise SparringError(f"The number of rounds must be from 1 to {MOST_ROUNDS:,}, not {rounds:,}.")
    chosen = to_simulate(game)
    name, setup = opponents_of(opponents, chosen.scripts)
    variant = variant or name
    who = Player(chosen, player)
    scale = chosen.scale
    seeds = round_seeds(rounds, seed, "simulate")
    if out:
        check_destination(Path(out), opponents, who.file)
    at_once = 1_000 if who.is_compiled else 1
    parts: list[Played] = []

    def play_and_log() -> Iterator[pl.DataFrame]:
        for first in range(0, rounds, at_once):
            played = who.play(setup, seeds[first : first + at_once], traces=bool(out))
            parts.append(dataclasses.replace(played, traces=None))
            progress(first + played.duration.size)
            if played.traces is not None:
                log = to_log(played.traces, _facts(played, who.name, variant), chosen.description)
                # With the seed in their names, the rounds of several runs can be scored together.
                yield log.with_columns(round=f"s{seed}r" + (pl.col("round") + first + 1).cast(pl.String))

    if out:
        write_csv(play_and_log(), Path(out))
    else:
        deque(play_and_log())
    sample = Sample.of(parts)
    scored = score(variant, sample, scale, formula or chosen.description.goal.formula)
    means = {name: np.hstack([one.measures[name] for one in parts]).mean() for name in parts[0].measures}
    error = error_of(chosen.description.attributes, means)
    return Simulation(**dict(scored), steps=int(sample.duration.sum()), error=error)


def _facts(played: Played, player: str, variant: str) -> pl.DataFrame:
    outcomes = pl.Series(OUTCOMES).gather(played.outcome[0])
    facts = pl.DataFrame(
        {"round": np.arange(len(outcomes)), "outcome": outcomes, "player": player, "variant": variant}
    )
    return facts.with_columns(
        eaten=pl.Series(played.measures["eaten"][0]) if "eaten" in played.measures else None
    )
