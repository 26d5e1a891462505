"""Figure 4 of the 2005 paper: a player model helps online learning when the player keeps changing."""

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.seeds import derive
from sparring.core.simulator import Bot
from sparring.papers.claims import Chart, Claim, Finding, Line
from sparring.papers.experiments.lab import BOTS, READINGS, Lab, mean_of
from sparring.papers.experiments.learning_curves import Learning
from sparring.papers.measuring import measure
from sparring.papers.methods.online import teams_of
from sparring.papers.methods.online_run import BLOCK


def changing_players_often(lab: Lab) -> Finding:
    game, blocks = lab.pacman, lab.effort.of(50, least=5)
    teams = teams_of(game, [run.networks[-1] for runs in lab.lineages.values() for run in runs])

    def run(entropy: str, modelled: bool) -> Floats:
        """[seed, block]. Both kinds of run get the same seeds, and so the same players."""
        learning = Learning(game, "", teams, entropy, lab.adviser(entropy) if modelled else None)
        return np.array(lab.run(_through_changes, [(learning, blocks) for _ in lab.seeds]))

    plain = {entropy: run(entropy, modelled=False) for entropy in READINGS}
    stronger = max(READINGS, key=lambda entropy: plain[entropy].mean())
    alone, modelled = plain[stronger], run(stronger, modelled=True)

    def claim(text: str, count: int) -> Claim:
        gain = mean_of((modelled - alone)[:, :count].mean(axis=1))
        return Claim(
            claim=f"{text}: over {count * BLOCK} rounds, the interval of the gain in interest is above 0",
            holds=gain["low"] > 0,
            found=(
                f"{modelled[:, :count].mean():.3f} with the network, and {alone[:, :count].mean():.3f} "
                "without."
            ),
            **gain,
        )

    rounds = (BLOCK * np.arange(1, blocks + 1)).tolist()
    parents = [tail for tail, head in lab.adviser(stronger).arcs if head == "gain"]
    named = {"online learning": alone, "with the Bayesian network": modelled}
    return Finding(
        title="2005, Figure 4: online learning with a player model",
        method=(
            f"{len(teams)} teams from offline evolution meet a bot picked at random every {BLOCK} rounds, "
            f"for each of {len(lab.seeds)} seeds. Interest is by cells, and learning goes by the reading "
            f"that is stronger without the network: by {stronger}. In the network learned, the gain depends "
            f"on {', '.join(parents)}."
        ),
        claims=[
            claim("The player model adapts faster", blocks // 5),
            claim("It gives more interesting rounds", blocks),
        ],
        charts=[
            Chart(
                title="Interest against the bot of the moment",
                x="rounds",
                y="interest",
                lines=[
                    Line(name=name, x=rounds, y=one.mean(axis=0).tolist(), mode="lines")
                    for name, one in named.items()
                ],
            )
        ],
    )


def _through_changes(learning: Learning, blocks: int, seed: int) -> list[float]:
    run, interest = learning.start(seed), []
    for block, bot in enumerate(np.random.default_rng(seed).choice(BOTS, blocks).tolist()):
        run.play(Bot(bot), BLOCK)
        found = measure(learning.game, run.learners.setups, Bot(bot), 2, derive(seed, block))
        interest.append(float(found.interest_by_cells.mean()))
    return interest
