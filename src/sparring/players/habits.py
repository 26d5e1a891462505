"""People take the same routes again and again. This counts what one player did in each situation."""

from dataclasses import dataclass, field

import numpy as np

from sparring.core.arrays import Floats, Ints

# A level of situation, and how much an older move in it counts relative to the next.
MEMORIES = ((0, 0.97), (1, 0.97), (2, 0.97), (1, 0.7))
HABIT_FEATURES = 3 * len(MEMORIES)


@dataclass
class Habits:
    counts: dict[str, list[float]] = field(default_factory=dict)

    def recall_and_learn(self, situations: Ints, made: Ints, moves: int) -> Floats:
        """[step, move, feature], from earlier steps alone. A negative move teaches nothing."""
        seen = np.zeros((len(made), len(MEMORIES), moves))
        for step, (situation, move) in enumerate(zip(situations.tolist(), made.tolist(), strict=True)):
            for memory, (level, fading) in enumerate(MEMORIES):
                key = f"{memory}:{situation[level]}"
                seen[step, memory] = counts = self.counts.get(key, [0.0] * moves)
                if move >= 0:
                    self.counts[key] = [round(fading * n + (one == move), 3) for one, n in enumerate(counts)]
        total = seen.sum(axis=-1, keepdims=True)
        share = (seen + 1 / moves) / (total + 1)
        familiarity = np.broadcast_to(total / (total + 3), seen.shape)
        return np.concatenate([share, np.log(share), familiarity], axis=1).transpose(0, 2, 1)
