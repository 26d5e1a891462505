"""What a worker process runs. It ends with its standard input, so it never outlives its service."""

import json
import os
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import pydantic_core

from sparring import report
from sparring.core.description import Description
from sparring.core.errors import SparringError
from sparring.core.table import to_csv
from sparring.core.value import Value
from sparring.director import Director
from sparring.director.opening import is_built_in, open_game
from sparring.store import Store

JOBS: dict[str, Callable[..., object]] = {
    "learn": Director.learn,
    "ladder": Director.ladder,
    "json": Director.dump,
    "csv": lambda director, player: to_csv(report.table_of_rounds(director.dump(player)["rounds"])),
    "game": lambda director: report.of_game(director.store, director.game.description),
    "comparison": lambda director: report.of_groups(director.store, director.game.description),
    "players": lambda director, skip: report.of_players(director.store, director.game.description, skip),
    "player": lambda director, player: report.of_player(director.store, director.game.description, player),
}


class Recipe(Value):
    """How to open the same directors in every process, even if their files change meanwhile."""

    games: dict[str, str | Description]
    place: str
    seed: int

    @classmethod
    def of(cls, sources: Sequence[str | Path], place: str, seed: int) -> Self:
        games: dict[str, str | Description] = {}
        for source in sources:
            game = open_game(source).description
            if game.name in games:
                raise SparringError(f"{source}: name: another of these games is also called {game.name}.")
            games[game.name] = str(source) if is_built_in(source) else game
        return cls(games=games, place=place, seed=seed)

    def open(self) -> tuple[Store, dict[str, Director[Any]]]:
        store = Store(self.place)
        return store, {
            name: Director.open(game, data=store, seed=self.seed) for name, game in self.games.items()
        }


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the service too, which then ends this
    if hasattr(os, "nice"):
        os.nice(10)
    _, directors = Recipe.model_validate_json(sys.stdin.readline()).open()
    replies, sys.stdout = sys.stdout, sys.stderr  # a method's own prints are no reply
    for line in sys.stdin:
        job, game, *arguments = json.loads(line)
        try:
            result = JOBS[job](directors[game], *arguments)
            reply = [None, result if isinstance(result, str) else pydantic_core.to_json(result).decode()]
        except SparringError as error:
            reply = [type(error).__name__, str(error)]
        except Exception:
            reply = ["Bug", traceback.format_exc()]
        with suppress(BrokenPipeError):
            print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
