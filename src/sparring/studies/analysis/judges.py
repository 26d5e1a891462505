"""What each participant's choices follow, as in Figure 5 of the 2007 paper."""

from typing import Literal

import numpy as np
import polars as pl

from sparring.core.value import Value
from sparring.studies.analysis.answers import Answers

Kind = Literal["score", "interest", "other"]


class Judge(Value):
    """Their own c with interest, and with their score."""

    participant: str
    interest: float
    score: float
    kind: Kind


class Judges(Value):
    kinds: dict[Kind, int]
    correlation: float | None
    participants: list[Judge]


def judges(answers: Answers) -> Judges | None:
    votes = answers.rows.select(
        "participant", **{name: pl.lit(answers.votes(name)) for name in ("interest", "score")}
    )
    means = (
        votes.group_by("participant").agg(pl.all().replace(0, None).mean()).drop_nulls().sort("participant")
    )
    if not len(means):
        return None
    each = [Judge(**row, kind=_kind(row["interest"], row["score"])) for row in means.iter_rows(named=True)]
    correlation = means.select(pl.corr("interest", "score")).item()
    kinds: tuple[Kind, ...] = ("score", "interest", "other")
    return Judges(
        kinds={kind: sum(one.kind == kind for one in each) for kind in kinds},
        correlation=correlation if correlation is not None and np.isfinite(correlation) else None,
        participants=each,
    )


def _kind(interest: float, score: float) -> Kind:
    if score >= 0.5:
        return "score"
    return "interest" if interest >= 0.5 and score <= 0 else "other"
