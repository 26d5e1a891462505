"""Brains as a game sends them back, with a round that it played offline or a change that it took."""

from typing import Annotated

from pydantic import Discriminator, Field, Tag

from sparring.core.bounds import AtMost, Bounded, sent_as
from sparring.core.description import MOST_WEIGHTS
from sparring.core.setup import Brain, Layer, kind_of_brain
from sparring.core.value import Name, Number

MOST_LAYERS = 64
AS_MANY_AS_WEIGHTS = AtMost(MOST_WEIGHTS)  # so that whatever a game's file allows fits

Row = Annotated[list[Number], AS_MANY_AS_WEIGHTS]


class SentLayer(Layer, Bounded):
    weights: Annotated[list[Row], AS_MANY_AS_WEIGHTS]
    biases: Row


class SentBrain(Brain, Bounded):
    inputs: Annotated[list[Name], AS_MANY_AS_WEIGHTS]
    layers: Annotated[
        list[Annotated[Layer, sent_as(SentLayer, Layer)]], Field(min_length=1), AtMost(MOST_LAYERS)
    ]
    outputs: Annotated[list[Name], AS_MANY_AS_WEIGHTS]


BrainOrScript = Annotated[
    Annotated[Brain, sent_as(SentBrain, Brain), Tag("brain")] | Annotated[Name, Tag("script")],
    Discriminator(kind_of_brain),
]
