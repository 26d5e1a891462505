"""The result of the experiment in a game's file."""

from datetime import datetime
from typing import Any

import polars as pl

from sparring.core.description import Description
from sparring.report.experiments.advice import Advice, advise
from sparring.report.experiments.balance import lacks_players
from sparring.report.experiments.changes import changes_for, in_words
from sparring.report.experiments.players import CAPPED, FOLLOWED, by_player, people_in, with_unreported
from sparring.report.experiments.standings import ERRORS, Standings

COLUMNS = ("player", "number", "group", "origin", "played_at", "duration", "rating")
NOTE = (
    f"Each player counts once, for their first {FOLLOWED.days} days, beside others who joined with them. "
    f"The {1 - CAPPED:.0%} who play most count as no more than the next. "
    "The intervals hold together with 95% confidence, however often you look."
)


def compare(
    table: pl.DataFrame,
    game: Description,
    now: datetime,
    unreported: pl.DataFrame | None = None,
    edited_at: datetime | None = None,
) -> dict[str, Any] | None:
    """As JSON, from the whole table of rounds and the open ones. None if the file has no experiment.

    If what a group plays was `edited_at` some time, only those who joined since then count.
    """
    if not (experiment := game.experiment):
        return None
    names = dict(zip(experiment.labels, experiment.groups, strict=True))
    rounds = people_in(_within(experiment.name, table.select(COLUMNS), now))
    if unreported is not None:
        bots = (
            table.select("player", "origin").filter(pl.col("origin") != "person")["player"].unique().cast(str)
        )
        opened = _within(experiment.name, unreported, now).filter(~pl.col("player").is_in(bots.implode()))
        rounds = with_unreported(rounds, opened)
    if edited_at:
        rounds = rounds.filter(pl.col("played_at").min().over("player") > edited_at)
    everybody = by_player(rounds, now)
    players = everybody.filter(pl.col("group").is_in(names)).with_columns(pl.col("group").replace(names))

    changes = {name: changes_for(game, label) for label, name in names.items()}
    total = sum(one.share for one in experiment.groups.values())
    shares = {name: one.share / total for name, one in experiment.groups.items()}
    standings = Standings(players, list(changes), baseline=min(changes, key=lambda name: bool(changes[name])))
    advice = advise(standings, changes, shares)
    if advice.winner and lacks_players(experiment, advice.winner, everybody["player"]):
        says = f"`{advice.winner}` looks best, but has clearly fewer players than its share."
        advice = Advice("mixed", says, "Check whether it drives newcomers away before a round is reported.")
    if game.mode != "adapt" and advice.state == "waiting":
        says = f'The groups cannot differ as planned while the file has `mode = "{game.mode}"`.'
        advice = Advice("waiting", says, "Remove that to run the experiment.")
    if edited_at:
        since = f"Only those who joined after the edit of {edited_at:%Y-%m-%d %H:%M} UTC count."
        advice = advice._replace(says=f"{advice.says} {since}")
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


def _within(experiment: str, rounds: pl.DataFrame, now: datetime) -> pl.DataFrame:
    labels = rounds["group"].unique().cast(str)
    ours = labels.filter(labels.str.starts_with(f"{experiment}/")).to_list()
    return rounds.filter(pl.col("group").is_in(ours), pl.col("played_at") <= now)
