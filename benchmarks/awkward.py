"""Does a director, or a client with a ladder, stay right under ordinary players' awkward habits?

python benchmarks/awkward.py [--seeds 8] [--first-seed 200] [CASE ...]

The game is the README's dungeon, whose goal is 0.4, unless a case says otherwise. Intervals are over seeds.
"""

import argparse
import tempfile
import time
from contextlib import contextmanager

import numpy as np
from figures import mean_of, report
from knobs import Client
from scipy.special import expit, logit

from sparring import Description, Director
from sparring.store import Store

GOAL, PER_SPEED = 0.4, 1.5  # log-odds for each unit of the enemies' speed
SPEED = {"low": 1.0, "high": 6.0, "start": 3.0, "harder": "up"}


def true_rate(knobs, skill, goal=GOAL):
    return float(expit(logit(goal) + PER_SPEED * (knobs["enemy_speed"] - 3) - skill))


def dungeon(goal=GOAL, speed=SPEED, **keys):
    described = Description(
        name="dungeon", version="1", goal={"catch_rate": goal}, knobs={"enemy_speed": speed}, **keys
    )
    return Director.open(described, data=Store(None))


class Served:
    """One player of a director."""

    def __init__(self, director, name="ann"):
        self.director, self.name = director, name

    def play(self, result_of, context=None):
        """`result_of` is given the knobs, which are given back."""
        setup = self.director.next_round(self.name, context)
        self.director.report(setup, **result_of(setup.knobs))
        return setup.knobs


class Alone:
    """The same for a client with the director's ladder and no server."""

    def __init__(self, director, folder):
        self.client = Client("dungeon", "ann", director.ladder().model_dump(mode="json"), folder=folder)

    def play(self, result_of, context=None):
        setup = self.client.next_round(context).result()
        self.client.report(setup, **result_of(setup["knobs"]))
        return setup["knobs"]


@contextmanager
def seated(way, director, name="ann"):
    with tempfile.TemporaryDirectory() as folder:
        yield Served(director, name) if way == "director" else Alone(director, folder)


def honest(skill, dice, rate=true_rate, telling=False):
    """A function from knobs to results. If `telling`, the margin shows the player's lead."""

    def result_of(knobs):
        chance = rate(knobs, skill)
        if dice.random() < chance:
            return {"outcome": "caught", "duration": 30 * dice.lognormal(0, 0.4)}
        margin = float(np.clip(0.4 - 0.15 * logit(chance) + dice.normal(0, 0.15), 0, 1))
        return {
            "outcome": "won",
            "duration": 60 * dice.lognormal(0, 0.2),
            "margin": margin if telling else None,
        }

    return result_of


def always(outcome, duration=30, **more):
    return lambda knobs: {"outcome": outcome, "duration": duration, **more}


def mostly(outcome, dice):
    """In 85% of rounds, on any setup."""
    other = "won" if outcome == "caught" else "caught"
    return lambda knobs: {"outcome": outcome if dice.random() < 0.85 else other, "duration": 30}


def crowded(director, dice, players=20, rounds=15, **options):
    for number in range(players):
        player, result_of = Served(director, f"other{number}"), honest(dice.normal(), dice, **options)
        for _ in range(rounds):
            player.play(result_of)
    return director


def rates(player, result_of, rounds, skill=0.0):
    return np.array([true_rate(player.play(result_of), skill) for _ in range(rounds)])


def quitting(dice, way, gives_up, interrupted, after=0):
    skill = dice.normal()

    def result_of(knobs):
        result = honest(skill, dice)(knobs)
        is_quit = dice.random() < interrupted or (gives_up and result["outcome"] == "caught")
        return result | {"outcome": "quit"} if is_quit else result

    with seated(way, dungeon()) as player:
        rates(player, honest(skill, dice), after)
        late = rates(player, result_of, 30, skill)[14:]
    return {"rate in rounds 15 to 30": late.mean(), "miss": np.abs(late - GOAL).mean()}


def never_quits(dice, way):
    """For comparison."""
    return quitting(dice, way, False, 0)


def gives_up(dice, way):
    """Quits every round that they are losing."""
    return quitting(dice, way, True, 0)


def interrupted(dice, way):
    """Quits a fifth of rounds at random."""
    return quitting(dice, way, False, 0.2)


def starts_giving_up(dice, way):
    """The same as `gives_up`, after 30 rounds played to their end."""
    return quitting(dice, way, True, 0, after=30)


def narrow_wins(dice, way):
    """Wins 20 times with a margin of 0.1, where margins tell of skill."""
    with seated(way, crowded(dungeon(), dice, telling=True)) as player:
        speeds = [player.play(always("won", 60, margin=0.1))["enemy_speed"] for _ in range(21)]
    return {"largest fall in speed": max(0, -np.diff(speeds).min()), "speed at the end": speeds[-1]}


def handover(dice, way, before, skill):
    with seated(way, dungeon()) as player:
        end = [player.play(before[0]) for _ in range(before[1])][-1]["enemy_speed"]
        knobs = [player.play(honest(skill, dice)) for _ in range(12)]
    moved = abs(knobs[3]["enemy_speed"] - end)
    return {
        "speed moved after three rounds": moved,
        "miss after ten": abs(true_rate(knobs[10], skill) - GOAL),
    }


def child_takes_over(dice, way):
    """After 100 wins."""
    return handover(dice, way, (always("won", 60), 100), -2)


def adult_takes_over(dice, way):
    """After 200 losses."""
    return handover(dice, way, (always("caught"), 200), 2)


