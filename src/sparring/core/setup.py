"""What a game gets before a round, and its file format."""

from typing import Annotated, Literal, Self

from pydantic import Discriminator, Field, Tag, model_validator

from sparring.core.knob import Setting
from sparring.core.pacing import OptionalPacing
from sparring.core.value import Document, Name, Number, Share, Value


class Layer(Value):
    """activation(weights · inputs + biases), with one row of weights per output."""

    weights: list[list[Number]]
    biases: list[Number]
    activation: Literal["linear", "sigmoid"]


class Brain(Value):
    """An NPC's movement controller: layers over named inputs. The first highest legal output wins."""

    inputs: list[Name]
    layers: list[Layer] = Field(min_length=1)
    outputs: list[Name]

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


def kind_of_brain(given: object) -> str:
    return "script" if isinstance(given, str) else "brain"


# By NPC. Text names one of the game's own scripts.
Brains = dict[
    Name,
    Annotated[
        Annotated[Brain, Tag("brain")] | Annotated[Name, Tag("script")],
        Discriminator(kind_of_brain),
    ],
]

# Why a round had its setup. A client makes a `ladder` one by itself.
Mode = Literal["adapt", "watch", "freeze", "control", "ladder"]
OFFLINE = "Played offline."  # the stored reason of a round that was never handed out


class Setup(Document):
    """Brains, personalities and knobs for one round, with a one-line reason.

    A method fills in those and `forecast`, the catch rate it expects. The director adds the rest: whose
    round it is, a `seed` for the game's own luck, and the versions of the game, the `snapshot`
    and the `pool` that it came from. `aim` is the catch rate or the target that the round was set up for.

    In a round for several players, `party` names them all, with "" for one who has been erased. Each has
    their own copy, whose `support` is the levels by which the party was stronger than they alone.

    A game with live knobs gets `pacing`, which is for `Director.pace` to read. In an experiment,
    `group` is the player's, as EXPERIMENT/GROUP.
    """

    kind = "setup file"
    max_bytes = 10_000_000

    brains: Brains = {}
    personalities: dict[Name, dict[Name, Share]] = {}
    knobs: dict[Name, Setting] = {}
    reason: str = ""
    forecast: float | None = None
    id: str = ""
    player: str = ""
    number: int = 0
    seed: int = 0
    mode: Mode = "adapt"
    version: str = ""
    snapshot: int = 0
    pool: int = 0
    aim: float | None = None
    party: list[str] = []
    support: float = 0
    pacing: OptionalPacing = None
    group: str = Field(default="", exclude_if=lambda group: not group)
