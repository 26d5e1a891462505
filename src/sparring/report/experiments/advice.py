"""An experiment's result in words: a winner and what to change, or how many more players it needs."""

import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

from sparring.report.experiments.changes import in_words, listed
from sparring.report.experiments.players import RATING, RETURNS, ROUNDS, TIME
from sparring.report.experiments.standings import Standings

DECIDING = (ROUNDS, *RETURNS)  # a goal changes how long a round lasts, and liking is not staying
# Differences in capped rounds: one that is not worth finding, and what staying a fifth longer gives.
LEAST, MOST = 0.05, 0.15
USUAL_SPREAD = 0.8  # of players' rounds, as a share of their mean
SETTLED = 30  # players, from which their own spread is used


class Advice(NamedTuple):
    state: Literal["waiting", "winner", "mixed", "alike"]
    says: str
    change: str | None = None
    winner: str | None = None
    players_needed: int | None = None


def advise(standings: Standings, changes: Mapping[str, list[str]], shares: Mapping[str, float]) -> Advice:
    """A group wins by beating the file as it is, if a group plays that, and otherwise every other group."""
    groups, baseline = standings.groups, standings.baseline
    ranked = sorted(groups, key=lambda group: -(standings.value(ROUNDS, group) or 0))

    def rivals_of(group: str) -> list[str]:
        is_enough = group != baseline and not changes[baseline]
        return [baseline] if is_enough else [other for other in ranked if other != group]

    for group in ranked:
        is_ahead = all(_signs(standings, group, rival) == {1} for rival in rivals_of(group))
        loses_time = any(standings.sign(TIME, group, rival) < 0 for rival in rivals_of(group))
        if is_ahead and not loses_time and not any(-1 in _signs(standings, group, other) for other in groups):
            return _winner(standings, group, rivals_of(group)[0], changes[group])
    leader = ranked[0]
    for rival in ranked[1:]:
        ahead, behind = (
            _clear(standings, leader, rival, sign, DECIDING)
            or _clear(standings, leader, rival, sign, (TIME,))
            for sign in (1, -1)
        )
        if ahead and behind:
            says = f"Beside `{rival}`, `{leader}` is ahead in {ahead} but behind in {behind}."
            return Advice("mixed", says, "Choose by which matters more to your game.")
        if standings.sign(ROUNDS, leader, rival) > 0 and not _signs(standings, leader, rival):
            says = f"`{leader}` has more rounds than `{rival}`, but shorter ones, and no clear lead in time."
            return Advice("mixed", says, "Wait for more players, to see if time or returns differ.")
    unsettled = [rival for rival in rivals_of(leader) if _signs(standings, leader, rival) != {1}] or ranked[
        1:
    ]
    return _no_winner(standings, leader, unsettled, shares)


def _signs(standings: Standings, ours: str, theirs: str) -> set[int]:
    return {_lead(standings, figure, ours, theirs) for figure in DECIDING} - {0}


def _lead(standings: Standings, figure: str, ours: str, theirs: str) -> int:
    """Shorter rounds make more of them, so such a lead in rounds needs one in time too."""
    sign = standings.sign(figure, ours, theirs)
    if figure != ROUNDS or sign in (0, standings.sign(TIME, ours, theirs)):
        return sign
    return 0 if standings.has_shorter_rounds(*(ours, theirs)[::sign]) else sign


def _clear(standings: Standings, ours: str, theirs: str, sign: int, figures: tuple[str, ...]) -> str:
    names = [one for one in figures if standings.sign(one, ours, theirs) == sign]
    return listed([f"players {one}" if one in RETURNS else one for one in names])


def _winner(standings: Standings, group: str, rival: str, changes: list[str]) -> Advice:
    figure = next(one for one in DECIDING if _lead(standings, one, group, rival) > 0)
    gap = standings.gap(figure, group, rival)
    assert gap and gap.margin
    scale = 100 / ((standings.value(ROUNDS, rival) or 1) if figure == ROUNDS else 1)
    size, low, high = (scale * (gap.value + side * gap.margin) for side in (0, -1, 1))
    lead = (
        f"{size:.0f}% more rounds than `{rival}` ({low:.0f}% to {high:.0f}%)"
        if figure == ROUNDS
        else f"{size:.0f} more in 100 are {figure} than in `{rival}` ({low:.0f} to {high:.0f})"
    )
    says = f"`{group}` keeps people playing: {lead}."
    if behind := _clear(standings, group, rival, -1, (ROUNDS, RATING)):
        says += f" But it is behind in {behind}."
    if close := [
        f"`{one}`" for one in standings.groups if one != group and not _signs(standings, group, one)
    ]:
        says += f" It cannot yet be told from {listed(close)}."
    change = f"Give the game's file {in_words(changes)}" if changes else "Keep the game's file as it is"
    return Advice("winner", says, f"{change}, and remove `[experiment]`.", group)


def _no_winner(standings: Standings, leader: str, rivals: list[str], shares: Mapping[str, float]) -> Advice:
    count, others = sum(standings.sizes.values()), [one for one in standings.groups if one != leader]
    so_far, mean = f"after {count:,} player{'s' * (count != 1)}", standings.value(ROUNDS, leader) or 1
    behind = [f"`{one}`" for one in others if _signs(standings, leader, one) == {1}]
    aside = f" {listed(behind)} {'are' if behind[1:] else 'is'} clearly behind `{leader}`." * bool(behind)
    if liked := [one for one in standings.groups if _is_best_liked(standings, one)]:
        aside += f" `{liked[0]}` is rated highest."
    gaps = [standings.gap(ROUNDS, leader, rival) for rival in rivals]
    names = listed([f"`{one}`" for one in (leader, *rivals)])
    if all(gap and gap.margin and abs(gap.value) + gap.margin < LEAST * mean for gap in gaps):
        says = f"{names} are within {LEAST:.0%} of each other in rounds played, {so_far}.{aside}"
        return Advice("alike", says, "Keep whichever you like, or try groups that differ more.")
    more, size = max(_more_players(standings, leader, rival, shares) for rival in rivals)
    if math.isinf(more):
        return Advice("waiting", f"No winner {so_far}.{aside}", f"To tell {names} apart, give each a share.")
    needed = math.ceil(float(f"{max(more, count / 10, 10):.2g}"))
    needs = f"It needs about {needed:,} more to tell a difference of {size:.0%} in rounds played."
    return Advice("waiting", f"No winner yet, {so_far}.{aside} {needs}", players_needed=needed)


def _is_best_liked(standings: Standings, group: str) -> bool:
    return all(standings.sign(RATING, group, other) > 0 for other in standings.groups if other != group)


def _more_players(
    standings: Standings, ours: str, theirs: str, shares: Mapping[str, float]
) -> tuple[float, float]:
    """In all groups together, and the difference that they would show: the one seen so far, within reason."""
    gap, mean = standings.gap(ROUNDS, ours, theirs), standings.value(ROUNDS, theirs)
    size, spread = MOST, 2.0 * USUAL_SPREAD
    if gap and gap.margin and mean and gap.players >= SETTLED:
        spread = gap.error * math.sqrt(gap.players) / mean
        if gap.margin < MOST * mean:  # until then the difference seen is mostly luck
            size = round(min(max(abs(gap.value) / mean, LEAST), MOST), 2)
    if not (shares[ours] and shares[theirs]):
        return math.inf, size
    wanted = standings.confidence(ROUNDS).players_to_tell(size, spread) - (gap.players if gap else 0)
    return wanted * (1 / shares[ours] + 1 / shares[theirs]) / 4, size
