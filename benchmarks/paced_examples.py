"""How well are the waves of Dodge and Doom paced, for a weak bot and a strong one?

python benchmarks/paced_examples.py [--seeds 10] [--first-seed 1] [dodge] [doom]

Each bot is its director's only player, and plays three rounds from the knobs' start, so that the goal
neither lengthens nor raises the waves. A wave is a rise of stress, averaged over three seconds,
from the lower third of the way between rest and peak into the upper third.
"""

import argparse
import contextlib
import sys
from pathlib import Path

import numpy as np

import sparring
from sparring.store import Store

EXAMPLES = Path(__file__).parents[1] / "examples"
sys.path += [str(EXAMPLES / "dodge"), str(EXAMPLES / "doom")]

ROUNDS, SMOOTHING = 3, 3  # for each bot and seed; seconds


@contextlib.contextmanager
def dodge():
    import headless

    bots = {"weak": {"skill": 0.1, "delay": 2}, "strong": {"skill": 1, "delay": 0}}

    def play(director, setup, bot):
        order = {"setup": setup.model_dump(), "seed": setup.seed, "bot": bots[bot], "record": False}
        return headless.play(order, waves=True)

    yield play


@contextlib.contextmanager
def doom():
    from doom_bots import BOTS
    from doom_waves import WaveArena

    with WaveArena() as arena:
        yield lambda director, setup, bot: arena.play_waves(director, setup, BOTS[bot]) | {"trace": None}


def peaks_in(paced, waves):
    times = np.arange(0, paced.times[-1], 0.5)
    window = np.ones(2 * SMOOTHING) / (2 * SMOOTHING)
    stress = np.convolve(np.interp(times, paced.times, np.array(paced.stress, float)), window, "valid")
    third, peaks, is_up = (waves.peak - waves.rest) / 3, [], False
    for value in stress:
        if not is_up and value > waves.peak - third:
            is_up, peaks = True, [*peaks, value]
        elif is_up:
            is_up, peaks[-1] = value > waves.rest + third, max(peaks[-1], value)
    return peaks


def results_of(game, play, bot, seed):
    director = sparring.Director.open(
        EXAMPLES / game / "waves.toml", data=Store(None), method="live", seed=seed
    )
    with contextlib.closing(director):
        for _ in range(ROUNDS):
            setup = director.next_round(bot)
            setup = setup.model_copy(update={"knobs": director.game.start.knobs})
            director.report(setup, **play(director, setup, bot))
        return [(director.description.pacing, round.result) for round in director.rounds(bot)]


def summary(played):
    peaks = [peaks_in(result.pacing, waves) for waves, result in played]
    cycles = sum(result.duration / waves.cycle for waves, result in played)
    misses = np.concatenate(peaks) - played[0][0].peak
    caught = sum(result.outcome == "caught" for _, result in played)
    return (
        f"{len(misses) / cycles:.2f} waves a cycle, peaks miss by {np.abs(misses).mean():.3f} "
        f"({misses.mean():+.3f}), caught in {caught} of {len(played)}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["dodge", "doom"])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--first-seed", type=int, default=1)
    options = parser.parse_args()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    for game in options.games:
        with {"dodge": dodge, "doom": doom}[game]() as play:
            for bot in ("weak", "strong"):
                first, *later = zip(*(results_of(game, play, bot, seed) for seed in seeds), strict=True)
                print(f"{game}, {bot}, round 1: {summary(first)}")
                print(
                    f"{game}, {bot}, later:   {summary([one for some in later for one in some])}", flush=True
                )


if __name__ == "__main__":
    main()
