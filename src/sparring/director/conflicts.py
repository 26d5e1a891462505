"""Telling a harmless repeat of a report from one that contradicts what is stored."""

import math

from sparring.core.errors import ConflictError
from sparring.core.round import Result, Round
from sparring.core.setup import Setup


def refuse_contradiction(round: Round, result: Result, played: Setup | None, context: str | None) -> None:
    def is_same(ours: object, theirs: object) -> bool:
        """Some engines print numbers with fewer digits."""
        if isinstance(ours, int | float) and isinstance(theirs, int | float):
            return math.isclose(ours, theirs, rel_tol=1e-6, abs_tol=1e-12)
        return ours == theirs

    knobs, sent = round.setup.knobs, played.knobs if played else round.setup.knobs
    differences = [
        f"setup.knobs.{name}" for name in knobs | sent if not is_same(knobs.get(name), sent.get(name))
    ]
    if context not in (None, round.context):
        differences.append("context")
    if round.result:
        differences += round.result.differences(result)
    if differences:
        raise ConflictError(
            f"{differences[0]}: round {round.setup.id} is already stored, with another value."
        )
