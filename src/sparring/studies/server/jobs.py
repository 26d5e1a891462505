"""What a study's worker process runs."""

from collections.abc import Callable

from sparring.core.value import Value
from sparring.server.worker import run_jobs
from sparring.store import Store
from sparring.studies.plan import Study
from sparring.studies.running import Runner


class StudyConfig(Value):
    """How to open the same study in the worker, even if its files change meanwhile."""

    study: Study
    place: str
    seed: int


def _prepare(text: str) -> Callable[..., object]:
    config = StudyConfig.model_validate_json(text)
    conditions = Runner(config.study, Store(config.place), config.seed).conditions

    def learn(job: str, cohort: str, participant: str, condition: str, context: str | None) -> None:
        conditions.director(cohort, participant, condition).learn(participant, context)

    return learn


if __name__ == "__main__":
    run_jobs(_prepare)
