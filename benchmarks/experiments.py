"""How often an experiment names a planted winner, or one that is not there, in a month of daily looks.

python benchmarks/experiments.py [RUNS]
"""

import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
from figures import report, share_of

from sparring import Description
from sparring.report.dashboard.control import compare_with_control
from sparring.report.dashboard.snapshot import Snapshot
from sparring.report.experiments import compare
from sparring.report.goals import Goals
from sparring.report.table import rounds_table
from sparring.store import Store

FIRST_DAY, DAYS, DAY = datetime(2026, 3, 1, tzinfo=UTC), 30, 86_400
LONGER = 1.2


def game_with(groups):
    others = {f"goal {place}": {"goal": {"catch_rate": 0.5 - place / 20}} for place in range(1, groups)}
    return Description(name="dungeon", experiment={"name": "goal", "groups": {"usual": {}, **others}})


def month(seed, players, shares=(1, 1), longer=1.0, tail=0.0, launch=False, later_shares=None):
    """Bots play 20 rounds on average, in sittings about a day apart. The second group's stay `longer`.

    With no `tail` all are as likely to leave after any round. With one their patience is log-normal.
    At a `launch` most come in the first days. With `later_shares`, those of the second week on come under
    other shares, and play half as much.
    """
    dice = np.random.default_rng(seed)
    joined = DAY * (dice.exponential(3, players) if launch else dice.uniform(0, DAYS, players))
    group = dice.choice(len(shares), players, p=np.divide(shares, sum(shares)))
    patience = 20 * dice.lognormal(-(tail**2) / 2, tail, players)
    if later_shares:
        is_late = joined > 7 * DAY
        group[is_late] = dice.choice(len(shares), is_late.sum(), p=np.divide(later_shares, sum(later_shares)))
        patience[is_late] /= 2
    counts = dice.geometric(1 / np.maximum(patience * np.where(group == 1, longer, 1), 1))
    player, firsts = np.repeat(np.arange(players), counts), np.cumsum(counts) - counts
    rounds = len(player)
    clock = np.cumsum(np.where(dice.random(rounds) < 0.85, 180, dice.exponential(DAY, rounds)))
    seconds = FIRST_DAY.timestamp() + joined[player] + clock - clock[firsts][player]
    liking = dice.beta(3, 2, players)[player]
    table = pl.DataFrame(
        {
            "player": pl.Series(player).cast(str).cast(pl.Categorical),
            "number": np.arange(rounds) - firsts[player] + 1,
            "group": pl.Series(list(game_with(len(shares)).experiment.labels), dtype=pl.Categorical)[
                group[player]
            ],
            "played_at": pl.Series((seconds * 1e6).astype(int)).cast(pl.Datetime("us", "UTC")),
            "duration": dice.exponential(60, rounds),
            "rating": pl.Series(np.where(dice.random(rounds) < 0.1, dice.random(rounds) < liking, np.nan)),
        }
    )
    return table.with_columns(pl.col("rating").fill_nan(None), origin=pl.lit("person")).sort("played_at")


def first_winner(table, groups):
    """Whoever is named first, since a designer would stop there."""
    game = game_with(groups)
    winners = (compare(table, game, FIRST_DAY + timedelta(day))["winner"] for day in range(1, DAYS + 1))
    return next(filter(None, winners), None)


def timed(call, *arguments):
    start = time.process_time()
    call(*arguments)
    return f"{time.process_time() - start:.2f} s of processor time"


def measure_speed(players=50_000):
    table, dice, end = month(0, players), np.random.default_rng(0), FIRST_DAY + timedelta(90)
    report(f"compare, {len(table):,} rounds", timed(compare, table, game_with(2), end))
    columns = {
        "context": pl.Series(dice.integers(0, 20, len(table))).cast(str),
        "outcome": pl.Series(["caught", "won", "quit"])[dice.choice(3, len(table), p=[0.45, 0.5, 0.05])],
        "mode": pl.when(pl.col("group") == "goal/usual").then(pl.lit("control")).otherwise(pl.lit("adapt")),
    }
    table = table.with_columns(**columns, aim=0.5, party=1, is_offline=False)
    game = Description(name="dungeon", control=0.5)
    with closing(Store(None)) as store:
        empty = rounds_table(store, game)  # for the columns that are not made up
    table = pl.concat([empty, table.cast(empty[table.columns].schema)], how="diagonal")
    snapshot = Snapshot(table, game, Goals(game), end)
    report("what the dashboard's pages share, the same", timed(lambda: snapshot.rounds))
    report("compare_with_control, the same", timed(compare_with_control, snapshot))


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 100
    measure_speed()
    nothing = {
        "2 groups": {},
        "4 groups, long tail": {"shares": (1, 1, 1, 1), "tail": 1},
        "a launch, long tail, shares 9 to 1": {"shares": (9, 1), "tail": 1, "launch": True},
        "shares edited after a week": {"shares": (3, 1), "later_shares": (1, 3)},
    }
    ever = []
    for place, (name, how) in enumerate(nothing.items()):
        groups, seeds = len(how.get("shares", (1, 1))), range(10_000 * place, 10_000 * place + runs)
        named = [first_winner(month(seed, 2_000, **how), groups) is not None for seed in seeds]
        report(f"nothing planted, {name}: ever a winner", share_of(named))
        ever += named
    report("nothing planted, all four: ever a winner", share_of(ever))
    for players, groups, tail in ((2_000, 2, 0), (3_000, 2, 0), (5_000, 2, 1), (5_000, 3, 0)):
        months = (
            month(seed, players, (1,) * groups, LONGER, tail) for seed in range(50_000, 50_000 + runs // 2)
        )
        named = [first_winner(table, groups) == "goal 1" for table in months]
        report(
            f"a fifth longer, {players:,} players, {groups} groups{', long tail' * tail}: named",
            share_of(named),
        )
