"""The director's loop, with a bot in the player's seat."""

from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import numpy as np

from sparring.adapt.objectives import Endings, objective_of
from sparring.core.errors import SparringError
from sparring.core.files import check_destination
from sparring.core.game import Game
from sparring.core.goal import Goal
from sparring.core.personality import error_of
from sparring.core.registry import load_method, to_simulate
from sparring.core.round import Outcome
from sparring.core.seeds import round_seeds
from sparring.core.setup import Setup
from sparring.core.value import Value
from sparring.director import Director
from sparring.evaluation.player import Player, PlayerFunction
from sparring.interest import catch_rate, terms
from sparring.store import Store

MOST_ROUNDS = 100_000
CHECK_ROUNDS = 1_000


class Stage(Value):
    """A setup on the way, and the real round played with it; the last setup has none.

    `catch_rate`, `interest` and any `error` are measured on fresh rounds that the director never sees, for
    the game's own bots only, because a Python player is called for the real rounds alone.
    """

    round: int
    reason: str
    forecast: float | None
    catch_rate: float | None = None
    median: float | None = None  # of the goal's measure, if it has one
    interest: float | None = None
    error: float | None = None
    outcome: Outcome | None = None
    duration: float | None = None


class Adaptation(Value):
    goal: float  # the catch rate, or the target of the `measure`
    measure: str | None
    aims: bool  # whether the method pursues it
    rounds: list[Stage]
    final: Stage
    setup: Setup


def adapt_to(
    game: str | Game,
    player: str | PlayerFunction | None,
    rounds: int,
    *,
    goal: Goal | None = None,
    method: str | None = None,
    out: str | Path | None = None,
    seed: int = 0,
    progress: Callable[[Stage], None] = lambda stage: None,
) -> Adaptation:
    """Let the opponents adapt to `player` for `rounds` real rounds, and save the next setup to `out`.

    Nothing is read from or written to the user's data folder. `progress` gets each stage as it ends.
    """
    if not 0 <= rounds <= MOST_ROUNDS:
        raise SparringError(f"The number of rounds must be from 0 to {MOST_ROUNDS:,}, not {rounds:,}.")
    chosen = to_simulate(game)
    who, stages = Player(chosen, player), []
    if out:
        check_destination(Path(out), who.file)
    adapting = load_method(method or chosen.method, chosen)
    with closing(Director(chosen, adapting, Store(None), goal, seed)) as director:
        for number in range(1, rounds + 1):
            setup = director.next_round("bot")
            result = who.finish(director.match(setup), setup.seed).result()
            director.report(setup, result, origin="bot")
            stage = _check(director, who, setup, number, seed)
            stages.append(stage.model_copy(update={"outcome": result.outcome, "duration": result.duration}))
            progress(stages[-1])
        setup = director.preview("bot")
    if out:
        setup.save(out)
    final = _check(director, who, setup, rounds + 1, seed)
    progress(final)
    return Adaptation(
        goal=objective_of(director.goal, chosen.description).target,
        measure=director.goal.measure,
        aims=director.aims,
        rounds=stages,
        final=final,
        setup=setup,
    )


def _check(director: Director[Game], who: Player, setup: Setup, number: int, seed: int) -> Stage:
    measured = {}
    if who.is_compiled:
        played = who.play(setup, round_seeds(CHECK_ROUNDS, seed, "check", number))
        scored = terms(played.duration, played.coverage, director.game.scale, director.goal.formula)
        means = {name: values.mean() for name, values in played.measures.items()}
        measured = {
            "catch_rate": catch_rate(played.outcome).item(),
            "interest": np.nan_to_num(scored.interest).item(),
            "error": error_of(director.game.description.attributes, means),
        }
        if (objective := objective_of(director.goal, director.description)).measure:
            median = objective.estimate(objective.observe(Endings.of_played(played))).values.item()
            measured["median"] = None if np.isnan(median) else median
    return Stage.model_validate(
        {"round": number, "reason": setup.reason, "forecast": setup.forecast, **measured}
    )
