"""Predicting moves: start from a population, and move towards the individual as their moves arrive."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sparring.core.arrays import Floats
from sparring.core.game import Game
from sparring.core.replay import Replay
from sparring.core.simulator import Choices
from sparring.players.habits import Habits
from sparring.players.network import Examples, Network
from sparring.players.planner import Planner
from sparring.players.tracking import FADING
from sparring.players.twin import Twin

SAMPLE_MOVES = 15_000  # enough to fit the two linear models; the network sees every move


@dataclass(frozen=True)
class Population:
    """Three models, each building on the one before. Their uncertainty is that of a newcomer's weights."""

    twin: Twin
    planner: Planner
    network: Network

    @classmethod
    def fit(cls, game: Game, players: Mapping[str, Sequence[Replay]], generator: np.random.Generator) -> Self:
        sample, typical = _even_sample(players, generator), Twin.typical(game.features)
        twin = typical.fitted_to(sample)
        untrained = Planner.typical(game)
        planner = untrained.fitted(sample)
        parts = []
        for replays in players.values():
            habits = Habits()
            parts += [_examples(replay, planner.choices(replay), planner.twin, habits) for replay in replays]
        examples = Examples(*map(np.concatenate, zip(*parts, strict=True)))
        return cls(
            twin=replace(twin, precision=typical.precision),
            planner=replace(planner, twin=replace(untrained.twin, mean=planner.twin.mean)),
            network=Network.trained(examples.take(np.flatnonzero(examples.made >= 0)), generator),
        )


class Predictor:
    """For one player's rounds, in the order played. A prediction rests only on what came before it."""

    def __init__(self, population: Population, habits: Habits) -> None:
        self._population, self._habits, self._network = population, habits, population.network
        self._priors = {"twin": population.twin, "look-ahead": population.planner.twin}
        self._twins = dict(self._priors)

    def predict(self, replay: Replay) -> dict[str, Floats]:
        """By model: for each step on which the player moves, the probability of each direction."""
        planner, predicted = self._population.planner, {}
        choices = {"twin": self._population.twin.sees(replay), "look-ahead": planner.choices(replay)}
        for name, twin in self._twins.items():
            predicted[name] = given_moving(twin.probabilities(choices[name].take(replay.moved)))
            faded = FADING * twin.precision + (1 - FADING) * self._priors[name].precision
            self._twins[name] = replace(twin, precision=faded).fitted(choices[name].known)
        examples = _examples(replay, choices["look-ahead"], planner.twin, self._habits)
        predicted["full"], self._network = self._network.predict_and_learn(examples)
        return predicted


def given_moving(probabilities: Floats) -> Floats:
    return np.asarray(probabilities[:, :-1] / probabilities[:, :-1].sum(axis=1, keepdims=True))


def recall_habits(replay: Replay, habits: Habits) -> Floats:
    steps = replay.steps.take(replay.moved)
    return habits.recall_and_learn(
        replay.situations[replay.moved], steps.made, moves=steps.legal.shape[1] - 1
    )


def _examples(replay: Replay, choices: Choices, planner: Twin, habits: Habits) -> Examples:
    moving = choices.take(replay.moved)
    with np.errstate(divide="ignore"):
        base = np.log(given_moving(planner.probabilities(moving)))
    return Examples(
        np.concatenate([moving.features[:, :-1], recall_habits(replay, habits)], axis=-1), base, moving.made
    )


def _even_sample(players: Mapping[str, Sequence[Replay]], generator: np.random.Generator) -> list[Replay]:
    """A round from each player in turn, so that the keenest does not stand for them all."""
    turns = [
        (turn, replays[index])
        for replays in players.values()
        for turn, index in enumerate(generator.permutation(len(replays)))
    ]
    ordered = [replay for _, replay in sorted(turns, key=lambda pair: pair[0])]
    return ordered[: 1 + np.searchsorted(np.cumsum([len(replay.times) for replay in ordered]), SAMPLE_MOVES)]
