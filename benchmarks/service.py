"""The service under load, on this machine only. It reads memory from /proc, so it needs Linux.

python benchmarks/service.py [--postgres postgresql://USER@HOST:PORT] [--seconds 300] [--exchange] [PART ...]

A round is two calls or, with --exchange, one that also takes the last round's result, as the clients make it.
On PostgreSQL it creates databases named sparring_*, and leaves them there.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psycopg
import sqlalchemy as sa
from figures import mean_of, report
from knob_games import KnobGame

from sparring.store.engines import Postgres, Sqlite

PLAYERS, PERIOD = 500, 5
GAME = KnobGame(8, 0)


@contextmanager
def serving(folder, data, *keys):
    lines = [f'name = "{GAME.description.name}"', *keys]
    for name, knob in GAME.knobs.items():
        lines += [f"[knobs.{name}]", *(f"{key} = {json.dumps(value)}" for key, value in knob.items())]
    (toml := folder / "game.toml").write_text("\n".join(lines))
    command = [sys.executable, "-m", "sparring", "serve", toml, "--port", "0", "--data", data]
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            yield server.pid, int(server.stdout.readline().split()[2].rstrip("/").rpartition(":")[2])
        finally:
            server.terminate()


class Player:
    """A bare HTTP client, so that the load costs little of the machine."""

    exchanges = False

    def __init__(self, port, name, seed):
        self.port, self.dice, self.seconds, self.errors = port, np.random.default_rng(seed), [], 0
        self.path, self.skill = f"/v1/games/{GAME.description.name}/players/{name}/rounds", self.dice.normal()
        self.waiting = []

    async def connect(self):
        self.reader, self.writer = await asyncio.open_connection("127.0.0.1", self.port)

    async def call(self, method, path, body=""):
        start = time.perf_counter()
        headers = f"Host: 127.0.0.1\r\nContent-Length: {len(body)}"
        self.writer.write(f"{method} {path} HTTP/1.1\r\n{headers}\r\n\r\n{body}".encode())
        head = await self.reader.readuntil(b"\r\n\r\n")
        reply = await self.reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        self.seconds.append(time.perf_counter() - start)
        self.errors += head.split()[1] != b"200"
        return json.loads(reply)

    async def round(self, lasting=0):
        if self.exchanges:
            body = json.dumps({"results": self.waiting, "next": {"key": uuid.uuid4().hex}})
            reply = await self.call("POST", self.path.removesuffix("rounds") + "exchange", body)
            self.errors += sum(one["status"] != 200 for one in reply["results"])
            self.waiting = [{"id": reply["setup"]["id"], **self.play(reply["setup"])}]
        else:
            setup = await self.call("POST", self.path)
            await asyncio.sleep(lasting)
            await self.call("PUT", f"{self.path}/{setup['id']}/result", json.dumps(self.play(setup)))

    def play(self, setup):
        return GAME.play(setup["knobs"], self.skill, self.dice, telling=True)


def family(pid):
    """The service, then each of its workers."""
    return [
        pid,
        *(one for path in Path(f"/proc/{pid}/task").glob("*/children") for one in path.read_text().split()),
    ]


def megabytes(pid):
    return [int(Path(f"/proc/{one}/statm").read_text().split()[1]) // 256 for one in family(pid)]


def processor_seconds(pids):
    ticks = (Path(f"/proc/{one}/stat").read_text().rpartition(")")[2].split()[11:13] for one in pids)
    return sum(int(tick) for pair in ticks for tick in pair) / os.sysconf("SC_CLK_TCK")


async def latency(folder, server, seconds):
    with serving(folder, fresh(folder, server)) as (pid, port):
        players, start = [Player(port, f"live{n}", n) for n in range(PLAYERS)], time.monotonic()

        async def play(player):
            first = start + player.dice.uniform(0, PERIOD)
            await player.connect()
            for number in range(seconds // PERIOD):
                await asyncio.sleep(first + number * PERIOD - time.monotonic())
                await player.round(lasting=player.dice.uniform(0.6, 0.95) * PERIOD)

        async def watch(dashboard):
            await dashboard.connect()
            for tick in range(1, seconds // 3 + 1):
                await asyncio.sleep(start + 3 * tick - time.monotonic())
                for page in ("", "/players"):
                    await dashboard.call("GET", f"/v1/games/{GAME.description.name}{page}")
                if tick % (seconds // 18) == 0:
                    report(f"MB after {3 * tick} s: service, learner, reader", megabytes(pid))

        await asyncio.gather(watch(Player(port, "", 0)), *map(play, players))
    taken = 1_000 * np.concatenate([player.seconds for player in players])
    report(
        f"{len(taken):,} calls, {sum(one.errors for one in players)} errors: median, p99, worst ms",
        np.quantile(taken, [0.5, 0.99, 1]).round(1),
    )


def fill(data, count):
    """Copy the first 100 players' rounds and snapshots under other names, up to this many rounds."""
    engine = (Postgres(data, 600) if "://" in data else Sqlite(Path(data), 600)).engine
    with engine.begin() as connection:
        for copy in range(1, count // 5_000):
            for table in ("rounds", "snapshots"):
                columns = [one["name"] for one in sa.inspect(connection).get_columns(table)]
                values = [f"player || '-{copy}'" if name == "player" else name for name in columns]
                originals = ", ".join(f"'seed{number}'" for number in range(100))
                where = f"game = '{GAME.description.name}' AND variant = '' AND player IN ({originals})"
                copied = f"SELECT {', '.join(values)} FROM {table} WHERE {where}"
                connection.execute(sa.text(f"INSERT INTO {table} ({', '.join(columns)}) {copied}"))
    engine.dispose()
    os.sync()  # or writing out the copies would be timed too


async def flat_out(port, names, rounds):
    """Rounds a second, over eight connections."""

    async def play(share):
        for name in share:
            await (player := Player(port, name, list(name.encode()))).connect()
            for _ in range(rounds):
                await player.round()
            player.writer.close()
            assert not player.errors

    start = time.perf_counter()
    await asyncio.gather(*(play(names[first::8]) for first in range(8)))
    return len(names) * rounds / (time.perf_counter() - start)


async def throughput(folder, server, _):
    """Players who each have 50 rounds come back for three more. The sizes take turns, to share noise."""
    places = {count: fresh(folder / str(count), server) for count in (100_000, 1_000_000)}
    for count, data in places.items():
        with serving(folder, data) as (_, port):
            await flat_out(port, [f"seed{number}" for number in range(100)], 50)
        fill(data, count)
    with serving(folder, places[100_000]) as (_, small), serving(folder, places[1_000_000]) as (_, large):
        rates = [
            [
                await flat_out(port, [f"seed{number}-{copy * spacing}" for number in range(100)], 3)
                for port, spacing in ((small, 1), (large, 10))
            ]
            for copy in range(1, 13)
        ]
    for count, rate in zip(places, np.transpose(rates), strict=True):
        report(f"rounds a second with {count:,} stored", mean_of(rate))
    report("ratio", mean_of([large / small for small, large in rates]))


def database_now(data):
    """Its size in bytes and, for PostgreSQL on this machine, its processes."""
    if "://" not in data:
        return (Path(data) / "sparring.sqlite").stat().st_size, []
    with psycopg.connect(data) as connection:
        others = connection.execute(
            "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND backend_type <> "
            "'autovacuum worker'"
        )
        pids = [pid for (pid,) in others]
        return connection.execute("SELECT pg_database_size(current_database())").fetchone()[0], pids


async def cost(folder, server, _):
    """Of a round, with its share of learning: three batches of 100 new players with 20 rounds each."""
    with serving(folder, data := fresh(folder, server)) as (pid, port):
        await flat_out(port, [f"first{number}" for number in range(16)], 5)
        marks = []
        for batch in range(4):
            size, pids = database_now(data)
            marks.append((1_000 * processor_seconds([*family(pid), *pids]), size))
            if batch < 3:
                await flat_out(port, names := [f"new{batch}-{number}" for number in range(100)], 20)
                await (last := Player(port, names[-1], 0)).connect()
                await last.call("POST", last.path + "?wait=60")  # until learning has caught up
    for name, each in zip(("processor ms", "bytes"), np.diff(marks, axis=0).T / 2_000, strict=True):
        report(f"{name} a round", mean_of(each))


def fresh(folder, server):
    """An empty database."""
    if not server:
        return str(folder)
    name = f"sparring_{uuid.uuid4().hex}"
    with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{server}/{name}"


PARTS = {part.__name__: part for part in (latency, throughput, cost)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parser.add_argument("--postgres")
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--exchange", action="store_true")
    options = parser.parse_args()
    Player.exchanges = options.exchange
    for part in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            asyncio.run(PARTS[part](Path(folder), options.postgres, options.seconds))
