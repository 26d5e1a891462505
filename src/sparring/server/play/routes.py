"""The game's WebSocket, and the download of the player's rounds."""

from typing import Any

from fastapi import APIRouter, Response, WebSocket

from sparring.core.errors import NotFoundError, SparringError, StoreError
from sparring.core.paced_game import PacedGame
from sparring.director import Director
from sparring.server.play.session import PacedSession, ProfiledSession
from sparring.tables import to_csv


def play_routes(director: Director[Any], player: str) -> APIRouter:
    router = APIRouter()
    session = PacedSession if isinstance(director.game, PacedGame) else ProfiledSession

    @router.websocket("/play")
    async def play(socket: WebSocket) -> None:
        await session(director, player, socket).serve()

    @router.get("/rounds.csv")
    def export() -> Response:
        try:
            log = director.log(player)
        except StoreError:
            raise
        except SparringError as error:  # they have no rounds yet
            raise NotFoundError(str(error)) from error
        return Response(to_csv(log), media_type="text/csv", headers={"Content-Disposition": "attachment"})

    return router
