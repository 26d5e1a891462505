"""Pac-Man behind the seams."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from sparring.core.arrays import Floats, Seeds
from sparring.core.description import Description, Scale
from sparring.core.errors import SparringError, choose
from sparring.core.pool import run_in_chunks
from sparring.core.round import Round
from sparring.core.setup import Brains, Setup
from sparring.core.simulator import Bot, Choices, Played, Players, Twins
from sparring.games.pacman.brains import SCRIPTS, hunters, networks, pack_team
from sparring.games.pacman.engine.batch import DURATION, FITNESS, TRAIL, TWIN, Batch, play_rounds
from sparring.games.pacman.engine.board import MOVES, PELLET, PILL, STAY
from sparring.games.pacman.engine.bots import BOTS
from sparring.games.pacman.engine.ghosts import BRAIN_SIZE
from sparring.games.pacman.engine.lookahead import OUTLOOK
from sparring.games.pacman.engine.rules import PRESETS, Rules
from sparring.games.pacman.engine.state import blank_state
from sparring.games.pacman.engine.twin import FEATURES, STYLES, TWIN_SIZE
from sparring.games.pacman.match import PacmanMatch
from sparring.games.pacman.maze import BUILT_IN, Maze
from sparring.games.pacman.replay import PacmanReplay
from sparring.games.pacman.survey import PAPER_PELLETS, survey
from sparring.games.pacman.tiles import load_maze
from sparring.games.pacman.traces import ghost_names, to_played, to_recording

MAX_GHOSTS = 256
PAPER_E_MIN = 80
REHEARSAL_WORK = 11_000_000  # half a second on two cores; a twin's move costs 8, a ghost's 2


class Pacman:
    """Eat every pellet before the ghosts catch you.

    Args:
        rules: "2007", "arcade", "berkeley", or `Rules` of your own.
        maze: "2007", "2004", "arcade", a `.lay` file or a `Maze`. The 2007 rules default to their own
            maze, and all others to the arcade one.
        ghosts: How many. The default is one for each G in the maze.
        brain: What methods adapt: "hunter", or the paper's "network".
    """

    method = "rehearsal"
    moves = MOVES
    bots = BOTS
    features = FEATURES
    outlook = OUTLOOK
    styles = STYLES

    def __init__(
        self,
        rules: str | Rules = "2007",
        maze: str | Path | Maze | None = None,
        ghosts: int | None = None,
        brain: str = "hunter",
    ) -> None:
        rules = rules if isinstance(rules, Rules) else str(rules)  # 2007 is easily typed as a number
        if not isinstance(maze, Maze):
            maze = load_maze(maze or ("2007" if rules == "2007" else "arcade"))
        ghosts = len(maze.find("G")) if ghosts is None else ghosts
        if not 1 <= ghosts <= MAX_GHOSTS:
            raise SparringError(f"A game has from 1 to {MAX_GHOSTS} ghosts, not {ghosts}.")
        self.maze = maze
        self.board = survey(maze, _checked(rules), ghosts)
        self._names = names = ghost_names(ghosts)
        spaces = {
            "hunter": hunters(names, fast=self.board.rules.ghost_period < 1.5),
            "network": networks(names),
        }
        self.space = choose("brain", brain, spaces)
        self.scripts: Mapping[str, Brains] = {script: dict.fromkeys(names, script) for script in SCRIPTS}
        self.start = Setup(brains=self.space.brains(np.array([axis.start for axis in self.space.axes])))
        self.scale = self._measure()
        self.description = self._describe(rules)

    def _describe(self, rules: str | Rules) -> Description:
        board, maze, ghosts = self.board, self.maze, len(self._names)
        identity = repr((tuple(board.rules), maze.rows, ghosts))
        version = hashlib.sha256(identity.encode()).hexdigest()[:8]
        is_standard = isinstance(rules, str) and maze.name in BUILT_IN and ghosts == len(maze.find("G"))
        return Description(
            name="pacman",
            variant=f"{rules}/{maze.name}" if is_standard else f"custom/{version}",
            version=version,
            opponents="ghosts",
            interest=self.scale,
        )

    def _measure(self) -> Scale:
        board = self.board
        needed = [PELLET, PILL] if board.rules.pills_needed else [PELLET]
        pellets = int(np.isin(board.food, needed).sum())
        return Scale(
            cell=1,
            tick=board.rules.ghost_period,
            t_min=board.t_min,
            t_max=board.rules.t_max,
            e_min=round(PAPER_E_MIN * pellets / PAPER_PELLETS),
            e_max=pellets,
        )

    @property
    def budget(self) -> float:
        return REHEARSAL_WORK // (8 + 2 * len(self._names) // self.board.rules.ghost_period)

    def scenery(self) -> dict[str, Any]:
        rules = self.board.rules
        rows = [row if rules.scared_steps else row.replace("o", ".") for row in self.maze.rows]
        return {"rows": rows, "rules": rules._asdict()}

    def pack(self, brains: Brains) -> Floats:
        return pack_team(brains, self._names)

    def match(self, brains: Brains, seed: int) -> PacmanMatch:
        return PacmanMatch(self.board, self.pack(brains), seed)

    def check(self, round: Round) -> None:
        self.pack(round.setup.brains)
        if round.result and round.result.trace is not None:
            self.choices(round)  # a trace that does not fit would break every later rehearsal

    def choices(self, round: Round) -> Choices:
        if round.result is None or round.result.trace is None:
            raise SparringError("Only a round with a trace shows the player's choices.")
        return self.replay(round.result.trace).steps.known

    def replay(self, trace: pl.DataFrame) -> PacmanReplay:
        return PacmanReplay(self.board, to_recording(self.board, trace))

    def play(self, setups: Floats, players: Players, seeds: Seeds, *, traces: bool = False) -> Played:
        batch = self._batch(setups, players, seeds)
        self._run(batch)
        if traces:  # now that the durations are known, play again into exactly enough room
            lengths = batch.summaries[:, DURATION].astype(np.int64) + 1
            frames = np.zeros((lengths.sum(), 1 + len(self._names), 2), np.int16)
            batch = batch._replace(frames=frames, first_frames=np.cumsum(lengths) - lengths)
            self._run(batch)
        summaries = batch.summaries.reshape(len(setups), len(seeds), batch.summaries.shape[1])
        return to_played(self.board, summaries, batch.frames if traces else None)

    def _batch(self, setups: Floats, players: Players, seeds: Seeds) -> Batch:
        """Kernels check no bounds, so every shape is checked here."""
        twins, trail = np.zeros((1, TWIN_SIZE)), np.zeros(0, np.int64)
        if isinstance(players, Bot):
            player = choose("bot", players.name, {name: tag for tag, name in enumerate(BOTS)})
        elif isinstance(players, Twins):
            player, twins = TWIN, np.array(players.weights, np.float64, order="C")
        else:
            player, trail = TRAIL, np.array(players.moves, np.int64).ravel()
        setups = np.array(setups, np.float64, order="C")
        if setups.shape[1:] != (len(self._names), BRAIN_SIZE) or not (np.abs(setups) < 1e100).all():
            raise SparringError("Setups must be finite, and come from `pack` or `space.pack` of this game.")
        if twins.shape[1:] != (TWIN_SIZE,) or not twins.size or not (np.abs(twins) < 1e100).all():
            raise SparringError(f"Twins must be rows of {TWIN_SIZE} finite numbers, as `Twin.sample` gives.")
        if ((trail < 0) | (trail > STAY)).any():
            raise SparringError(f"A trail's moves count from 0 through {', '.join(MOVES)} and staying.")
        return Batch(
            setups=setups,
            seeds=np.array(seeds, np.uint64).ravel(),
            player=player,
            twins=twins,
            trail=trail,
            summaries=np.zeros((len(setups) * len(seeds), FITNESS + len(self._names))),
            frames=np.zeros((0, 0, 0), np.int16),
            first_frames=np.zeros(0, np.int64),
        )

    def _run(self, batch: Batch) -> None:
        def work(first: int, last: int) -> None:
            features = np.zeros((STAY + 1, len(FEATURES)))
            play_rounds(self.board, blank_state(self.board), features, batch, first, last)

        run_in_chunks(work, len(batch.summaries))


def _checked(rules: str | Rules) -> Rules:
    if isinstance(rules, str):
        return choose("preset of rules", rules, PRESETS)
    lowest = dict.fromkeys(("ghost_period", "scared_period", "lives", "t_max", "timeout"), 1)
    for name, value in rules._asdict().items():
        kind, low = type(Rules._field_defaults[name]), lowest.get(name, -(10**6) if "points" in name else 0)
        is_fraction = name == "ghost_period" and type(value) is float
        if not (type(value) is kind or is_fraction) or not low <= value <= 10**6:
            wanted = "True or False" if kind is bool else f"a whole number from {low:,} to 1,000,000"
            raise SparringError(f"The rule {name} must be {wanted}, not {value!r}.")
    return rules
