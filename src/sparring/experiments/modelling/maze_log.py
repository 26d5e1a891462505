"""A log laid over its maze."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple, Self

import polars as pl

from sparring.core.errors import SparringError
from sparring.core.game import Game
from sparring.core.log import FILE, ROUND_KEY, read_logs
from sparring.core.registry import load_game
from sparring.core.replay import Replay
from sparring.interest.derive import pace_of


class Logged(NamedTuple):
    variant: str
    player: str
    name: str
    outcome: str | None
    duration: int  # in steps
    fingerprint: str
    replay: Replay


@dataclass(frozen=True)
class MazeLog:
    game: Game  # with as many ghosts as the first round has
    rules: str
    looks_like: str
    rounds: Sequence[Logged]  # in the order of the files

    @classmethod
    def read(cls, paths: Sequence[str | Path], maze: str | Path, rules: str | None) -> Self:
        log = read_logs(paths).sort("index", maintain_order=True)
        looks_like = _likeliest_rules(log)
        preset = rules or looks_like

        @cache
        def game_with(ghosts: int) -> Game:
            return load_game("pacman", rules=preset, maze=maze, ghosts=ghosts)

        load_game("pacman", rules=preset, maze=maze)  # so that a fault in the maze is not blamed on a round
        rounds, games = [], []
        for rows in log.partition_by("index"):
            variant, player, name = rows.select(ROUND_KEY).row(0)
            try:
                games.append(game_with(rows.filter(pl.col("role") == "opponent")["actor"].n_unique()))
                replay = games[-1].replay(rows)
            except SparringError as error:
                raise SparringError(f"{rows[FILE][0]}, round {name}: {error}") from error
            digest = hashlib.sha256(name.encode() + rows.select("x", "y").to_numpy().tobytes()).hexdigest()[
                :16
            ]
            outcome = next(iter(rows["outcome"].drop_nulls()), None)
            rounds.append(Logged(variant, player, name, outcome, rows["time"].n_unique() - 1, digest, replay))
        return cls(games[0], preset, looks_like, rounds)

    def by_player(self) -> dict[str, list[Logged]]:
        players: dict[str, list[Logged]] = {}
        for round in self.rounds:
            players.setdefault(round.player, []).append(round)
        return players

    def faults(self) -> dict[str, int]:
        return dict(sum((Counter(round.replay.faults) for round in self.rounds), Counter()))


def _likeliest_rules(log: pl.DataFrame) -> str:
    if (
        log["state"].is_in(["resting"]).any()
        or log.filter(pl.col("state") == "caught").height > log["index"].n_unique()
    ):
        return "arcade"
    in_steps = log.with_columns(pl.col("time").rank("dense").over("index").cast(pl.Float64))
    return "2007" if pace_of(in_steps.filter(pl.col("state").is_null()), cell=1) >= 1.5 else "berkeley"
