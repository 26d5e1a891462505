"""A grid chase game that gets rehearsal: python chase.py. A bot plays, and the game runs the brains itself.

`Wraith.senses` is the part to carry into your own game: it works out a hunter's inputs. `check_in` shows
how to get new brains in the middle of a round.
"""

import random
import sys
from functools import cache, partial
from pathlib import Path

import sparring

HERE = Path(__file__).parent
sys.path.append(str(HERE / "../../clients/python"))

from sparring_client import decide  # noqa: E402

PLAYER_SPEED, WRAITH_SPEED, TIME_LIMIT = 6, 4, 40  # as in chase.toml
CHECKPOINTS = 5  # seconds apart
MOVES = {"up": -1j, "down": 1j, "left": -1, "right": 1}  # a cell is x + y * 1j
LEVEL = {
    x + y * 1j: mark
    for y, row in enumerate((HERE / "level.lay").read_text().split())
    for x, mark in enumerate(row)
}


def exits(cell):
    return {name: move for name, move in MOVES.items() if LEVEL[cell + move] != "#"}


@cache
def distances_from(start):
    found, queue = {start: 0}, [start]
    for cell in queue:
        for beside in (cell + move for move in exits(cell).values() if cell + move not in found):
            found[beside] = found[cell] + 1
            queue.append(beside)
    return found


def junction_ahead(cell, heading):
    ways = [heading] if heading in exits(cell).values() else []
    while len(ways) == 1:
        cell += ways[0]
        ways = [move for move in exits(cell).values() if move != -ways[0]]
    return cell


class Wraith:
    def __init__(self, cell):
        self.cell, self.heading, self.straight = cell, 0, 0

    def senses(self, round, move):
        here, there, to_player = self.cell, self.cell + move, distances_from(round.player)
        to_junction = distances_from(junction_ahead(round.player, round.heading))
        chase, closeness = to_player[here] - to_player[there], max(0, 1 - to_player[here] / 10)
        flank = spread = 0
        for other in (wraith.cell for wraith in round.wraiths if wraith is not self):
            apart = distances_from(other)
            spread += 4 * (apart[there] - apart[here]) / (4 + apart[here])
            if to_player[other] < to_player[here]:
                before, after = (
                    min(8, apart[cell] + to_player[other] - to_player[cell]) for cell in (here, there)
                )
                flank += (after - before) / 2
        swing, part = divmod(2 * round.time / TIME_LIMIT, 1)
        mood = (1 - part) * round.moods[int(swing)] + part * round.moods[int(swing) + 1]
        return {
            "chase": chase,
            "pounce": chase * closeness,
            "ambush": to_junction[here] - to_junction[there],
            "flank": flank,
            "spread": spread,
            "explore": min(1, (round.time - round.visited.get(there, -TIME_LIMIT)) * WRAITH_SPEED / 60),
            "reverse": move == -self.heading,
            "surge": mood * chase * (1 + 3 * closeness),
            "opening": chase * closeness * max(0, 1 - (round.time * PLAYER_SPEED / 26) ** 4),
            "dither": move == -self.heading and self.straight < 4,
            "whim": random.random(),
        }

    def move(self, round, brain):
        legal, inputs = exits(self.cell), dict.fromkeys(brain["inputs"], 0)
        for name, move in legal.items():
            inputs |= {f"{name}.{term}": value for term, value in self.senses(round, move).items()}
        move = MOVES[decide(brain, inputs, legal)]
        self.straight = 0 if move == -self.heading else self.straight + 1
        self.cell, self.heading = self.cell + move, move
        round.visited[self.cell] = round.time


class Round:
    def __init__(self):
        self.pellets, (self.player,), starts = (
            [cell for cell in LEVEL if LEVEL[cell] == mark] for mark in ".PG"
        )
        self.wraiths, self.moods = list(map(Wraith, starts)), [random.uniform(-1, 1) for _ in range(4)]
        self.time, self.heading, self.visited, self.rows = 0, 0, {}, []

    def play(self, brains, check_in=None):
        """The result. `check_in` is shown the round at each step, and gives any new brains."""
        self.record()
        for step in range(1, TIME_LIMIT * PLAYER_SPEED + 1):
            self.time = step / PLAYER_SPEED
            self.heading = max(exits(self.player).values(), key=self.bots_liking)
            self.player += self.heading
            self.pellets = [cell for cell in self.pellets if cell != self.player]
            is_due = step * WRAITH_SPEED % PLAYER_SPEED < WRAITH_SPEED
            for wraith, brain in zip(self.wraiths, brains.values(), strict=True):
                if is_due and not self.is_caught():
                    wraith.move(self, brain)
            self.record()
            if self.is_caught() or not self.pellets:
                break
            if check_in:
                brains = brains | check_in(self)
        outcome = "won" if not self.pellets else "caught" if self.is_caught() else "timeout"
        return {"duration": self.time, "outcome": outcome, "trace": self.trace()}

    def trace(self):
        return dict(zip(("time", "actor", "role", "x", "y"), zip(*self.rows, strict=True), strict=True))

    def is_caught(self):
        return any(wraith.cell == self.player for wraith in self.wraiths)

    def record(self):
        actors = [("player", self.player), *(("opponent", wraith.cell) for wraith in self.wraiths)]
        self.rows += [
            (self.time, str(n), role, cell.real, cell.imag) for n, (role, cell) in enumerate(actors)
        ]

    def bots_liking(self, move):
        away = distances_from(self.player + move)
        danger = max(0, 3 - min(away[wraith.cell] for wraith in self.wraiths))
        return random.uniform(0, 2.5) - min(away[cell] for cell in self.pellets) - 5 * danger


def check_in(director, setup, round):
    if round.time % CHECKPOINTS == 0:
        coming = director.checkpoint(setup, round.time, trace=round.trace())
        coming.result()  # only because a bot outruns the clock: a real game plays on
    change = director.take_change(setup, round.time)
    return change.model_dump()["brains"] if change else {}


if __name__ == "__main__":
    director = sparring.Director.open(HERE / "chase.toml", data="saves")
    for _ in range(8):
        setup = director.next_round("bot")
        result = Round().play(setup.model_dump()["brains"], partial(check_in, director, setup))
        director.report(setup, **result)
        print(f"{result['outcome']} after {result['duration']:.0f} s. {setup.reason}")
        for change in director.rounds("bot", last=1)[0].result.changes:
            print(f"  At {change.time:.0f} s: {change.reason}")
