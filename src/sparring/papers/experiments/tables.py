"""Tables 1 and 2 of the 2007 paper."""

import numpy as np

from sparring.core.arrays import Floats, Ints
from sparring.core.game import Game
from sparring.core.simulator import Bot
from sparring.papers.claims import Claim, Finding
from sparring.papers.experiments.lab import BOTS, KINDS, Lab, mean_of
from sparring.papers.measuring import measure
from sparring.papers.methods.online import formula_by
from sparring.papers.training import make_opponents

# Performance and interest, against each of the three bots.
TABLE_1 = {
    "random": ((0.423, 0.547), (0.363, 0.586), (0.356, 0.523)),
    "followers": ((0.754, 0.771), (0.701, 0.772), (0.621, 0.771)),
    "near-optimal": ((0.891, 0.729), (0.897, 0.749), (0.964, 0.686)),
    "blocking": ((0.734, 0.576), (0.689, 0.412), (0.869, 0.442)),
    "aggressive": ((0.661, 0.654), (0.606, 0.652), (0.662, 0.555)),
    "hybrid": ((0.348, 0.190), (0.310, 0.250), (0.467, 0.423)),
}
TABLE_2 = (0.1793, 0.3158, 0.4943, 0.6484, 0.8023)
NEAR = 0.10
P, BY_CELLS, AS_PRINTED = range(3)


def table_1(lab: Lab) -> Finding:
    game = lab.pacman
    cases = [(game, bot, _teams(lab, bot, seed)) for bot in BOTS for seed in lab.seeds]
    runs = np.ma.masked_invalid(lab.run(_cells, cases)).reshape(len(BOTS), -1, len(TABLE_1), 3)
    ours = runs.mean(axis=1).filled(np.nan)  # [bot, ghosts, figure]
    published = np.array(list(TABLE_1.values())).transpose(1, 0, 2)
    claims = [
        _near(ghosts, figure, runs[:, :, row, figure], published[:, row, min(figure, BY_CELLS)])
        for row, ghosts in enumerate(TABLE_1)
        for figure in (P, BY_CELLS)
    ]
    printed = ours[:, :3, AS_PRINTED].mean()
    claims.append(
        Claim(
            claim=(
                f"With the entropy as printed, the three scripts' mean interest is within {NEAR} of the "
                "table's"
            ),
            published=published[:, :3, 1].mean(),
            measured=printed,
            baseline=ours[:, :3, BY_CELLS].mean(),
            baseline_is="by cells",
            holds=abs(printed - published[:, :3, 1].mean()) <= NEAR,
        )
    )
    table = [["ghosts", *(f"{bot}: {figure}" for bot in BOTS for figure in ("P", "I"))]]
    for row, ghosts in enumerate(TABLE_1):
        table.append(
            [ghosts, *np.ravel([_shown(*pair) for pair in zip(ours[:, row], published[:, row], strict=True)])]
        )
    return Finding(
        title="2007, Table 1: performance and interest of six kinds of ghosts",
        method=(
            f"{len(lab.seeds)} runs of offline evolution against each bot, of {lab.effort.generations:,} "
            "generations. A run's network of each class is its best performer in that class, measured "
            "again on 1,000 fresh rounds. The paper's maze is unpublished. Cells of the table give ours, "
            "with the paper's in brackets; interest is by cells, then as printed."
        ),
        claims=claims + _orderings(ours, runs[:, :, 3:, P].count(axis=1)),
        table=table,
    )


def _teams(lab: Lab, bot: str, seed: int) -> list[Floats | None]:
    game, networks = lab.pacman, [lab.lineages[bot][seed].best_of(kind) for kind in KINDS]
    evolved = [None if one is None else game.network.pack(one[None])[0] for one in networks]
    return [*map(game.pack, game.scripts.values()), *evolved]


def _cells(game: Game, bot: str, teams: list[Floats | None], seed: int) -> Floats:
    cells, present = np.full((len(teams), 3), np.nan), [team is not None for team in teams]
    found = measure(game, np.array([team for team in teams if team is not None]), Bot(bot), 20, seed)
    cells[present] = np.column_stack([found.performance, found.interest_by_cells, found.interest])
    return cells


