"""A maze under some rules, as the tables that kernels read. Open cells are numbered in reading order."""

from typing import NamedTuple

from sparring.core.arrays import Ints
from sparring.games.pacman.engine.rules import Rules

MOVES = ("up", "down", "left", "right")
UP, DOWN, LEFT, RIGHT, STAY = range(5)
OPPOSITE = (DOWN, UP, RIGHT, LEFT, -1)
DX = (0, 0, -1, 1, 0)
DY = (-1, 1, 0, 0, 0)

WALL = UNSEEN = -1
FAR = 30_000  # the distance between cells that no path joins
EMPTY, PELLET, PILL = range(3)


class Board(NamedTuple):
    rules: Rules
    width: int
    height: int
    t_min: int
    player_start: int
    ghost_starts: Ints
    food: Ints  # [cell]
    x: Ints  # [cell]
    y: Ints  # [cell]
    neighbour: Ints  # [cell, move]: where the move leads, or WALL
    junction: Ints  # [cell, move]: where the corridor that way forks or ends
    distance: Ints  # [cell, cell]: along the shortest path
    bearing: Ints  # [cell, cell]: the move that leads from one straight to the other, or UNSEEN
    nearest: Ints  # [cell, rank]: all cells, nearest first
