"""Large tables in a snapshot. As JSON numbers, reading and writing them would take longer than learning."""

import base64
from collections.abc import Mapping
from typing import Any

import numpy as np

from sparring.core.arrays import Floats


def packed(table: Floats) -> dict[str, Any]:
    return {"shape": list(table.shape), "float32": base64.b64encode(table.astype("<f4").tobytes()).decode()}


def unpacked(stored: Mapping[str, Any]) -> Floats:
    return np.frombuffer(base64.b64decode(stored["float32"]), "<f4").reshape(stored["shape"]).astype(float)
