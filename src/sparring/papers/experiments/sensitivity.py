"""Figure 2 of the 2007 paper: how much interest depends on its six parameters."""

import numpy as np

from sparring.adapt.space import Axes
from sparring.core.arrays import Floats
from sparring.core.game import Game
from sparring.core.seeds import round_seeds
from sparring.core.simulator import Bot
from sparring.interest import Sample
from sparring.interest.sensitivity import CHANGES, sensitivity
from sparring.papers.claims import Chart, Claim, Finding, Line
from sparring.papers.experiments.lab import Lab, mean_of
from sparring.papers.measuring import in_sets
from sparring.papers.methods.online import formula_by

NAMES = ("p1", "p2", "p3", "\N{GREEK SMALL LETTER GAMMA}", "δ", "ε")
# The fall in each parameter, per cent, at which the paper's interest changes by 5%.
PUBLISHED = (35, 15, 9, None, 45, 40)
SIGNIFICANT, NEAR = 5, 10


def sensitivity_of_interest(lab: Lab) -> Finding:
    runs = np.array(lab.run(_differences, [(lab.pacman, lab.effort.of(200, least=40)) for _ in lab.seeds]))
    curves, lead = runs.mean(axis=0), runs[:, :3].mean(axis=(1, 2)) - runs[:, 3:].mean(axis=(1, 2))
    claims = [
        Claim(
            claim="The three powers move interest more than the three weights, by this many points per cent",
            holds=bool((lead > 0).all()),
            **mean_of(lead),
        )
    ]
    for name, published, curve in zip(NAMES, PUBLISHED, curves, strict=True):
        falls, moved = -CHANGES[CHANGES <= 0][::-1], curve[CHANGES <= 0][::-1]
        needed = float(np.interp(SIGNIFICANT, moved, falls)) if moved[-1] > SIGNIFICANT else None
        found = f"Halving it moves interest by {moved[-1]:.1f}%."
        if published is None:
            text = f"No change of {name} up to half moves interest by more than {SIGNIFICANT}%"
            claims.append(
                Claim(claim=text, measured=curve.max(), holds=curve.max() <= SIGNIFICANT, found=found)
            )
        else:
            text = (
                f"The fall in {name} that moves interest by {SIGNIFICANT}% is within {NEAR} points of the "
                "paper's"
            )
            holds = needed is not None and abs(needed - published) <= NEAR
            claims.append(Claim(claim=text, published=published, measured=needed, holds=holds, found=found))
    lines = [
        Line(name=name, x=CHANGES.tolist(), y=curve.tolist())
        for name, curve in zip(NAMES, curves, strict=True)
    ]
    return Finding(
        title="2007, Figure 2: the sensitivity of interest",
        method=(
            "From random networks and hunters against the advanced bot, each seed picks ten for each term, "
            "with values as evenly spread as they allow. The entropy is by cells."
        ),
        claims=claims,
        charts=[Chart(title="Mean change in interest", x="change in the parameter, %", y="%", lines=lines)],
    )


def _differences(game: Game, count: int, seed: int) -> Floats:
    """[parameter, change]: the mean absolute difference in interest, per cent."""
    generator, formula, player = np.random.default_rng(seed), formula_by(game, "cells"), Bot("advanced")
    drawn = []
    for space in (game.network, game.space):
        axes = Axes(space.axes)
        points = generator.uniform(axes.low, axes.high, (count, len(space.axes)))
        drawn += [space.pack(points[::2]), space.pack(space.poised(points[1::2]))]
    setups, seeds = np.concatenate(drawn), round_seeds(100, seed)
    terms = in_sets(game.play(setups, player, seeds), game, formula)[1:].mean(axis=-1)
    picks = np.abs(terms[..., None] - np.linspace(0.05, 0.95, 10)).argmin(axis=1).ravel()
    samples = {str(n): Sample.of([game.play(setups[[pick]], player, seeds)]) for n, pick in enumerate(picks)}
    analysis = sensitivity(samples, game.scale, formula, seed)
    return np.asarray(100 * np.abs(analysis.interest / analysis.unchanged[:, None, None] - 1).mean(axis=0))
