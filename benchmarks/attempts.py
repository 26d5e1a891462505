"""How long do a million past attempts take to import, and to be put to use?

python benchmarks/attempts.py [--rows 1000000] [--players 50000 500] [--data URL] [--backtest]

Each command runs in a process of its own, so its time includes starting. Peak memory needs Unix.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import polars as pl
from figures import report

GAME = """
name = "{name}"
goal.catch_rate = 0.4
knobs.enemies = {{ low = 1, high = 20, start = 6, harder = "up" }}
knobs.speed = {{ low = 0.5, high = 2.0, start = 1.0, harder = "up" }}
"""
LEVELS = 200
NEXT_ROUND = (
    "import sparring, sys; sparring.Director.open(sys.argv[1], data=sys.argv[2]).next_round('player-0')"
)


def attempts(rows, players):
    """Players' rounds are mixed together, as on a server."""
    rng = np.random.default_rng(0)
    player, level = rng.permutation(rows) % players, rng.integers(LEVELS, size=rows)
    enemies, speed = rng.integers(1, 21, rows), rng.uniform(0.5, 2, rows).round(3)
    odds = (
        0.2 * (enemies - 10) + speed - 1.5 + rng.normal(size=LEVELS)[level] - rng.normal(size=players)[player]
    )
    columns = {
        "player": "player-" + pl.Series(player).cast(pl.String),
        "context": "level-" + pl.Series(level).cast(pl.String),
        "outcome": np.where(rng.logistic(size=rows) < odds, "caught", "won"),
        "duration": rng.lognormal(4, 0.5, rows).round(2),
        "enemies": enemies,
        "speed": speed,
        "coins": rng.poisson(20, rows),
    }
    return pl.DataFrame(columns)


def measure(name, *arguments):
    began = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert status == 0
    megabytes = used.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    seconds, busy = time.perf_counter() - began, used.ru_utime + used.ru_stime
    report(name, f"{seconds:.1f} s, {busy:.1f} s of CPU, {megabytes:,.0f} MB")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--players", type=int, nargs="+", default=[50_000, 500])
    parser.add_argument("--data", help="an empty PostgreSQL database, in place of SQLite")
    parser.add_argument("--backtest", action="store_true")
    options = parser.parse_args()
    for players in options.players:
        with tempfile.TemporaryDirectory() as folder:
            game, table, out = (Path(folder, name) for name in ("game.toml", "attempts.csv", "out"))
            game.write_text(GAME.format(name=f"benchmark-{players}"))
            attempts(options.rows, players).write_csv(table)
            data, command = options.data or folder, ["-m", "sparring"]
            print(f"{options.rows:,} attempts by {players:,} players")
            for name in ("import", "import again"):
                measure(name, *command, "import", game, table, "--data", data)
            measure("the first export", *command, "export", game, "--out", out, "--data", data)
            measure("an imported player's next round", "-c", NEXT_ROUND, game, data)
            if options.backtest:
                measure("backtest", *command, "backtest", game, table, "--out", out)


if __name__ == "__main__":
    main()
