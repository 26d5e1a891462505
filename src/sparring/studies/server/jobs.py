"""What a study's worker process runs."""

from collections.abc import Callable

from sparring.core.value import Value
from sparring.server.worker import work
from sparring.store import Store
from sparring.studies.plan import Study
from sparring.studies.running import Runner


class Recipe(Value):
    study: Study
    place: str
    seed: int


def _prepare(text: str) -> Callable[..., object]:
    recipe = Recipe.model_validate_json(text)
    conditions = Runner(recipe.study, Store(recipe.place), recipe.seed).conditions

    def learn(job: str, cohort: str, participant: str, condition: str, context: str | None) -> None:
        conditions.director(cohort, participant, condition).learn(participant, context)

    return learn


if __name__ == "__main__":
    work(_prepare)
