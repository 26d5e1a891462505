"""The steps that one participant goes through, in one of a study's orders."""

import math
from collections import Counter
from functools import cache
from itertools import combinations
from typing import Literal

from sparring.core.value import Value
from sparring.studies.plan import Part, Study


class Step(Value):
    """To `ask` some questions, `play` a set of rounds, or `choose` between the two sets just played.

    `trial` numbers a part's pairs or sets, from 1 to `trials`, and `position` a pair's two sets. Questions
    that have a `condition` rate the set just played.
    """

    kind: Literal["ask", "play", "choose"]
    part: str = ""
    questions: list[str] = []
    condition: str = ""
    rounds: int = 0
    trial: int = 0
    trials: int = 0
    position: int = 0
    interest: str = ""  # where this set's comes from


def opening(study: Study) -> list[Step]:
    """What comes before a participant has a group, and so an order."""
    return [Step(kind="ask", part="before", questions=study.before)] * bool(study.before)


def schedule(study: Study, order: int) -> list[Step]:
    steps = opening(study)
    for part in study.parts:
        trials = arrangement(part, study.met_in(part), order)
        for trial, conditions in enumerate(trials, 1):
            here = Step(kind="choose", part=part.name, trial=trial, trials=len(trials))
            for position, condition in enumerate(conditions, 1):
                facts = {"condition": condition, "position": position * (part.kind == "pairs")}
                played = {"kind": "play", "rounds": part.rounds, "interest": part.interest or study.interest}
                steps.append(here.model_copy(update=facts | played))
                if part.rate:
                    steps.append(here.model_copy(update=facts | {"kind": "ask", "questions": part.rate}))
            steps += [here] * (part.kind == "pairs")
    return steps + [Step(kind="ask", part="after", questions=study.after)] * bool(study.after)


def order_count(study: Study) -> int:
    return math.lcm(*(math.prod(_ways(part, study.met_in(part))) for part in study.parts))


def arrangement(part: Part, each: int, order: int) -> list[tuple[str, ...]]:
    """The conditions of each trial.

    Orders walk diagonally through every way to pick, turn and sequence them, so that any first few orders
    are as even in each of those three respects as their number allows.
    """
    picks, turns, sequences = _ways(part, each)
    turn = _diagonal(order, picks, turns)
    chosen = _picks(tuple(part.conditions), each)[order % picks]
    trials = _trials(part, chosen)
    row = _williams(len(trials), _diagonal(order, picks * turns, sequences))
    trials = [trials[index][:: (-1) ** (index + turn)] for index in row]
    return trials + [trial[::-1] for trial in trials if part.both_orders]


@cache
def _picks(conditions: tuple[str, ...], each: int) -> list[tuple[str, ...]]:
    """Every way to pick some, with the least used so far always next."""
    left, picked, uses = list(combinations(conditions, each)), [], Counter[str]()
    while left:
        picked.append(pick := min(left, key=lambda one: sum(uses[name] for name in one)))
        left.remove(pick)
        uses.update(pick)
    return picked


def _ways(part: Part, each: int) -> tuple[int, int, int]:
    count = len(_trials(part, tuple(part.conditions[:each])))
    sequences = count * (2 if count % 2 and count > 1 else 1)
    return math.comb(len(part.conditions), each), 2 if part.kind == "pairs" else 1, sequences


def _trials(part: Part, chosen: tuple[str, ...]) -> list[tuple[str, ...]]:
    if part.against:
        return [(one, part.against) for one in chosen]
    return list(combinations(chosen, 2 if part.kind == "pairs" else 1))


def _diagonal(order: int, across: int, down: int) -> int:
    """With `order % across`, this meets every cell of the grid once in `across * down` orders."""
    return (order + order % (across * down) // math.lcm(across, down)) % down


def _williams(count: int, row: int) -> list[int]:
    """A row of a Latin square in which each trial also follows each other one equally often."""
    zigzag = [(row + (place + 1) // 2 * (-1) ** (place + 1)) % count for place in range(count)]
    return zigzag if row < count else zigzag[::-1]