def after_bots(dice, way):
    """The first person, after 120 rounds by expert bots."""
    director = dungeon()
    for number in range(8):
        bot, result_of = Served(director, f"bot{number}"), honest(4 + dice.normal(0, 0.3), dice)
        for _ in range(15):
            bot.play(lambda knobs, result_of=result_of: result_of(knobs) | {"origin": "bot"})
    with seated(way, director) as player:
        return {"first catch rate": rates(player, honest(0, dice), 1)[0]}


def wrong_direction(dice, way):
    """`harder` says down. Newcomers come after 600 rounds of 40 players."""
    director = crowded(dungeon(speed=SPEED | {"harder": "down"}), dice, 40)
    misses = []
    for number, skill in enumerate(dice.normal(size=10)):
        with seated(way, director, f"new{number}") as player:
            misses.append(np.abs(rates(player, honest(skill, dice), 20, skill)[9:] - GOAL).mean())
    return {"miss in rounds 10 to 20": np.mean(misses), "reported": len(director.findings())}


def wide_knob(dice, way):
    """From 0.01 to 100 with no start. It works by ratios, and suits this player near 1."""
    skill = dice.normal()

    def rate(knobs, skill):
        return expit(logit(GOAL) + 1.5 * np.log(knobs["enemy_speed"]) - skill)

    with seated(way, dungeon(speed={"low": 0.01, "high": 100.0, "harder": "up"})) as player:
        misses = [abs(rate(player.play(honest(skill, dice, rate)), skill) - GOAL) for _ in range(50)]
    return {"miss from round 30": np.mean(misses[29:])}


def throws(dice, way):
    """Plays 15 rounds, then dies on purpose in the first seconds of 15."""
    with seated(way, crowded(dungeon(), dice, 10)) as player:
        before = rates(player, honest(0, dice), 15)[-1]
        after = rates(player, always("caught", 1.5), 16)
    return {"catch rate before": before, "fall": after[0] - after[-1]}


def among_false_accounts(dice, way, result_of, honest_count=20, false_count=5):
    director = crowded(dungeon(), dice, honest_count)

    def newcomers_rate():
        director.ladder()  # brings the pool up to date
        if way == "director":
            return true_rate(director.preview("newcomer").knobs, 0)
        with seated(way, director) as player:
            return rates(player, honest(0, dice), 1)[0]

    before = newcomers_rate()
    for number in range(false_count):
        account = Served(director, f"false{number}")
        for _ in range(15):
            account.play(result_of)
    return {"newcomer's catch rate": (after := newcomers_rate()), "moved by": abs(after - before)}


def fifth_throw(dice, way):
    return among_false_accounts(dice, way, always("caught", 1.5))


def fifth_lose(dice, way):
    """On purpose, but taking their time."""
    return among_false_accounts(dice, way, always("caught", 30))


def fifth_cheat(dice, way):
    return among_false_accounts(dice, way, always("won", 60, margin=1.0))


def nearly_all_cheat(dice, way):
    return among_false_accounts(dice, way, always("won", 60, margin=1.0), 4, 36)


def fifth_mostly_win(dice, way):
    return among_false_accounts(dice, way, mostly("won", dice))


def nearly_all_mostly_win(dice, way):
    return among_false_accounts(dice, way, mostly("won", dice), 4, 36)


def improves(dice, way):
    """Gains 3.5 in log-odds over 25 rounds. The goal is 0.3."""
    with seated(way, dungeon(0.3)) as player:
        rounds = [
            true_rate(player.play(honest(skill, dice, lambda *round: true_rate(*round, 0.3))), skill, 0.3)
            for skill in np.linspace(-1, 2.5, 25)
        ]
    return {"rate in rounds 11 to 25": np.mean(rounds[10:])}


def many_levels(counts=(90, 200, 5_000)):
    """The time of a round, learning included, over the last half of 6,000 by 200 players."""
    for count in counts:
        director, dice = dungeon(), np.random.default_rng(0)
        for number in range(6_000):
            if number == 3_000:
                start = time.process_time()
            Served(director, f"player{number // 30}").play(honest(0, dice), f"level{dice.integers(count)}")
        report(f"{count:,} contexts", f"{(time.process_time() - start) / 3:.1f} ms a round")


ALONE = (never_quits, gives_up, starts_giving_up, interrupted, child_takes_over, adult_takes_over)
ALONE += (wide_knob, improves)
POOLED = (narrow_wins, after_bots, wrong_direction, throws, fifth_throw, fifth_lose, fifth_cheat)
POOLED += (fifth_mostly_win, nearly_all_cheat, nearly_all_mostly_win)
CASES = {case.__name__: case for case in ALONE + POOLED}


def run(case, way, seeds):
    """Each figure, for each seed."""
    runs = [CASES[case](np.random.default_rng(seed), way) for seed in seeds]
    return {name: np.array([one[name] for one in runs]) for name in runs[0]}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=[*CASES, "many_levels"], help=", ".join(CASES))
    parser.add_argument("--seeds", type=int, default=8, help="cases with one player take five times as many")
    parser.add_argument(
        "--first-seed", type=int, default=200, help="the defaults were tuned on seeds below 200"
    )
    parser.add_argument("--ways", nargs="*", default=["director", "ladder"])
    options = parser.parse_args()
    for case in options.cases:
        if case == "many_levels":
            many_levels()
            continue
        seeds = range(
            options.first_seed, options.first_seed + options.seeds * (1 if CASES[case] in POOLED else 5)
        )
        for way in options.ways:
            figures = run(case, way, seeds)
            report(
                f"{case}, {way}", "; ".join(f"{name} {mean_of(values)}" for name, values in figures.items())
            )
