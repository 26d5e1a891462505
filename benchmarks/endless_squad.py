"""In endless Squad, do waves come once a cycle and peak where they should, and is the goal met?

python benchmarks/endless_squad.py [--players 6] [--rounds 12] [--catch-rate 0.5]

Each of the game's bots plays as several newcomers, who share nothing.
"""

import argparse

import numpy as np

import sparring
from sparring.store import Store


def career(game, bot, rounds, goal, seed):
    director = sparring.Director.open(game, data=Store(None), goal=goal, seed=seed)
    for _ in range(rounds):
        setup = director.next_round("bot")
        result = game.play_round(setup, bot, setup.seed)
        director.report(setup, result, trace=None)
        yield result


def waves_of(result):
    """The length and the highest stress of each wave that was survived, from one rest's start to the next."""
    ends = [event.time for event in result.events if event.name == "wave"]
    times, stress = np.array(result.pacing.times), np.array(result.pacing.stress)
    spans = zip([0, *ends], ends, strict=False)
    return [(end - start, stress[(start < times) & (times <= end)].max()) for start, end in spans]


def summary(results):
    lengths, peaks = np.array([wave for one in results for wave in waves_of(one)[1:]]).T
    minutes = sum(one.duration for one in results) / 60
    return (
        f"{lengths.mean():.0f} ± {lengths.std():.0f} s a wave, peaks {peaks.mean():.2f} ± {peaks.std():.2f}, "
        f"{sum(one.measures['kills'] for one in results) / minutes:.0f} kills a minute, "
        f"{np.median([one.measures['waves'] for one in results]):g} waves, "
        f"caught in {np.mean([one.outcome == 'caught' for one in results]):.2f} of {len(results)}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--players", type=int, default=6)
    parser.add_argument("--rounds", type=int, default=12)
    parser.add_argument("--catch-rate", type=float, default=0.5)
    options = parser.parse_args()
    game, goal = sparring.load_game("squad", endless=True), sparring.Goal(catch_rate=options.catch_rate)
    print(f"The aim: {game.description.pacing}, and a catch rate of {goal.catch_rate}")
    for bot in game.bots:
        careers = [list(career(game, bot, options.rounds, goal, seed)) for seed in range(options.players)]
        print(f"{bot}\n  first round: {summary([one[0] for one in careers])}")
        print(f"  second half: {summary([result for one in careers for result in one[len(one) // 2 :]])}")
