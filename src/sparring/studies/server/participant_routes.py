"""The WebSocket of a participant's page."""

from fastapi import APIRouter, WebSocket

from sparring.studies.server.service import StudyService
from sparring.studies.server.session import ParticipantSession


def participant_routes(service: StudyService) -> APIRouter:
    router = APIRouter()

    @router.websocket("/play")
    async def take_part(socket: WebSocket) -> None:
        await ParticipantSession(service, socket).serve()

    return router
