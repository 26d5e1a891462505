"""What a game gets before a round, and its file format."""

from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from sparring.core.value import Document, Value


class Layer(Value):
    """activation(weights · inputs + biases), with one row of weights per output."""

    weights: list[list[float]]
    biases: list[float]
    activation: Literal["linear", "sigmoid"]


class Brain(Value):
    """An NPC's movement controller: layers over named inputs. The first highest legal output wins."""

    inputs: list[str]
    layers: list[Layer] = Field(min_length=1)
    outputs: list[str]

    @model_validator(mode="after")
    def _layers_fit(self) -> Self:
        width = len(self.inputs)
        for index, layer in enumerate(self.layers):
            if len(layer.weights) != len(layer.biases) or any(len(row) != width for row in layer.weights):
                raise ValueError(f"layer {index} needs one row of {width} weights for each bias")
            width = len(layer.biases)
        if width != len(self.outputs):
            raise ValueError(f"the last layer has {width} rows for {len(self.outputs)} outputs")
        return self


# By NPC. Text names one of the game's own scripts.
Brains = dict[
    str,
    Annotated[
        Annotated[Brain, Tag("brain")] | Annotated[str, Tag("script")],
        Discriminator(lambda given: "script" if isinstance(given, str) else "brain"),
    ],
]


class Setup(Document):
    """Brains, personalities and knobs for one round, with a one-line reason.

    A method fills in those and `forecast`, the catch rate it expects. The director adds the rest: whose
    round it is, a `seed` for the game's own luck, and the version of the `snapshot` it came from.
    """

    kind = "setup file"
    max_bytes = 10_000_000

    brains: Brains = {}
    personalities: dict[str, dict[str, float]] = {}
    knobs: dict[str, int | float | str] = {}
    reason: str = ""
    forecast: float | None = None
    id: str = ""
    player: str = ""
    number: int = 0
    seed: int = 0
    snapshot: int = 0