def _shown(ours: Floats, published: Floats) -> list[str]:
    if np.isnan(ours[P]):
        return [f"none ({one:.2f})" for one in published]
    interest = f"{ours[BY_CELLS]:.2f}, {ours[AS_PRINTED]:.2f} ({published[1]:.2f})"
    return [f"{ours[P]:.2f} ({published[P]:.2f})", interest]


def _near(ghosts: str, figure: int, runs: np.ma.MaskedArray, published: Floats) -> Claim:
    """`runs` is indexed [bot, seed], and masked where no network of the class evolved."""
    name, means = "Performance" if figure == P else "Interest by cells", runs.mean(axis=1)
    who = ghosts if ghosts == "followers" else f"{ghosts} ghosts"
    figures, found = mean_of(runs.compressed()), "No such ghosts evolved."
    if means.count():
        worst = int(np.ma.abs(means - published).argmax())
        found = f"Furthest against {BOTS[worst]}: {means[worst]:.2f} for the paper's {published[worst]:.2f}."
        found += f" {runs.count()} of {runs.size} runs gave such ghosts." * (ghosts in KINDS)
    return Claim(
        claim=f"{name} of {who}, over the three bots, is within {NEAR} of the table's",
        published=published.mean(),
        holds=bool(means.count()) and abs(figures["measured"] - published.mean()) <= NEAR,
        found=found,
        **figures,
    )


def _orderings(ours: Floats, evolved: Ints) -> list[Claim]:
    def for_each_bot(text: str, holds: list[bool]) -> Claim:
        fails = [bot for bot, one in zip(BOTS, holds, strict=True) if not one]
        found = f"Not against {', '.join(fails)}." if fails else ""
        return Claim(
            claim=f"{text}, against all 3 bots",
            published=3,
            measured=sum(holds),
            holds=not fails,
            found=found,
        )

    killed = np.nanmean(ours[..., P], axis=1)
    return [
        for_each_bot("Offline evolution gives ghosts of all three classes", [all(one) for one in evolved]),
        for_each_bot(
            "Performance rises from random to followers to near-optimal",
            [p[0] < p[1] < p[2] for p in ours[..., P]],
        ),
        for_each_bot(
            "Performance falls from blocking to aggressive to hybrid",
            [p[3] > p[4] > p[5] for p in ours[..., P]],
        ),
        for_each_bot(
            "Followers are the most interesting", [np.nanargmax(i) == 1 for i in ours[..., BY_CELLS]]
        ),
        for_each_bot(
            "Aggressive ghosts are the most interesting class",
            [i[4] >= np.nanmax([0, *i[3:]]) for i in ours[..., BY_CELLS]],
        ),
        Claim(
            claim=(
                "The rule-based bot is the hardest to kill and the advanced the easiest, by this much "
                "performance"
            ),
            published=0.656 - 0.592,
            measured=killed[2] - killed[1],
            holds=killed[1] < killed[0] < killed[2],
            found="Mean performance: "
            + ", ".join(f"{bot} {p:.2f}" for bot, p in zip(BOTS, killed, strict=True))
            + ".",
        ),
    ]


def table_2(lab: Lab) -> Finding:
    runs = lab.run(_spread_opponents, [(lab.pacman,) for _ in lab.seeds[: lab.effort.of(5, least=1)]])
    claims = []
    for number, (target, made) in enumerate(zip(TABLE_2, zip(*runs, strict=True), strict=True), 1):
        values, networks = [one for one, _ in made], sum(brain == "network" for _, brain in made)
        claims.append(
            Claim(
                claim=f"Opponent {number} can be made to within 0.05 of its interest, with every seed",
                published=target,
                holds=max(abs(one - target) for one in values) <= 0.05,
                found=f"{networks} of {len(made)} are the paper's network, and any others are hunters.",
                **mean_of(values),
            )
        )
    method = "Made for the advanced bot, with interest by cells, and measured on 2,000 fresh rounds."
    return Finding(title="2007, Table 2: five opponents, evenly spread", method=method, claims=claims)


def _spread_opponents(game: Game, seed: int) -> list[tuple[float, str]]:
    made = make_opponents(game, TABLE_2, player="advanced", formula=formula_by(game, "cells"), seed=seed)
    return [(one.interest, one.brain) for one in made]
