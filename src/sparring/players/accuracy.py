"""How good predictions are, beside two trivial ones."""

from collections.abc import Mapping, Sequence

import numpy as np

from sparring.core.arrays import Bools, Floats
from sparring.core.simulator import NO_MOVE, Choices
from sparring.core.value import Value

BINS = 10


class Accuracy(Value):
    """A junction has three or more exits. `calibration_error` is the mean gap between the confidence of the
    likeliest move and how often it is right. A run is an unbroken series of right predictions in a round."""

    model: str
    moves: int
    junctions: int
    all_moves: float
    at_junctions: float | None
    log_loss: float | None  # in nats; None if it ruled out a move that was made
    calibration_error: float
    mean_run: float


def baselines(steps: Choices) -> dict[str, Floats]:
    """For steps on which the player moves."""
    legal = steps.legal[:, :-1]
    ahead = legal & (np.arange(legal.shape[1]) == steps.coasting[:, None])
    onward = np.where(ahead.any(axis=1, keepdims=True), ahead, legal & ~steps.backward[:, :-1])
    onward = np.where(onward.any(axis=1, keepdims=True), onward, legal)
    return {
        name: ways / ways.sum(axis=1, keepdims=True)
        for name, ways in (("random", legal), ("keep going", onward))
    }


def assess(rounds: Sequence[tuple[Choices, Mapping[str, Floats]]]) -> list[Accuracy]:
    """From each round's steps on which the player moves, with each model's probabilities for them."""
    if not any((steps.made != NO_MOVE).any() for steps, _ in rounds):
        return []
    generator = np.random.default_rng(0)
    every = Choices.joined([steps for steps, _ in rounds])
    predicted = baselines(every) | {
        name: np.concatenate([one[name] for _, one in rounds]) for name in rounds[0][1]
    }
    known = every.made != NO_MOVE
    made, junction = every.made[known], every.legal[known, :-1].sum(axis=1) >= 3
    round_of = np.repeat(np.arange(len(rounds)), [len(steps.made) for steps, _ in rounds])
    opens_round = np.diff(round_of[known], prepend=-1) > 0
    scores = []
    for name, probabilities in predicted.items():
        chances = probabilities[known]
        right = (chances + 1e-12 * generator.random(chances.shape)).argmax(axis=1) == made  # ties at random
        given, confidence = chances[np.arange(len(made)), made], chances.max(axis=1)
        gaps = np.bincount(np.minimum(confidence * BINS, BINS - 1).astype(int), weights=right - confidence)
        scores.append(
            Accuracy(
                model=name,
                moves=len(made),
                junctions=junction.sum(),
                all_moves=right.mean(),
                at_junctions=right[junction].mean() if junction.any() else None,
                log_loss=-np.log(given).mean() if given.all() else None,
                calibration_error=np.abs(gaps).sum() / len(made),
                mean_run=mean_run(right, opens_round),
            )
        )
    return scores


def mean_run(right: Bools, opens_round: Bools) -> float:
    begins = right & (opens_round | ~np.roll(right, 1))
    return float(right.sum() / max(begins.sum(), 1))
