"""Mazes, from `.lay` text."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sparring.core.errors import SparringError
from sparring.core.files import read_text

BUILT_IN = {path.stem: path for path in sorted((Path(__file__).parent / "mazes").glob("*.lay"))}
MOST_OPEN_CELLS = 5_000  # the engine keeps the distance between every pair
LONGEST_SIDE = 1_000
MAX_FILE_BYTES = 2_000_000

# Berkeley's layouts may number their ghosts.
SYNONYMS = str.maketrans("#1234", "%GGGG")
LEGEND = "% or # (wall), . (pellet), o (pill), P (player), G (ghost) or a space"


@dataclass(frozen=True)
class Maze:
    """Equally long rows of `%` wall, `.` pellet, `o` pill, `P` player, `G` ghost and space."""

    rows: tuple[str, ...]
    name: str = "maze"  # for messages
    first_line: int = 1

    def __fspath__(self) -> str:
        """Its file, if it came from one."""
        return self.name

    @classmethod
    def load(cls, source: str | Path) -> Self:
        """A built-in maze by name, or a file."""
        path = BUILT_IN.get(str(source), Path(str(source)))
        if not path.exists():
            raise SparringError(f"There is no maze {source}. Name a .lay file or: {', '.join(BUILT_IN)}.")
        return cls.parse(read_text(path, MAX_FILE_BYTES), str(source))

    @classmethod
    def parse(cls, text: str, name: str = "maze") -> Self:
        lines = text.translate(SYNONYMS).splitlines()
        drawn = [number for number, line in enumerate(lines) if line.strip()]
        if not drawn:
            raise SparringError(f"{name}: the maze is empty.")
        rows = lines[drawn[0] : drawn[-1] + 1]
        width = max(len(row.rstrip()) for row in rows)  # spaces beyond that are stray, not cells
        return cls(tuple(row[:width] for row in rows), name, drawn[0] + 1)

    def __post_init__(self) -> None:
        widths = [len(row) for row in self.rows]
        if max(len(widths), *widths) > LONGEST_SIDE:
            raise SparringError(f"{self.name}: a maze is at most {LONGEST_SIDE:,} cells wide and high.")
        usual = max(widths, key=widths.count)
        for y, row in enumerate(self.rows):
            for x, symbol in enumerate(row):
                if symbol not in "%.oPG ":
                    raise self.error_at(x, y, f"{symbol!r} is not a maze symbol. Use {LEGEND}.")
            if len(row) != usual:
                cause = f"the maze is ragged: this row has {len(row)} cells where others have {usual}"
                raise self.error_at(min(len(row), usual), y, f"{cause}. Make all rows equally long.")
        self._check_contents()

    def _check_contents(self) -> None:
        players = self.find("P")
        if not players:
            raise SparringError(f"{self.name}: the maze has no player. Put a P where the player starts.")
        if len(players) > 1:
            raise self.error_at(*players[1], "this is a second player. Keep one P.")
        if not self.find("G"):
            raise SparringError(f"{self.name}: the maze has no ghost. Put a G where a ghost starts.")
        if not self.find("."):
            raise SparringError(f"{self.name}: the maze has no pellets. Put a . on each cell that holds one.")
        if (count := len(self.find(".oPG "))) > MOST_OPEN_CELLS:
            raise SparringError(
                f"{self.name}: the maze has {count:,} open cells; the limit is {MOST_OPEN_CELLS:,}."
            )

    def find(self, symbols: str) -> list[tuple[int, int]]:
        """Where these symbols are, as (x, y) in reading order."""
        return [(x, y) for y, row in enumerate(self.rows) for x, found in enumerate(row) if found in symbols]

    def error_at(self, x: int, y: int, message: str) -> SparringError:
        return SparringError(f"{self.name}, line {y + self.first_line}, column {x + 1}: {message}")
