"""The experimenter's calls. They need the admin key even on this machine, where participants may sit too."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Depends, Header, HTTPException, Response

from sparring.core.errors import choose
from sparring.server.service.access import is_same
from sparring.studies.running.exporting import TABLES, Export
from sparring.studies.running.progress import progress_of
from sparring.studies.server.hall import Hall
from sparring.tables import to_csv


def watching_routes(hall: Hall, admin_key: str) -> APIRouter:
    async def check_key(authorization: Annotated[str, Header()] = "") -> None:
        if not is_same(f"Bearer {admin_key}", authorization):
            raise HTTPException(
                401, "This needs the link that `sparring study run` printed when it last started."
            )

    router = APIRouter(prefix="/v1/study", dependencies=[Depends(check_key)])

    @router.get("/{cohort}")
    def show_progress(cohort: Literal["main", "pilot"]) -> dict[str, Any]:
        return progress_of(hall.runner, cohort)

    @router.get("/{cohort}/{table}.csv")
    def export_a_table(cohort: Literal["main", "pilot"], table: str) -> Response:
        rows = Export(hall.runner, cohort).table(choose("table", table, {name: name for name in TABLES}))
        return Response(to_csv(rows, has_prose=True), media_type="text/csv")

    @router.delete("/participants/{participant}", status_code=204)
    async def erase_a_participant(participant: str) -> None:
        await hall.withdraw(participant)

    return router
