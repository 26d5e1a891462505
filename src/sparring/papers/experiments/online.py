"""Figures 3 and 4 of the 2007 paper: online learning raises interest, and recovers from a new player."""

from itertools import permutations

import numpy as np

from sparring.core.arrays import Bools, Floats
from sparring.core.game import Game
from sparring.core.seeds import derive
from sparring.core.simulator import Bot
from sparring.papers.claims import Chart, Claim, Finding, Line
from sparring.papers.experiments.lab import BOTS, KINDS, READINGS, Lab, mean_of
from sparring.papers.experiments.learning_curves import Learning, Target, curves, until
from sparring.papers.measuring import Kind, measure
from sparring.papers.methods.online import teams_of

HIGH, CHECKS, RECOVERY = 0.7, 10, 500


def raising_interest(lab: Lab) -> Finding:
    game, every = lab.pacman, lab.effort.of(500)
    starts = {(bot, kind): some for bot in BOTS for kind in KINDS if (some := _starts(lab, bot, kind))}
    bots = [bot for bot in BOTS if any(bot == one for one, _ in starts)]
    teams = {
        bot: teams_of(game, np.concatenate([starts[key] for key in starts if key[0] == bot])) for bot in bots
    }
    cases = [
        (Learning(game, bot, teams[bot], entropy), every, CHECKS) for entropy in READINGS for bot in bots
    ]
    runs = np.hstack([one.interest_by_cells for one in lab.run(curves, cases)])
    runs = runs.reshape(CHECKS + 1, len(READINGS), len(starts), -1)  # [check, reading, case, seed]
    stronger = int(runs[1:].max(axis=0).mean(axis=(1, 2)).argmax())
    interest = runs[:, stronger]
    best, first, last = np.median(interest[1:].max(axis=0), axis=-1), interest[0], interest[-3:].mean(axis=0)
    followers = [_followers(game, bot, lab.seed) for bot, _ in starts]
    found = (
        f"The best interest reached runs from {best.min():.2f} to {best.max():.2f} over {len(starts)} cases."
    )

    def count(text: str, published: int, holds: Bools, found: str) -> Claim:
        text = f"{text}, in at least {published} of the 9 cases"
        return Claim(
            claim=text, published=published, measured=holds.sum(), holds=holds.sum() >= published, found=found
        )

    rounds = (np.arange(CHECKS + 1) * every).tolist()
    means = dict(zip(starts, interest.mean(axis=-1).T.tolist(), strict=True))
    return Finding(
        title="2007, Figure 3: online learning raises interest",
        method=(
            f"{rounds[-1]:,} rounds from each class of ghost against each bot, {len(lab.seeds)} seeds each; "
            "a case's best is the median over seeds. Interest is by cells. Learning ran under both "
            f"readings of the entropy, and this is the stronger: by {READINGS[stronger]}."
        ),
        claims=[
            count(f"The best interest is above {HIGH}", 8, best > HIGH, found),
            count(
                "It reaches the followers'",
                5,
                best >= followers,
                f"Theirs is {min(followers):.2f} to {max(followers):.2f}.",
            ),
            count(
                "Interest ends higher than it began",
                9,
                last.mean(axis=-1) > first.mean(axis=-1),
                f"Over all runs it went from {first.mean():.2f} to {last.mean():.2f}.",
            ),
        ],
        charts=[
            Chart(
                title=f"From {kind} ghosts",
                x="rounds",
                y="interest",
                lines=[Line(name=bot, x=rounds, y=means.get((bot, kind), [])) for bot in BOTS],
                level=("the paper's mark", HIGH),
            )
            for kind in KINDS
            if any(kind == one for _, one in starts)
        ],
    )


def _starts(lab: Lab, bot: str, kind: Kind) -> list[Floats]:
    """One for each seed. The runs that gave this class stand in for those that did not."""
    found = [network for run in lab.lineages[bot] if (network := run.best_of(kind)) is not None]
    return [found[seed % len(found)] for seed in lab.seeds] if found else []


def _followers(game: Game, bot: str, seed: int) -> float:
    setups = game.pack(game.scripts["followers"])[None]
    return float(measure(game, setups, Bot(bot), 40, derive(seed, "followers")).interest_by_cells[0])


def changing_players(lab: Lab) -> Finding:
    game, orders, every = lab.pacman, list(permutations(BOTS)), lab.effort.of(100, least=2)
    liveliest = {
        bot: teams_of(game, [run.networks[run.measures.interest_by_cells.argmax()] for run in runs])
        for bot, runs in lab.lineages.items()
    }
    cases = [(game, order, liveliest[order[0]], entropy, every) for entropy in READINGS for order in orders]
    runs = np.reshape(lab.run(_recoveries, cases), (len(READINGS), len(orders), -1))
    stronger = int(np.isfinite(runs).sum(axis=(1, 2)).argmax())
    took, limit = runs[stronger], RECOVERY * every / 100
    recovers = np.median(took, axis=1) <= limit
    rows = [
        [", ".join(order), f"{(one <= limit).sum()} of {len(one)}", f"{np.isfinite(one).sum()} of {len(one)}"]
        for order, one in zip(orders, took, strict=True)
    ]
    return Finding(
        title="2007, Figure 4: online learning recovers from a change of player",
        method=(
            "Each seed starts from the most interesting network of its offline run. The bot changes as "
            f"soon as interest by cells is back at its first value, or after {10 * every:,} rounds. It is "
            f"checked every {every} rounds on 100 others, as in the paper. The stronger reading was by "
            f"{READINGS[stronger]}."
        ),
        claims=[
            Claim(
                claim=(
                    f"After a change, the median team recovers within {limit:g} rounds, in all 6 orders of "
                    "bots"
                ),
                published=6,
                measured=recovers.sum(),
                holds=bool(recovers.all()),
            ),
            Claim(
                claim=f"At least nine in ten changes are recovered from within {limit:g} rounds",
                published=1,
                holds=(took <= limit).mean() >= 0.9,
                found=f"{np.isinf(took).sum()} of {took.size} were not recovered from in twice as many.",
                **mean_of((took <= limit).mean(axis=1)),
            ),
        ],
        table=[["order of bots", f"recovered within {limit:g}", f"within {10 * every:,}"], *rows],
    )


def _recoveries(
    game: Game, order: tuple[str, ...], teams: Floats, entropy: str, every: int, seed: int
) -> Floats:
    """The rounds that each team took after each change."""
    first, took = measure(game, game.network.pack(teams), Bot(order[0]), 10, seed).interest_by_cells, []
    for bot in order:
        learning = Learning(game, bot, teams, entropy)
        rounds, teams = until(
            learning, Target("interest_by_cells", first, sets=(2,)), every, 10 * every, derive(seed, bot)
        )
        took.append(rounds)
    return np.concatenate(took[1:])
