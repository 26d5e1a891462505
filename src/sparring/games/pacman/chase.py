"""Someone's own grid chase game, rehearsed on this engine. It keeps its own unit of time."""

from dataclasses import replace

import polars as pl

from sparring.core.arrays import Floats, Seeds
from sparring.core.description import Description, Settings
from sparring.core.errors import SparringError
from sparring.core.simulator import Played, Players
from sparring.games.pacman.engine.board import Board
from sparring.games.pacman.engine.hunter import OPENING
from sparring.games.pacman.engine.rules import Rules
from sparring.games.pacman.game import Pacman
from sparring.games.pacman.maze import Maze
from sparring.games.pacman.precompute import build_board
from sparring.games.pacman.replay import PacmanReplay

MOST_STEPS = 20_000  # in a round
SLACK = 0.25  # of a step: a game's clock is never exact


class ChaseGame(Pacman):
    page = None  # it is played in its owner's program

    def __init__(self, description: Description) -> None:
        chase = description.chase
        assert chase
        self._speed, steps = chase.player_speed, round(chase.time_limit * chase.player_speed)
        if not 2 * OPENING <= steps <= MOST_STEPS:
            raise SparringError(
                f"chase.time_limit: must let the player cross {2 * OPENING} to {MOST_STEPS:,} cells, "
                f"not {steps:,}."
            )
        period = chase.player_speed / chase.opponent_speed
        rules = Rules(ghost_period=period if period % 1 else int(period), lives=chase.lives)
        super().__init__(rules._replace(t_max=steps, timeout=steps), Maze.parse(chase.maze, "chase.maze"))
        if description.method not in (None, self.method):
            raise SparringError("method: a chase game is always rehearsed. Remove this.")
        if description.interest != Settings():
            raise SparringError("interest: a chase game's settings follow from its speeds. Remove these.")
        self.scale = self.scale.model_copy(
            update={
                "tick": period / self._speed,
                "t_min": self.board.t_min / self._speed,
                "t_max": chase.time_limit,
            }
        )
        self.description = description.model_copy(update={"interest": self.scale})

    def _build_board(self, maze: Maze, rules: Rules, ghosts: int) -> Board:
        """As stated, not scaled to the maze, so that the game can work out the hunters' inputs by itself."""
        board = build_board(maze, rules, ghosts, scaled=False)
        return board._replace(t_min=min(board.t_min, OPENING))

    @property
    def budget(self) -> float:
        return super().budget / self._speed

    def play(self, setups: Floats, players: Players, seeds: Seeds, *, traces: bool = False) -> Played:
        played = super().play(setups, players, seeds, traces=traces)
        timed = None if played.traces is None else played.traces.with_columns(pl.col("time") / self._speed)
        return replace(played, duration=played.duration / self._speed, traces=timed)

    def replay(self, trace: pl.DataFrame) -> PacmanReplay:
        """From rows at any rate: at each of the player's steps, an actor is in the cell of its latest row."""
        time = pl.col("time")
        rows = trace.with_columns(
            ((time - time.min()) * self._speed - SLACK).ceil(), pl.col("x", "y").floor()
        ).sort("time", maintain_order=True)
        actors, last = rows.select("actor", "role").unique("actor"), rows["time"][-1]
        if last > 2 * self.board.rules.timeout or len(actors) * last > 50 * MOST_STEPS:
            raise SparringError(
                "trace: this is far longer than the game's time_limit. Give times in the unit of its speeds."
            )
        steps = pl.DataFrame({"time": range(int(last) + 1)}, {"time": pl.Float64}).join(actors, how="cross")
        held = steps.join_asof(rows.drop("role"), on="time", by="actor", check_sortedness=False)
        return super().replay(held.drop_nulls("x"))
