"""One round of Pac-Man, a step at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from sparring.core.arrays import Bools, Floats
from sparring.core.errors import SparringError, choose
from sparring.core.round import OUTCOMES, UNKNOWN, Event, Outcome, Result
from sparring.core.simulator import Played
from sparring.games.pacman.engine.batch import FITNESS, summarise
from sparring.games.pacman.engine.board import MOVES, PELLET, PILL, STAY, WALL, Board
from sparring.games.pacman.engine.frames import record
from sparring.games.pacman.engine.ghosts import HUNTER
from sparring.games.pacman.engine.hunter import hunters_mood
from sparring.games.pacman.engine.state import blank_state
from sparring.games.pacman.engine.step import start, step
from sparring.games.pacman.replay import PacmanReplay
from sparring.games.pacman.traces import Recording, to_played

MOVE_CODES = {name: code for code, name in enumerate(MOVES)}


@dataclass(frozen=True)
class View:
    """What a Python player sees. Arrays are indexed [y, x]; places are (x, y); all are copies."""

    walls: Bools
    pellets: Bools
    pills: Bools
    player: tuple[int, int]
    ghosts: list[tuple[int, int]]
    scared: list[int]  # for each ghost, the steps until it is dangerous again
    step: int


class PacmanMatch:
    def __init__(self, board: Board, brains: Floats, seed: int) -> None:
        self._board, self._brains = board, brains
        self._state = blank_state(board)
        self._now = self._state.now
        self._frames = np.zeros((board.rules.timeout + 1, 1 + len(brains), 2), np.int16)
        self._events: list[Event] = []
        self._wanted = STAY
        start(board, self._state, np.uint64(seed))
        record(self._state, self._frames[0])

    @property
    def outcome(self) -> Outcome | None:
        return None if self._now["outcome"] == UNKNOWN else OUTCOMES[self._now["outcome"]]

    def step(self, move: str | None) -> None:
        self._advance(STAY if move is None else choose("move", move, MOVE_CODES))

    def steer(self, keys: Sequence[str]) -> None:
        """Keep going until the last key pressed is possible. Two quick taps make two turns."""
        pressed = [choose("move", key, MOVE_CODES) for key in keys]
        heading = int(self._now["heading"])
        self._wanted = pressed[-1] if pressed else self._wanted
        exits = self._board.neighbour[self._now["cell"]]
        turns = [
            move for move in [*pressed, self._wanted] if move not in (heading, STAY) and exits[move] != WALL
        ]
        self._advance(turns[0] if turns else heading)
        if self._now["dying"]:
            self._wanted = STAY

    def _advance(self, move: int) -> None:
        if self.outcome:
            raise SparringError("This round is over. Start another match.")
        now, target = self._now, self._board.neighbour[self._now["cell"], move]
        takes_pill = target != WALL and self._state.food[target] == PILL and not now["dying"]
        ghosts_eaten = 0 if takes_pill else int(now["ghosts_eaten"])
        step(self._board, self._state, self._brains, move)
        record(self._state, self._frames[now["step"]])
        counts = {"pill": takes_pill, "ghost": now["ghosts_eaten"] - ghosts_eaten, "catch": now["dying"]}
        self._events += [
            Event(time=now["step"], name=name) for name in counts for _ in range(int(counts[name]))
        ]

    def view(self) -> View:
        board, ghosts = self._board, self._state.ghosts
        food = np.full((board.height, board.width), WALL)
        food[board.y, board.x] = self._state.food
        return View(
            walls=food == WALL,
            pellets=food == PELLET,
            pills=food == PILL,
            player=self._place(self._now["cell"]),
            ghosts=[self._place(cell) for cell in ghosts["cell"]],
            scared=np.maximum(ghosts["scared"], ghosts["resting"]).tolist(),
            step=int(self._now["step"]),
        )

    def frame(self) -> dict[str, Any]:
        now = self._now
        return {
            **{name: int(now[name]) for name in ("step", "score", "lives")},
            "player": self._actor(now, "dying"),
            "ghosts": [self._actor(ghost, "scared", "resting") for ghost in self._state.ghosts],
            "events": [event.name for event in self._events if event.time == now["step"]],
            "mood": hunters_mood(self._board, self._state) if (self._brains[:, 0] == HUNTER).all() else 0,
            "outcome": self.outcome,
        }

    def _actor(self, actor: Any, *counters: str) -> dict[str, Any]:
        x, y = self._place(actor["cell"])
        heading = (*MOVES, None)[actor["heading"]]
        return {"x": x, "y": y, "heading": heading, **{name: int(actor[name]) for name in counters}}

    def _place(self, cell: int) -> tuple[int, int]:
        return int(self._board.x[cell]), int(self._board.y[cell])

    def played(self, *, traces: bool = False) -> Played:
        summaries = np.zeros((1, 1, FITNESS + len(self._brains)))
        summarise(self._state, summaries[0, 0])
        return to_played(self._board, summaries, self._frames[: self._now["step"] + 1] if traces else None)

    def replay(self) -> PacmanReplay:
        steps = int(self._now["step"])
        frames = self._frames[np.minimum(np.arange(steps + 2), steps)]
        astray = np.zeros(frames.shape[:2], bool)
        astray[-1, 0] = True  # nobody knows yet where the player will be
        return PacmanReplay(self._board, Recording(frames, np.arange(steps + 2.0), astray))

    def result(self) -> Result:
        return self.played(traces=True).result().model_copy(update={"events": self._events})
