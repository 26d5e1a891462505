"""How often the verdict names a planted fault, or one that is not there, in a month of daily looks.

python benchmarks/verdicts.py [RUNS]
"""

import math
import random
import sys
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
from figures import report, share_of

from sparring import Description
from sparring.report.verdict import verdict_of

LEVELS = [*(f"level {number}" for number in range(1, 7)), "boss", "level 7", "level 8"]
LOW, HIGH, STRIDE = 1.0, 6.0, 0.3
GAME = Description(
    name="dungeon",
    version="1",
    goal={"catch_rate": 0.4},
    contexts={"boss": {"catch_rate": 0.6}},
    knobs={"enemy_speed": {"low": LOW, "high": HIGH, "start": 3.0, "harder": "up"}},
)
FIRST_DAY, DAYS = datetime(2026, 3, 1, tzinfo=UTC), 30
PLANTED = {"out of reach": "boss", "quits": "level 4", "departures": "level 3"}


def career(player, dice, planted):
    """A bot climbs the levels on a staircase, which knows each level's goal but not its difficulty.

    Bots differ in skill, in how often they quit and in how soon they leave, and do both more after a loss.
    """
    skill, speed, level = dice.gauss(3.25, 0.6), 3.0, 0
    quitting, leaving = 0.03 * dice.lognormvariate(0, 0.8), 0.03 * dice.lognormvariate(0, 0.8)
    time = FIRST_DAY + timedelta(days=dice.uniform(0, DAYS))
    for number in range(1, 200):
        context = LEVELS[level]
        aim, fault = GAME.goal_in(context).catch_rate, planted if PLANTED.get(planted) == context else None
        played = min(max(speed + (aim - 0.4) * 2.5 - 2.2 * (fault == "out of reach"), LOW), HIGH)
        odds = 1.6 * (played - skill) + 0.15 * math.sin(level) + 5 * (fault == "out of reach")
        is_lost = dice.random() < 1 / (1 + math.exp(-odds))
        is_quit = dice.random() < quitting * (1 + is_lost) + 0.15 * (fault == "quits")
        yield (
            player,
            number,
            context,
            time,
            "quit" if is_quit else "caught" if is_lost else "won",
            aim,
            played,
        )
        speed = min(max(speed + (0 if is_quit else STRIDE * 2 * (aim - is_lost)), LOW), HIGH)
        level += not (is_lost or is_quit)
        if level == len(LEVELS) or dice.random() < leaving * (1 + is_lost) + 0.25 * (fault == "departures"):
            return
        time += timedelta(minutes=3) if dice.random() < 0.8 else timedelta(days=dice.expovariate(1))


def month(seed, planted=None, players=600):
    dice = random.Random(seed)
    rows = [row for player in range(players) for row in career(str(player), dice, planted)]
    names = ["player", "number", "context", "played_at", "outcome", "aim", "knob enemy_speed"]
    same = {"mode": "adapt", "origin": "person", "version": "1", "is_lead": True, "duration": 60.0}
    table = pl.DataFrame(rows, names, orient="row").sort("played_at")
    return table.with_columns(**{name: pl.lit(value) for name, value in same.items()})


def daily_findings(table):
    for day in range(1, DAYS + 1):
        now = FIRST_DAY + timedelta(days=day)
        findings = verdict_of(table.filter(pl.col("played_at") < now), GAME, now).findings
        yield {(one.kind, one.context) for one in findings}


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 100
    for players, count in ((600, runs), (6_000, runs // 5)):
        quiet = [not any(daily_findings(month(seed, players=players))) for seed in range(1000, 1000 + count)]
        report(f"{players} players, nothing planted: never a finding", share_of(quiet))
    for fault in PLANTED.items():
        months = [
            [fault in one for one in daily_findings(month(seed, fault[0]))]
            for seed in range(2000, 2000 + runs // 5)
        ]
        report(f"{fault[0]}: named on the last day", share_of([days[-1] for days in months]))
        report(
            f"{fault[0]}: the median day on which it is first named",
            np.median([[*days, True].index(True) + 1 for days in months]),
        )
