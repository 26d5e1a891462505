"""A training run, part of the way through."""

import hashlib
from pathlib import Path
from typing import Self

from sparring.core.errors import SparringError
from sparring.core.value import Document, Number

Recipe = dict[str, str | int | float]


class Checkpoint(Document):
    """`population` is the generation after those `done`, and `fitness` the best of each of them."""

    kind = "checkpoint"
    max_bytes = 500_000_000

    recipe: Recipe
    population: list[list[Number]]
    fitness: list[Number]
    checksum: str = ""

    @property
    def done(self) -> int:
        return len(self.fitness)

    def sealed(self) -> Self:
        text = self.model_dump_json(exclude={"checksum"})
        return self.model_copy(update={"checksum": hashlib.sha256(text.encode()).hexdigest()})

    @classmethod
    def resume(cls, path: Path, recipe: Recipe) -> Self:
        way_out = "Delete it to start again, or name another with --checkpoint."
        try:
            found = cls.load(path)
        except SparringError as error:
            raise SparringError(
                f"{error} If it is one and is damaged, delete it to start again. Otherwise name another."
            ) from error
        if found != found.sealed():
            raise SparringError(f"{path} is damaged: its contents do not match its checksum. {way_out}")
        for name, wanted in recipe.items():
            if found.recipe.get(name) != wanted:
                cause = f"its {name} is {found.recipe.get(name)}, not {wanted}"
                raise SparringError(f"{path} is the checkpoint of another run: {cause}. {way_out}")
        return found
