"""The result of the experiment in a game's file."""

from datetime import datetime
from typing import Any

import polars as pl

from sparring.core.description import Description
from sparring.report.experiments.advice import Advice, advise
from sparring.report.experiments.changes import changes_for, in_words
from sparring.report.experiments.players import CAPPED, FOLLOWED, by_player, people_in
from sparring.report.experiments.standings import ERRORS, Standings

COLUMNS = ("player", "number", "group", "origin", "played_at", "duration", "rating")
NOTE = (
    f"Each player counts once, for their first {FOLLOWED.days} days, beside others who joined with them. "
    f"The {1 - CAPPED:.0%} who play most count as no more than the next. "
    "The intervals hold together with 95% confidence, however often you look."
)


def compare(table: pl.DataFrame, game: Description, now: datetime) -> dict[str, Any] | None:
    """As JSON, from the whole table of rounds. None if the file has no experiment."""
    if not (experiment := game.experiment):
        return None
    names = dict(zip(experiment.labels, experiment.groups, strict=True))
    is_in_it = pl.col("group").is_in(
        [label for label in table["group"].unique().cast(str) if label.startswith(f"{experiment.name}/")]
    )
    players = by_player(people_in(table.select(COLUMNS).filter(is_in_it, pl.col("played_at") <= now)), now)
    players = players.filter(pl.col("group").is_in(names)).with_columns(pl.col("group").replace(names))

    changes = {name: changes_for(game, label) for label, name in names.items()}
    total = sum(one.share for one in experiment.groups.values())
    shares = {name: one.share / total for name, one in experiment.groups.items()}
    standings = Standings(players, list(changes), baseline=min(changes, key=lambda name: bool(changes[name])))
    advice = advise(standings, changes, shares)
    if game.mode != "adapt" and advice.state == "waiting":
        says = f'The groups cannot differ as planned while the file has `mode = "{game.mode}"`.'
        advice = Advice("waiting", says, "Remove that to run the experiment.")
    return {
        "name": experiment.name,
        "headline": " ".join(filter(None, [advice.says, advice.change])),
        **advice._asdict(),
        "players": len(players),
        "baseline": standings.baseline,
        "groups": [
            {
                "name": name,
                "share": shares[name],
                "players": standings.sizes[name],
                "plays": (in_words(changes[name]) or "the file as it is") if group.adapt else "no adaptation",
                "changes": changes[name],
            }
            for name, group in experiment.groups.items()
        ],
        "rows": [standings.row(figure) for figure in ERRORS],
        "note": NOTE,
    }
