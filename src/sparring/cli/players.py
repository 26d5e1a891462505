"""`sparring players fit` and `sparring players predict`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

import sparring
from sparring.cli import options
from sparring.cli.games import with_maze

if TYPE_CHECKING:
    from sparring.games.pacman.modelling.fitting import Fit, Profile
    from sparring.games.pacman.modelling.predicting import Prediction

players = Typer(help="Model players from maze logs.", no_args_is_help=True, rich_markup_mode=None)


@players.command()
@with_maze
def fit(
    logs: Annotated[list[Path], Argument(metavar="LOG...", help="CSV files with a row per actor per step.")],
    maze: options.Maze,
    out: Annotated[Path, Option(metavar="MODEL", help="Where to save the model, as JSON.")],
    rules: options.RulesName = None,
    opponents: Annotated[
        str | None,
        Option(metavar="NAME", help="The script the players faced, to make their twins die as they did."),
    ] = None,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Fit a model, and name each player's style and skill."""
    from sparring.cli.output import print_json, results, working

    with working("Fitting", 4) as progress:
        fitted = sparring.fit_players(
            *logs, maze=maze, out=out, rules=rules, opponents=opponents, seed=seed, progress=progress
        )
    if as_json:
        return print_json(fitted.model_dump())
    _print_accuracy(fitted, f"the latest rounds, held out ({fitted.held_out})")
    for profile in fitted.players:
        results.print(_describe(profile))
    return results.print(f"\nSaved the model to {out}")


@players.command()
@with_maze
def predict(
    log: Annotated[Path, Argument(metavar="LOG", help="A CSV file with a row per actor per step.")],
    maze: options.Maze,
    model: Annotated[Path, Option("--model", metavar="MODEL", help="A file from players fit.")],
    out: Annotated[Path, Option(metavar="CSV", help="Where to write the probabilities.")],
    rules: options.RulesName = None,
    as_json: options.AsJson = False,
) -> None:
    """Predict each move from what came before it."""
    from sparring.cli.output import print_json, results, working

    with working("Predicting"):
        predicted = sparring.predict_moves(log, maze=maze, model=model, out=out, rules=rules)
    if as_json:
        return print_json(predicted.model_dump())
    _print_accuracy(predicted, f"the rounds that were not fitted ({predicted.rounds - predicted.fitted})")
    if predicted.looks_like != predicted.rules:
        results.print(f"\nThis log looks like the {predicted.looks_like} rules. If so, say so with --rules.")
    return results.print(f"\nWrote the full model's probabilities to {out}")


def _print_accuracy(report: "Fit | Prediction", tried_on: str) -> None:
    from sparring.cli.output import figure, results, table

    results.print(f"Rounds read: {report.rounds}, under the {report.rules} rules.")
    for fault, count in report.faults.items():
        results.print(f"  {fault}: {count}")
    if not report.accuracy:
        return results.print("No accuracy to report: it needs moves in rounds that were not fitted.")
    first = report.accuracy[0]
    results.print(f"\nOn {tried_on}: {first.moves:,} moves, {first.junctions:,} at junctions.")
    rows = [
        [
            one.model,
            *map(
                figure, (one.all_moves, one.at_junctions, one.log_loss, one.calibration_error, one.mean_run)
            ),
        ]
        for one in report.accuracy
    ]
    return results.print(
        table(["model", "all moves", "junctions", "log-loss", "calibration error", "mean run"], rows)
    )


def _describe(profile: "Profile") -> str:
    style, skill = profile.style, profile.skill
    lines = [
        f"\n{profile.player or 'The player'}, rounds: {profile.rounds}",
        f"  style {style.name} ({min(style.confidence, 0.99):.0%} sure)"
        if style.is_clear
        else "  style unclear",
        f"  skill {skill.estimate:.2f} ({skill.low:.2f}-{skill.high:.2f})",
    ]
    if profile.twin_catch_rate is not None:
        lines.append(
            f"  caught in {profile.catch_rate:.0%} of rounds; their twin in {profile.twin_catch_rate:.0%}"
        )
    for one in profile.departures:
        lines.append(f"  round {one.round}, time {one.time:g}: chose {one.made} where {one.best} was best")
    return "\n".join(lines)
