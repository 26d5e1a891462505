"""`sparring check` and `sparring benchmark`."""

from math import ceil
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

import sparring
from sparring.cli import options
from sparring.cli.games import with_game

if TYPE_CHECKING:
    from sparring.evaluation.benchmark import Standing

ENOUGH_SEEDS = 60, 240  # to show a gain of about 0.04, and of 0.02, as a ladder's often is


@with_game(own=True)
def check(
    game: options.Game,
    method: options.Method = None,
    data: Annotated[
        str | None,
        Option(
            metavar="DIR|URL",
            help="Where the rounds are kept that show whether pacing works. Default: your user data "
            "folder, if the game has no simulator.",
        ),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Check a game's file, simulator or plug-in for mistakes.

    It tries each promise that Sparring relies on in the game and its method, such as that the same seed gives
    the same round. It stops with exit code 1 at the first that is broken.
    """
    from sparring.cli.output import print_json, results, working

    with working("Checking"):
        clauses = sparring.check_contract(game, method, data=data)
    if as_json:
        print_json([clause.model_dump() for clause in clauses])
    lines = {} if as_json else {clause.summary or clause.promise: clause for clause in clauses}
    for line, clause in lines.items():
        results.print(f"{clause.verdict:8}{line}", soft_wrap=True)
        if cause := clause.fault or clause.absent or clause.warning:
            results.print(indent(cause, " " * 8), soft_wrap=True)
    if any(clause.fault for clause in clauses):
        raise Exit(1)


@with_game(own=True)
def benchmark(
    game: options.Game,
    method: Annotated[
        list[str] | None,
        Option(
            metavar="NAME",
            help="A method to compare, such as staircase, fixed, live or rehearsal. Repeat it for each; the "
            "first is the baseline. Default: fixed and the game's own or, with --ladder, staircase.",
        ),
    ] = None,
    ladder: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE", help="A ladder from `export`, climbed as by a game with no server. Repeat it."
        ),
    ] = None,
    data: Annotated[
        str | None,
        Option(metavar="DIR|URL", help="A calibration for the methods to start from. Default: none."),
    ] = None,
    player: Annotated[
        list[str] | None,
        Option(
            metavar="BOT",
            help="A bot's name, or its traits, such as skill=0.4. Repeat it for each. Default: the game's "
            "first three bots.",
        ),
    ] = None,
    rounds: Annotated[int, Option(metavar="N", help="How many real rounds to learn from.")] = 10,
    average: Annotated[
        bool,
        Option(
            "--average",
            help="Average the miss over all those rounds, rather than take it after the last. "
            "--seeds must then be a multiple of --rounds.",
        ),
    ] = False,
    seeds: Annotated[int, Option(metavar="N", help="How many runs of each method against each bot.")] = 5,
    catch_rate: Annotated[
        float | None,
        Option(
            metavar="R", help="The goal: the share of rounds that a bot should lose. Default: the game's own."
        ),
    ] = None,
    check_rounds: Annotated[
        int, Option(metavar="N", help="How many fresh rounds to measure each run on.")
    ] = 100,
    cluster: options.Cluster = None,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Compare methods of adapting, on a game's bots.

    It measures how near each method gets to the goal, and how interesting its rounds are. See
    docs/guides/research.md.
    """
    from sparring.cli.output import print_json, results, table, working
    from sparring.evaluation.staircase import FIRST_STEPS, STAIRCASE, is_replaced

    with working("Benchmarking") as progress:
        goal = options.goal_for(game, catch_rate=catch_rate)
        standings = sparring.benchmark(
            game,
            method or (),
            ladders=ladder or (),
            data=data,
            bots=player or (),
            rounds=rounds,
            average=average,
            seeds=seeds,
            goal=goal,
            check_rounds=check_rounds,
            cluster=cluster,
            seed=seed,
            progress=progress,
        )
    if as_json:
        print_json([one.model_dump() for one in standings])
    else:
        rows = [_row(one) for one in standings]
        rows[0][2] = ""
        results.print(table(["method", "miss of the goal", f"less than {rows[0][0]}'s by", "interest"], rows))
        after = f"1 to {rounds:,}" if average and rounds > 1 else f"{rounds:,}"
        results.print(f"After {after} rounds. Brackets are 95% intervals over {seeds:,} seeds.")
        notes = []
        if any(one.method == STAIRCASE for one in standings):
            tuned = f"the best of {len(FIRST_STEPS)} sizes of step, on these same runs"
            notes.append(f"The staircase is {'that of a plug-in, untuned' if is_replaced() else tuned}.")
        if ladder or data:
            notes.append("A calibration learns from these same bots, so expect less of it with people.")
        more = _more_seeds(seeds, multiple_of=rounds if average and rounds else 1)
        for line in notes + [_verdict(one, standings[0].method, more) for one in standings[1:]]:
            results.print(line, soft_wrap=True)


def _row(standing: "Standing") -> list[str]:
    """The gain has a third decimal, since it is small and the verdict turns on it."""
    from sparring.report.sections import spread

    cells = [(standing.miss, ".2f"), (standing.gain, "z.3f"), (standing.interest, ".2f")]
    return [standing.method, *(spread(mean.value, mean.low, mean.high, form) for mean, form in cells)]


def _more_seeds(seeds: int, multiple_of: int) -> int | None:
    """How many to try after a tie, unless these were enough."""
    counts = (multiple_of * ceil(count / multiple_of) for count in ENOUGH_SEEDS)
    return next((count for count in counts if count > seeds), None)


def _verdict(standing: "Standing", baseline: str, more_seeds: int | None) -> str:
    if standing.gain.low > 0:
        return f"With these bots, {standing.method} comes nearer to the goal than {baseline}."
    if standing.gain.high < 0:
        return f"With these bots, {standing.method} stays further from the goal than {baseline}."
    advice = f"Any gain is probably under {standing.gain.high:.3f}."
    if more_seeds:
        advice = f"To show a small gain, try --seeds {more_seeds}."
    return f"{standing.method} cannot be told from {baseline}. {advice}"
