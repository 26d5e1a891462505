"""When a pool is fitted again, and to how much."""

POOLED_ROUNDS = 20_000  # the latest
GROWTH = 0.1  # of the pooled rounds: this many fresh ones call for a new pool
HURRIED = 0.025  # or this many, for a context that it hardly knows


def is_due(pooled: int, fresh: int, *, is_hurried: bool) -> bool:
    """Both are numbers of rounds. Waiting for a share of the pooled ones keeps the cost of a round flat."""
    return fresh >= max(1, (HURRIED if is_hurried else GROWTH) * min(pooled, POOLED_ROUNDS))


def is_hardly_known(played: int, pooled: int) -> bool:
    """Of a context, by its rounds in one player's history and in the pool."""
    return played >= 2 and played > pooled / 2
