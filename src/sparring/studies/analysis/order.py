"""Whether the order of play matters, and whether it can be told from the conditions at all."""

import numpy as np
import polars as pl
from scipy import stats

from sparring.studies.analysis.answers import Answers
from sparring.studies.analysis.tally import OfAnswers, flipped

FEWEST, LOPSIDED = 10, 0.95  # a condition's answers, and the share of them in one position, for a confound


class OrderTest(OfAnswers):
    """Equation 12. Of `n` pairs that someone played in both orders, they agreed with interest `k` times only
    in the earlier and `j` times only in the later.

    `one_tail` is what the paper prints. Alone it would reject twice too often, so `p` is two-sided.
    """

    n: int
    k: int
    j: int
    z: float
    one_tail: float


def order_test(k: int, j: int, n: int) -> OrderTest:
    """K - J is trinomial with chances of 1/4, 1/2 and 1/4, which is a binomial of 2N halves, less N."""
    tail = stats.binom.sf(n + abs(k - j) - 1, 2 * n, 0.5)
    return OrderTest(n=n, k=k, j=j, z=(k - j) / n, one_tail=tail, p=min(1, 2 * tail))


def order_of_play(answers: Answers) -> OrderTest | None:
    """Over all the pairs in these answers. It needs participants, trials and interest."""
    rows = answers.rows.with_columns(vote=answers.votes("interest")).drop_nulls(["participant", "trial"])
    both = (
        rows.unique(["participant", "first", "second"], keep="first", maintain_order=True)
        .filter(pl.col("vote") != 0)
        .group_by(
            "participant", a=pl.min_horizontal("first", "second"), b=pl.max_horizontal("first", "second")
        )
        .agg(change=(pl.col("vote").first() - pl.col("vote").last()) / 2, orders=pl.len())
        .filter(orders=2)
    )
    if not len(changes := both["change"]):
        return None
    totals = both.group_by("participant").agg(pl.sum("change"))["change"].to_numpy().astype(int)
    test = order_test(int((changes > 0).sum()), int((changes < 0).sum()), len(changes))
    return test.model_copy(update={"p_by_participant": flipped(totals, two_sided=True)})


def confound(answers: Answers) -> str | None:
    """A sentence, if position and condition go together."""
    count = len(answers.conditions)
    first, second = (np.bincount(answers.places(side), minlength=count) for side in ("first", "second"))
    met, usual = first + second, np.maximum(first, second)
    tail = (
        "so order and condition are confounded: a liking for one cannot be told from a liking for the other."
    )
    if len(stuck := np.flatnonzero((met >= FEWEST) & (usual >= LOPSIDED * met))):
        worst = stuck[(2 * met + (first > second))[stuck].argmax()]
        position = "first" if first[worst] > second[worst] else "second"
        name = answers.conditions[worst]
        return f"{name} was played {position} in {usual[worst]:,} of its {met[worst]:,} pairs, {tail}"
    orders = set(answers.rows.select("first", "second").rows())
    if len(answers.rows) >= FEWEST and not any(order[::-1] in orders for order in orders):
        return f"No pair was played in both orders, {tail}"
    return None
