"""The model file."""

from collections.abc import Sized
from typing import Literal, Self

import numpy as np
from pydantic import Field, NonNegativeInt

from sparring.core.errors import SparringError, choose
from sparring.core.game import Game
from sparring.core.value import Document, Value
from sparring.players.habits import HABIT_FEATURES
from sparring.players.network import Network
from sparring.players.planner import Planner
from sparring.players.predictor import Population
from sparring.players.twin import LAPSES, Twin


class Person(Value):
    mean: list[float]
    precision: list[list[float]]
    delay: NonNegativeInt
    habits: dict[str, tuple[float, float, float, float]]


class PlayerModel(Document):
    """A population's three models, and each fitted player's own twin and habits."""

    kind = "player model"
    max_bytes = 500_000_000

    rules: str
    maze: str  # the version of the game, since habits hold on one map only
    features: list[str]
    twin: list[float]
    delay: NonNegativeInt
    planner: list[float]
    path_weights: list[float]
    incoming: list[list[float]]
    network: dict[Literal["centre", "scale", "biases", "outgoing", "direct"], list[float]] = Field(
        min_length=5
    )
    players: dict[str, Person]
    fitted_rounds: list[str]

    @classmethod
    def of(
        cls, game: Game, rules: str, population: Population, players: dict[str, Person], rounds: list[str]
    ) -> Self:
        network = population.network
        incoming, biases, outgoing, direct = (one.round(6).tolist() for one in network.weights)
        scaling = {"centre": network.centre.tolist(), "scale": network.scale.tolist()}
        return cls.model_validate(
            {
                "rules": rules,
                "maze": game.description.version,
                "features": _feature_names(game),
                "twin": population.twin.mean.tolist(),
                "delay": population.twin.delay,
                "planner": population.planner.twin.mean.tolist(),
                "path_weights": population.planner.path_weights.tolist(),
                "incoming": incoming,
                "network": {**scaling, "biases": biases, "outgoing": outgoing, "direct": direct},
                "players": players,
                "fitted_rounds": rounds,
            }
        )

    def twin_of(self, name: str, game: Game) -> tuple[str, Twin]:
        """The name may be empty if the model has only one player."""
        if not name and len(self.players) == 1:
            name = next(iter(self.players))
        person, size = choose("fitted player", name, self.players), len(self.population(game).twin.mean)
        sound = {len(person.mean), len(person.precision), *map(len, person.precision)} == {size}
        if not sound or np.linalg.eigvalsh(person.precision).min() <= 0:
            raise SparringError(f"The twin of {name} is damaged. Fit it again.")
        return name or "twin", Twin(np.array(person.mean), np.array(person.precision), person.delay)

    def population(self, game: Game) -> Population:
        twin, planner = Twin.typical(game.features), Planner.typical(game)
        inputs, hidden = len(game.features) + len(game.outlook) + HABIT_FEATURES, len(self.network["biases"])
        sized: list[tuple[Sized, int]] = [
            (self.twin, len(twin.mean)),
            (self.planner, len(planner.twin.mean)),
            (self.path_weights, len(game.outlook)),
            (self.incoming, inputs),
            *((row, hidden) for row in self.incoming),
            (self.network["outgoing"], hidden),
            *(
                (values, inputs)
                for name, values in self.network.items()
                if name not in ("biases", "outgoing")
            ),
        ]
        if self.features != _feature_names(game) or any(len(one) != size for one, size in sized):
            raise SparringError("The model is damaged, or was made for another game. Fit it again.")
        part = {name: np.array(values) for name, values in self.network.items()}
        weights = [np.array(self.incoming), part["biases"], part["outgoing"], part["direct"]]
        return Population(
            Twin(np.array(self.twin), twin.precision, self.delay),
            Planner(Twin(np.array(self.planner), planner.twin.precision), np.array(self.path_weights)),
            Network(part["centre"], part["scale"], weights),
        )


def _feature_names(game: Game) -> list[str]:
    return [feature.name for feature in (*game.features, *game.outlook, *LAPSES)]
