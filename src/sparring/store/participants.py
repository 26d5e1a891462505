"""Reading and writing a study's participants."""

from typing import Any, NamedTuple

import sqlalchemy as sa

from sparring.store.queries import matching
from sparring.store.schema import participants


class Participant(NamedTuple):
    """Times are seconds since 1970."""

    id: str
    cohort: str
    version: str  # of the study, when they consented
    code: str  # for completion
    outside_id: str | None  # from their link
    link: dict[str, str]
    steps: list[dict[str, Any]]  # their schedule, as far as it is known
    consented_at: float
    held_until: float  # when their place may go to somebody else
    answers: dict[str, dict[str, Any]] = {}  # by the number of the step
    group: str = ""
    order: int | None = None  # until their questionnaire is in
    step: int = 0
    finished_at: float | None = None


class Place(NamedTuple):
    """What counterbalancing needs to know of a participant."""

    group: str
    order: int
    held_until: float
    finished_at: float | None


OF_STUDY, THEIRS = matching(participants, "study"), matching(participants, "study", "id")
WHOLE = sa.select(*participants.c[Participant._fields])
FIND, UPDATE = WHOLE.where(THEIRS), participants.update().where(THEIRS)


class ParticipantRecords:
    def __init__(self, connection: sa.Connection, study: str) -> None:
        self._connection, self._study = connection, study

    def find(self, participant: str) -> Participant | None:
        row = self._run(FIND, its_id=participant).first()
        return Participant._make(row) if row else None

    def has(self, cohort: str, outside_id: str) -> bool:
        return bool(self._run(WHOLE.where(OF_STUDY).filter_by(cohort=cohort, outside_id=outside_id)).first())

    def add(self, participant: Participant) -> None:
        self._connection.execute(participants.insert(), {"study": self._study, **participant._asdict()})

    def change(self, participant: Participant, **changes: Any) -> Participant:
        self._run(UPDATE, its_id=participant.id, **changes)
        return participant._replace(**changes)

    def erase(self, participant: str) -> bool:
        return bool(self._run(participants.delete().where(THEIRS), its_id=participant).rowcount)

    def everyone(self, cohort: str) -> list[Participant]:
        """In the order in which they came."""
        query = WHOLE.where(OF_STUDY).filter_by(cohort=cohort).order_by(*participants.c["consented_at", "id"])
        return [Participant._make(row) for row in self._run(query)]

    def places(self, cohort: str, version: str) -> list[Place]:
        query = sa.select(*participants.c[Place._fields]).where(OF_STUDY, participants.c.order.is_not(None))
        return [Place._make(row) for row in self._run(query.filter_by(cohort=cohort, version=version))]

    def versions(self, cohort: str) -> set[str]:
        query = sa.select(participants.c.version).distinct().where(OF_STUDY).filter_by(cohort=cohort)
        return set(self._run(query).scalars())

    def _run(self, statement: sa.Executable, **values: Any) -> sa.CursorResult[Any]:
        return self._connection.execute(statement, {"its_study": self._study, **values})
