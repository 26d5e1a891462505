"""Pac-Man: `engine` holds the compiled rules, and the modules beside it translate to and from them."""

from sparring.games.pacman.engine.rules import PRESETS, Rules
from sparring.games.pacman.game import Pacman
from sparring.games.pacman.match import View
from sparring.games.pacman.maze import Maze

__all__ = ["PRESETS", "Maze", "Pacman", "Rules", "View"]
