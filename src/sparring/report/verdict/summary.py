"""The verdict: which rounds it rests on, and its sentences."""

from datetime import datetime, timedelta
from typing import Literal

import polars as pl

from sparring.core.description import Description
from sparring.core.value import Value
from sparring.report.verdict.causes import cause_of
from sparring.report.verdict.difficulty import (
    TOLERATED,
    Miss,
    clear_misses,
    overall_miss,
    with_hardness,
    without_outdated,
)
from sparring.report.verdict.leaving import places_of_leaving, with_departures
from sparring.report.verdict.shares import FEWEST_PLAYERS, FEWEST_ROUNDS, Finding
from sparring.report.verdict.unevenness import uneven_misses

RECENT, ENOUGH = timedelta(days=14), 5_000  # the rounds of the last days, or if fewer this many
MOST_ROUNDS, MOST_FINDINGS = 200_000, 4  # the latest; and of each kind
NEAR = 0.15  # the game is on target if it surely misses by less than this


class Verdict(Value):
    state: Literal["waiting", "working", "attention"]
    headline: str
    findings: list[Finding] = []


def verdict_of(
    table: pl.DataFrame, game: Description, now: datetime, edited_at: datetime | None = None
) -> Verdict:
    """From the latest rounds in the table, which are oldest first.

    Difficulty is judged from those since the game's goals or bounds were `edited_at`, once there are any.
    """
    people = _only(table.tail(MOST_ROUNDS), pl.col("origin") == "person")
    if people.is_empty():
        return Verdict(state="waiting", headline="Nobody has played yet.")
    recent = _recent(with_departures(people, now))
    is_current = pl.col("version") == game.version
    if edited_at:
        is_current &= pl.col("played_at") > edited_at
    current = _only(recent, is_current)
    verdict = _judged(current, recent, game)
    if not edited_at or recent.select(is_current.all(ignore_nulls=False)).item():
        return verdict
    since = "No round has been reported since the game's file was edited, so this is from before."
    if recent.select(is_current.any()).item():
        since = "Difficulty is judged from the rounds since the game's file was last edited."
    return verdict.model_copy(update={"headline": f"{verdict.headline} {since}"})


def _judged(current: pl.DataFrame, recent: pl.DataFrame, game: Description) -> Verdict:
    aimed = _only(current, pl.col("mode").is_in(["adapt", "ladder"]))
    aimed = without_outdated(with_hardness(_only(aimed, pl.col("is_lead")), game))
    overall, misses = overall_miss(aimed), clear_misses(aimed, MOST_FINDINGS)
    findings = [_finding(miss, game, len(misses) == 1) for miss in misses]
    findings = findings or uneven_misses(aimed)
    findings += places_of_leaving(recent)[:MOST_FINDINGS]
    if not findings:
        return _without_findings(overall, aimed)
    headline = findings[0].says
    if misses and misses[0].name and overall and overall.is_clear and overall.size * misses[0].size > 0:
        others = " and more" * (len(misses) > 1)
        headline = (
            f"{overall.words}, because of `{misses[0].name}`{others}: {cause_of(misses[0], game).words}."
        )
    return Verdict(state="attention", headline=headline, findings=findings)


def _only(rounds: pl.DataFrame, condition: pl.Expr) -> pl.DataFrame:
    """Unless none is such."""
    kept = rounds.filter(condition)
    return rounds if kept.is_empty() else kept


def _recent(rounds: pl.DataFrame) -> pl.DataFrame:
    played_at = pl.col("played_at")
    return rounds.tail(max(rounds.select((played_at > played_at.max() - RECENT).sum()).item(), ENOUGH))


def _finding(miss: Miss, game: Description, is_alone: bool) -> Finding:
    cause = cause_of(miss, game)
    place = f"`{miss.name}`" if miss.name else "The game" if is_alone else "The rest of the game"
    says = f"{place} is {miss.words} ({_figures(miss)}): {cause.words}."
    context = miss.name if miss.name and (miss.rounds["context"] == miss.name).all() else None
    return Finding(kind=cause.kind, context=context, says=says, change=cause.change)


def _figures(miss: Miss) -> str:
    measures = miss.rounds["measure"].unique().to_list()
    if measures == [""]:
        return f"{miss.share:.0%} of rounds are lost, for a goal of {miss.wanted:.0%}"
    target = f"the target `{measures[0]}`" if len(measures) == 1 else "their goal"
    return f"{miss.share:.0%} of rounds are on the hard side of {target}, where {miss.wanted:.0%} should be"


def _without_findings(overall: Miss | None, rounds: pl.DataFrame) -> Verdict:
    if overall and abs(overall.size) + overall.margin < NEAR and abs(overall.size) < 1.5 * TOLERATED:
        return Verdict(state="working", headline=f"On target: {_figures(overall)}.")
    count, players, quits = len(rounds), rounds["player"].n_unique(), rounds["was_quit"].sum()
    so_far = f"{count:,} round{'s' * (count != 1)} by {players:,} player{'s' * (players != 1)}"
    so_far += f", of which {quits:,} {'was' if quits == 1 else 'were'} quit" if quits else ""
    if overall and overall.rounds["was_hard"].count() >= FEWEST_ROUNDS and players >= FEWEST_PLAYERS:
        return Verdict(state="waiting", headline=f"No clear fault yet, after {so_far}: {_figures(overall)}.")
    needs = f"A verdict needs {FEWEST_ROUNDS} finished rounds and {FEWEST_PLAYERS} players at least."
    return Verdict(state="waiting", headline=f"Too early to tell, after {so_far}. {needs}")
