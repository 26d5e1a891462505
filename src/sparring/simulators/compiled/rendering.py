"""Plain pictures, for environments. Places are in cells."""

import numpy as np
from numpy.typing import NDArray

from sparring.core.arrays import Bools

Colour = tuple[int, int, int]

NIGHT, WALL, GOLD, CREAM, BLUE = (12, 14, 33), (58, 66, 150), (255, 201, 77), (255, 233, 189), (127, 178, 255)
OPPONENTS = [(255, 125, 138), (95, 224, 207), (199, 155, 255), (165, 232, 105)]
SIDE = 480  # pixels, about


class Canvas:
    def __init__(self, walls: Bools) -> None:
        self._scale = max(2, SIDE // max(walls.shape))
        large = walls.repeat(self._scale, axis=0).repeat(self._scale, axis=1)
        self.pixels: NDArray[np.uint8] = np.array([NIGHT, WALL], np.uint8)[large.astype(int)]

    def disc(self, x: float, y: float, radius: float, colour: Colour) -> None:
        x, y, radius = x * self._scale, y * self._scale, max(radius * self._scale, 0.75)
        top, left = max(0, int(y - radius)), max(0, int(x - radius))
        patch = self.pixels[top : int(y + radius) + 1, left : int(x + radius) + 1]
        rows, columns = np.indices(patch.shape[:2]) + 0.5
        patch[np.hypot(rows + top - y, columns + left - x) <= radius] = colour
