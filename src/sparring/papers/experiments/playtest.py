"""The 2007 paper's playtest: its own answers, through our analysis."""

from collections.abc import Iterator

import polars as pl

from sparring.papers.claims import Claim, Finding
from sparring.papers.experiments.lab import Lab
from sparring.papers.experiments.tables import TABLE_2
from sparring.studies.analysis import analyse_study
from sparring.studies.analysis.order import order_test
from sparring.studies.analysis.pairs import Pair
from sparring.studies.analysis.tally import Tally

# Table 3. For each opponent played first and each group: of three answers, how many agreed with interest
# against each other opponent in turn.
AGREEMENTS = (
    ("2223", "2322", "3331"),
    ("0323", "0232", "1322"),
    ("1312", "2213", "1222"),
    ("2302", "2202", "1213"),
    ("2333", "3223", "3323"),
)
GROUPS = {"Like": 0.4, "Neutral": 0.6333, "Don't like": 0.4333}  # Table 6
TABLE_4 = (-0.111, 0.3333, 0.3333, 0.5555, 0.6666, 0.5555, 0.7777, -0.444, 0.5555, 0.6666)
TABLE_5 = (0.5, 0.4444, 0.6667)
ORDER_TAILS = (0.5927, 0.4072, 0.2403, 0.1189)  # for K - J from 0 to 3, of 9
PRINTED = 0.001  # the paper cuts its figures short
SWAPPED = "Table 3 gives pairs 2-5 and 4-5 each other's figures in Table 4."
MISPRINTS = {
    "2-5": SWAPPED,
    "4-5": SWAPPED,
    "1 = 2-5": SWAPPED,
    "Neutral": "A misprint: the paper's p of 0.0067 is the one for our c.",
}


def playtest(lab: Lab) -> Finding:
    answers = pl.DataFrame(_table_3())
    found = analyse_study(answers, seed=lab.seed)
    tied = analyse_study(answers, ties=[["1", "2"]], seed=lab.seed)
    assert found.agreement and tied.agreement
    total, tail = found.agreement, order_test(2, 0, 90).one_tail
    claims = [
        _agreement("all 180 answers", 0.3888, total),
        Claim(
            claim="That agreement has a one-sided binomial p under 0.01",
            published=1.31e-7,
            measured=total.p,
            holds=total.p < 0.01,
            found=f"{total.count} of {total.n} agree. Ours is the exact p.",
        ),
        *(_agreement(f"the group {name}", c, found.groups[name], name) for name, c in GROUPS.items()),
        *map(_pair, found.pairs, TABLE_4),
        _agreement("all answers, with opponents 1 and 2 tied", 0.4444, tied.agreement),
        *map(_pair, tied.merged, TABLE_5),
        *(
            _printed(f"The order test's one tail for K - J = {gap} of 9", p, order_test(gap, 0, 9).one_tail)
            for gap, p in enumerate(ORDER_TAILS)
        ),
        _printed(
            "The order test's one tail in total, K - J = 2 of 90", 0.4818, tail, "Neither is significant."
        ),
    ]
    method = (
        "The 180 answers of Table 3, given by the paper's 30 participants, through `sparring study "
        f"analyse`. A figure holds if it is within {PRINTED} of the printed one. The table names no "
        "participants, so the intervals treat answers as independent, and the order test starts from the "
        "paper's own K - J."
    )
    return Finding(title="2007, Tables 4 to 6: people's choices", method=method, claims=claims)


def _table_3() -> Iterator[dict[str, object]]:
    for first, rows in enumerate(AGREEMENTS):
        for group, row in zip(GROUPS, rows, strict=True):
            for second, agreed in zip((one for one in range(5) if one != first), row, strict=True):
                for answer in range(3):
                    chosen = max(first, second) if answer < int(agreed) else min(first, second)
                    names = {"first": first + 1, "second": second + 1, "chosen": chosen + 1}
                    yield {
                        "group": group,
                        **names,
                        "first_interest": TABLE_2[first],
                        "second_interest": TABLE_2[second],
                    }


def _pair(pair: Pair, published: float) -> Claim:
    assert pair.agreement
    name = f"{pair.a}-{pair.b}"
    return _agreement(f"the pair {name}", published, pair.agreement, name)


def _agreement(among: str, published: float, tally: Tally, name: str = "") -> Claim:
    claim = _printed(
        f"Agreement with interest, c, in {among}",
        published,
        tally.c,
        f"p = {tally.p:.3g}. {MISPRINTS.get(name, '')}".strip(),
    )
    return claim.model_copy(update={"low": tally.low, "high": tally.high})


def _printed(figure: str, published: float, measured: float, found: str = "") -> Claim:
    holds = abs(measured - published) < PRINTED
    return Claim(
        claim=f"{figure} is as printed", published=published, measured=measured, holds=holds, found=found
    )
