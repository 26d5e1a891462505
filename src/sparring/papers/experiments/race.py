"""The real rounds that each method needs to make dull network ghosts as interesting as followers."""

from contextlib import closing

import numpy as np

from sparring.adapt.methods.rehearsal import Rehearsal
from sparring.core.arrays import Floats
from sparring.core.game import Game
from sparring.core.registry import load_game
from sparring.core.seeds import derive
from sparring.core.setup import Setup
from sparring.core.simulator import Bot
from sparring.director import Director
from sparring.papers.claims import Chart, Claim, Finding, Line
from sparring.papers.experiments.lab import BOTS, READINGS, Lab, Lineage
from sparring.papers.experiments.learning_curves import CHECK_SETS, Learning, Target, until
from sparring.papers.measuring import measure
from sparring.papers.methods.online import teams_of
from sparring.store import Store

DULL = 0.1  # below the followers' interest
NEVER, MOST_REHEARSED, CHECKED_EVERY = 10_000, 100, 50
SETS = (CHECK_SETS, 20)  # a lucky check must be confirmed


def race(lab: Lab) -> Finding:
    game, most = lab.pacman, lab.effort.of(NEVER)
    setup = game.pack(game.scripts["followers"])[None]
    marks = {bot: measure(game, setup, Bot(bot), 100, derive(lab.seed, bot)).interest[0] for bot in BOTS}
    starts = {
        bot: [_dull(game, bot, run, marks[bot] - DULL, lab.seed) for run in lab.lineages[bot]] for bot in BOTS
    }

    def online(entropy: str, modelled: bool = False) -> Floats:
        adviser, cases = lab.adviser(entropy) if modelled else None, []
        for bot in BOTS:
            learning = Learning(game, bot, teams_of(game, starts[bot]), entropy, adviser)
            target = Target("interest", np.full(len(lab.seeds), marks[bot]), SETS)
            cases.append((learning, target, CHECKED_EVERY, most))
        return np.concatenate([took for took, _ in lab.run(until, cases)])

    plain = {entropy: online(entropy) for entropy in READINGS}
    stronger = min(READINGS, key=lambda one: (np.median(plain[one]), np.minimum(plain[one], most).mean()))
    cases = [
        (game, bot, network, marks[bot], lab.effort.of(MOST_REHEARSED, least=8))
        for bot in BOTS
        for network in starts[bot][: lab.effort.of(len(lab.seeds), least=1)]
    ]
    took = {
        "rehearsal": np.array(lab.run(_rehearse, cases)),
        "online learning": plain[stronger],
        "with the Bayesian network": online(stronger, modelled=True),
    }
    return Finding(
        title="Rounds needed to reach the followers' interest",
        method=(
            f"Each run starts from the last network of an offline run whose interest is at least {DULL} "
            f"below the followers' ({', '.join(f'{marks[bot]:.2f}' for bot in BOTS)} for the three bots, as "
            "printed), and all methods adapt that network. A run arrives when 200 frozen rounds reach the "
            "followers' interest and 1,000 more confirm it. Online learning is checked every "
            f"{CHECKED_EVERY} rounds, up to {most:,}, under the stronger reading of the entropy: by "
            f"{stronger}. Never arriving counts as {most:,}."
        ),
        claims=_claims(took, most, lab.seed),
        charts=[
            Chart(
                title="Runs that have arrived",
                x="real rounds",
                y="share of runs",
                lines=[_arrivals(name, rounds, most) for name, rounds in took.items()],
                logarithmic=True,
            )
        ],
    )


def _dull(game: Game, bot: str, run: Lineage, highest: float, seed: int) -> Floats:
    """The most evolved that is dull enough, on 1,000 rounds and with 0.01 to spare. Failing that, a blank."""
    for network in run.networks[run.measures.interest < highest][::-1]:
        if measure(game, game.network.pack(network[None]), Bot(bot), 20, seed).interest[0] <= highest - 0.01:
            return np.asarray(network)
    return np.zeros(len(game.network.axes))


def _rehearse(game: Game, bot: str, network: Floats, mark: float, most: int, seed: int) -> float:
    game = load_game("pacman", opponents=Setup(brains=game.network.brains(network)))
    target = Target("interest", np.array([mark]), SETS)
    with closing(Director(game, Rehearsal(game), Store(None), seed=seed)) as director:
        for played in range(most + 1):
            setup = director.next_round(bot)
            if target.is_met(
                game, game.pack(setup.brains)[None], bot, np.array([True]), derive(seed, played)
            )[0]:
                return played
            match = director.match(setup)
            match.play_out(Bot(bot))
            director.report(setup, match.result(), origin="bot")
    return np.inf


def _claims(took: dict[str, Floats], never: int, seed: int) -> list[Claim]:
    generator, counted = np.random.default_rng(derive(seed)), {}
    for name, rounds in took.items():
        resampled = generator.choice(np.minimum(rounds, never), (2_000, len(rounds)))
        counted[name] = np.append(np.median(np.minimum(rounds, never)), np.median(resampled, axis=1))
    ours, online, modelled = counted.values()

    def claim(text: str, published: float | None, medians: Floats, holds: bool, name: str) -> Claim:
        (low, high), arrived = np.quantile(medians[1:], [0.025, 0.975]), took[name][np.isfinite(took[name])]
        found = f"{len(arrived)} of {len(took[name])} runs arrived"
        found += f", after {arrived.min():,.0f} to {arrived.max():,.0f} rounds." if len(arrived) else "."
        figures = {"measured": medians[0], "low": low, "high": high}
        return Claim(claim=text, published=published, holds=holds, found=found, **figures)

    names = list(took)
    return [
        claim(
            "Online learning arrives, at the median, in thousands of rounds",
            1_000,
            online,
            1_000 <= online[0] < never,
            names[1],
        ),
        claim("With the Bayesian network it arrives in tens", 10, modelled, modelled[0] < 100, names[2]),
        claim(
            "Rehearsal arrives, at the median, in the five that this project aims for",
            None,
            ours,
            ours[0] <= 5,
            names[0],
        ),
        claim(
            "Rehearsal needs at most a hundredth of online learning's rounds",
            None,
            ours / online,
            ours[0] <= online[0] / 100,
            names[0],
        ),
    ]


def _arrivals(name: str, took: Floats, most: int) -> Line:
    rounds = np.unique(np.geomspace(1, most, 120).round())
    return Line(name=name, x=rounds.tolist(), y=(took <= rounds[:, None]).mean(axis=1).tolist(), mode="lines")
